#include "field/oef/oef_interpreter.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "field/formula/scratch_places.hpp"

namespace gfjit::field {

OefInterpreter::OefInterpreter(const Oef& field, Formula formula, const ResidueInverse& inverse)
    : field_(field),
      formula_(std::move(formula)),
      inverse_(inverse),
      offsets_(place_results(formula_, field.words())),
      results_(formula_.results()) {
  for (const Formula::Operation& operation : formula_.operations()) {
    Matrix& rows = matrices_.emplace_back();
    if (operation.kind != Formula::Kind::conjugate) continue;
    rows.resize(field.words());
    for (std::size_t j = 0; const auto& image : field.conjugation(operation.count)) {
      for (const auto& [place, factor] : image) rows[place].push_back({j, factor});
      ++j;
    }
  }
}

void OefInterpreter::multiply(std::uint64_t* out, const std::uint64_t* a, const std::uint64_t* b,
                              std::size_t stride) const noexcept {
  if (!field_.is_binomial()) return field_.multiply(out, a, b);
  const PrimeField& base = field_.base;
  const std::size_t m = field_.words();
  const std::uint64_t w = field_.binomial_w();
  std::array<std::uint64_t, std::size_t{2} * most_oef_degree> row;  // w b, then b
  for (std::size_t j = 1; j < m; ++j) row[j] = base.multiply(b[j], w);
  std::copy_n(b, m, &row[m]);
  std::fill_n(out, m, 0);
  for (std::size_t k = 0; k < m; k += stride) {
    ProductSum sum;
    for (std::size_t i = 0; i < m; ++i) sum.add(a[i], row[m + k - i]);
    out[k] = sum.reduced(base);
  }
}

void OefInterpreter::apply(std::uint64_t* out, const Matrix& rows,
                           const std::uint64_t* a) const noexcept {
  for (const std::vector<Oef::Image>& row : rows) {
    if (row.size() == 1) {
      *out++ = field_.base.multiply(a[row[0].place], row[0].factor);
      continue;
    }
    ProductSum sum;
    for (const auto& [place, factor] : row) sum.add(a[place], factor);
    *out++ = sum.reduced(field_.base);
  }
}

void OefInterpreter::operator()(std::uint64_t* out, const std::uint64_t* first,
                                const std::uint64_t* second) const noexcept {
  std::array<std::uint64_t, scratch_words> scratch;
  const PrimeField& base = field_.base;
  const std::size_t m = field_.words();
  const std::size_t parts = formula_.parts();
  for (Formula::Ref ref = 0; const Formula::Operation& operation : formula_.operations()) {
    std::uint64_t* result = &scratch[offsets_[ref]];
    const std::uint64_t* a = &scratch[offsets_[operation.a]];
    const std::uint64_t* b = &scratch[offsets_[operation.b]];
    switch (operation.kind) {
      case Formula::Kind::input:
        std::copy_n(ref < parts ? first + ref * m : second + (ref - parts) * m, m, result);
        break;
      case Formula::Kind::constant:
        for (std::size_t i = 0; i < m; ++i)
          result[i] = operation.constant.word(static_cast<int>(i));
        break;
      case Formula::Kind::add:
        for (std::size_t i = 0; i < m; ++i) result[i] = base.add(a[i], b[i]);
        break;
      case Formula::Kind::subtract:
        for (std::size_t i = 0; i < m; ++i) result[i] = base.subtract(a[i], b[i]);
        break;
      case Formula::Kind::multiply:
        multiply(result, a, b,
                 operation.count == 0 ? 1 : m / static_cast<std::size_t>(operation.count));
        break;
      case Formula::Kind::square:
        multiply(result, a, a, 1);
        break;
      case Formula::Kind::conjugate:
        apply(result, matrices_[ref], a);
        break;
      case Formula::Kind::invert_residue:
        std::fill_n(result, m, 0);
        result[0] = inverse_(base, a[0]);
        if (m == 1) result[0] &= mask_unless_zero(a[0]);
        break;
      default:
        break;
    }
    ++ref;
  }
  for (const Formula::Ref ref : results_) out = std::copy_n(&scratch[offsets_[ref]], m, out);
}

}  // namespace gfjit::field
