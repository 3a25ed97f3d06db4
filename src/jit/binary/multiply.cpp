#include "jit/binary/multiply.hpp"

#include <algorithm>
#include <vector>

#include "jit/binary/products.hpp"
#include "jit/binary/reduction.hpp"

namespace gfjit::jit {
namespace {

// a * b is the sum of a's words times the rows b * x^(64i). With those reduced beforehand, it
// overflows by one word only.
LanePoly prepared_product(Context& context, const LanePoly& a, const LanePoly& early) {
  Builder& code = context.code;
  const Variant& variant = context.variant;
  const int row_bits = variant.working_bits - 63;
  const int stride = (row_bits + 63) / 64 * word_bytes;
  const int degree = context.field.degree();
  // A row may come from one this many words back, and still need just one round of shifts.
  const int reach = std::max((degree - context.field.modulus().low(degree).degree()) / 64, 1);

  LanePoly base =
      packed(code, reduce(context, early, row_bits, variant.after_product), variant.vector_bytes);
  LanePoly factors;
  std::vector<Row> rows;
  for (int i = 0, base_row = 0; i < a.words(); ++i) {
    LanePoly row = merged(code, reduce(context, moved(base, word_bytes * (i - base_row)), row_bits,
                                       variant.after_product));
    if (i - base_row == reach && i + 1 < a.words()) {
      base = row = packed(code, row, variant.vector_bytes);
      base_row = i;
    }
    rows.push_back({{word_bytes * i, std::min(64, a.bits - 64 * i)}, {i * stride, row.bits}, 0});
    factors += moved(bounded(row, row.bits), i * stride);
  }
  return sum_of_rows(code, a, factors, rows, variant.vector_bytes);
}

}  // namespace

LanePoly to_working_bits(Context& context, const LanePoly& a) {
  return reduce(context, a, context.variant.working_bits, context.variant.after_product);
}

LanePoly field_multiply(Context& context, const LanePoly& a, const LanePoly& early) {
  if (context.variant.prepares) return prepared_product(context, a, early);
  // A factor's spare word costs schoolbook one more row, but would unbalance Karatsuba.
  const bool is_schoolbook = context.field.words() <= context.variant.schoolbook_words;
  return to_working_bits(context, product(context, is_schoolbook ? a : to_working_bits(context, a),
                                          to_working_bits(context, early)));
}

LanePoly field_square(Context& context, const LanePoly& a, int count) {
  const Variant& variant = context.variant;
  if (!variant.squares_by_gfni)
    return reduce(context, square(context, a), variant.working_bits, variant.after_square);
  auto known = context.shared.squarings.find({count, a.bytes()});
  if (known == context.shared.squarings.end()) {
    // Whole bytes of columns leave no odd blocks at the end.
    std::vector<field::Polynomial> columns{field::Polynomial::monomial(0)};
    // So does a multiple of the modulus that ends at a byte, where the working length allows one.
    const int degree = context.field.degree();
    const int kept_bits = variant.working_bits - (variant.prepares ? 63 : 0);
    const int cut = std::max(std::min(kept_bits, degree + 7) / 8 * 8, degree);
    const field::Polynomial multiple = context.field.modulus() << (cut - degree);
    while (std::ssize(columns) < 8L * a.bytes()) {
      field::Polynomial next = columns.back() << (1 << count);
      while (next.degree() >= cut) next.add_shifted(multiple, next.degree() - cut);
      columns.push_back(std::move(next));
    }
    known = context.shared.squarings
                .try_emplace({count, a.bytes()}, columns, 1 << count,
                             context.code.target().vector_bytes())
                .first;
  }
  return known->second.apply(context.code, a);
}

}  // namespace gfjit::jit
