#include "jit/oef/oef_products.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <string>

#include "jit/oef/karatsuba.hpp"

namespace gfjit::jit {
namespace {

// Up to here, passing the operands would cost more than the shorter code saves.
constexpr std::size_t longest_inline_product = 10;

// Of the least subfield that is known to hold it.
std::size_t subfield_degree(const Residues& a) {
  std::size_t stride = a.size();
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (a[i].factor != 0) stride = std::gcd(stride, i);
  }
  return a.size() / stride;
}

Residues every(std::size_t stride, const Residues& a, std::size_t first = 0) {
  Residues taken;
  for (std::size_t i = first; i < a.size(); i += stride) taken.push_back(a[i]);
  return taken;
}

bool have_common_value(const Residues& a, const Residues& b) {
  return std::ranges::any_of(a, [&](const Residue& own) {
    return own.value != no_value && std::ranges::find(b, own.value, &Residue::value) != b.end();
  });
}

}  // namespace

OefProducts::Expansion OefProducts::expand(const Residues& a, const Residues& b,
                                           std::size_t degree) const {
  const field::PrimeField& base = field_.base;
  const std::size_t length = a.size();
  Expansion expansion(degree);
  for (std::size_t k = 0; ResidueTerms & terms : expansion) {
    for (std::size_t i = 0; i < length; ++i) {
      const Residue& other = b[(length + k - i) % length];
      if (a[i].factor == 0 || other.factor == 0) continue;
      const std::uint64_t factor = base.multiply(a[i].factor, other.factor);
      terms.push_back({i > k ? base.multiply(factor, field_.w) : factor, a[i].value, other.value});
    }
    sums_.merge(terms);
    k += length / degree;
  }
  return expansion;
}

// A square has 1, 2, w and 2w. So has a product of conjugates in a step of degree 2 or 3, whose
// roots of unity cancel: that gives the direct formulas for such inverses.
bool OefProducts::has_few_factors(const Expansion& expansion) const {
  std::set<std::uint64_t> sizes;
  for (const ResidueTerms& terms : expansion) {
    for (const ResidueTerm& term : terms) {
      if (term.y != no_value) sizes.insert(sums_.size_of(term.factor));
      if (sizes.size() > 4) return false;
    }
  }
  return true;
}

Residues OefProducts::add_up(const Expansion& expansion, std::size_t length) {
  Residues sums(length);
  for (std::size_t k = 0; k < expansion.size(); ++k)
    sums[k * (length / expansion.size())] = sums_.sum(expansion[k]);
  return sums;
}

std::vector<Value> OefProducts::values_of(const Residues& a) {
  std::vector<Value> values;
  for (const Residue& coefficient : a) values.push_back(sums_.value_of(coefficient));
  return values;
}

Residues OefProducts::plain(Residues a) {
  for (Residue& coefficient : a) {
    if (coefficient.value != no_value && sums_.size_of(coefficient.factor) > 1)
      coefficient = {1, sums_.value_of(coefficient)};
  }
  return a;
}

Residues OefProducts::by_subroutine(const Residues& a, const Residues& b) {
  Builder& caller = sums_.out.code;
  Program& program = caller.program();
  const bool is_square = a == b;
  const auto [entry, is_new] =
      routines_.try_emplace({a.size(), is_square}, program.routines.size());
  if (is_new) {
    Builder code(program, caller.target());
    ResidueSums sums(code, field_.base, variant_);
    OefProducts inner(sums, field_, variant_, false);
    const auto parameters = [&] {
      Residues all(a.size());
      for (Residue& coefficient : all) coefficient = {1, code.parameter(0)};
      return all;
    };
    const Residues first = parameters();
    const Residues product = inner.dense(first, is_square ? first : parameters());
    program.routines.push_back(code.finish(
        (is_square ? "square in degree " : "product in degree ") + std::to_string(a.size()),
        inner.values_of(product), Routine::Kind::subroutine));
  }
  std::vector<Value> arguments = values_of(a);
  if (!is_square) std::ranges::copy(values_of(b), back_inserter(arguments));
  Residues product;
  for (const Value value : caller.call(entry->second, arguments, 1).integers)
    product.push_back({1, value});
  return product;
}

Residues OefProducts::dense(const Residues& a, const Residues& b) {
  const std::size_t length = a.size();
  if (shares_code_ && length > longest_inline_product) return by_subroutine(a, b);
  const auto schoolbook_length = static_cast<std::size_t>(variant_.karatsuba_above);
  if (schoolbook_length == 0 || length <= schoolbook_length || a == b) {
    const Expansion expansion = expand(a, b, length);
    if (has_few_factors(expansion)) return add_up(expansion, length);
    const Residues first = plain(a);
    return add_up(expand(first, plain(b), length), length);
  }
  const std::vector<Value> first = values_of(a);
  const std::vector<Wide> whole =
      karatsuba_product(sums_.out, sums_.reduction, first, values_of(b), schoolbook_length);
  Residues product;
  for (std::size_t k = 0; k < length; ++k) {
    const Wide wrapped = k + 1 < length ? sums_.scale(whole[k + length], field_.w) : Wide();
    product.push_back({1, sums_.reduction.reduce(sums_.out.add(whole[k], wrapped))});
  }
  return product;
}

// Over that subfield the larger one is a vector, whose entries are multiplied one by one.
Residues OefProducts::by_subfield(const Residues& large, std::size_t large_degree,
                                  const Residues& small, std::size_t degree) {
  const std::size_t stride = large.size() / degree;
  const Residues factor = every(stride, small);
  Residues product(large.size());
  for (std::size_t first = 0; first < stride; first += large.size() / large_degree) {
    const Residues entry = dense(every(stride, large, first), factor);
    for (std::size_t i = 0; i < degree; ++i) product[first + i * stride] = entry[i];
  }
  return product;
}

Residues OefProducts::multiply(const Residues& a, const Residues& early, std::size_t degree) {
  const std::size_t a_degree = subfield_degree(a);
  const std::size_t early_degree = subfield_degree(early);
  const std::size_t common_degree = std::lcm(a_degree, early_degree);
  degree = std::gcd(degree, common_degree);
  const bool is_whole = degree == std::max(a_degree, early_degree) && degree == common_degree;
  if (!is_whole || (a != early && have_common_value(a, early))) {
    const Expansion expansion = expand(a, early, degree);
    if (has_few_factors(expansion)) return add_up(expansion, a.size());
  }
  if (!is_whole) {
    const Residues first = plain(a);
    return add_up(expand(first, plain(early), degree), a.size());
  }
  return a_degree >= early_degree ? by_subfield(a, a_degree, early, early_degree)
                                  : by_subfield(early, early_degree, a, a_degree);
}

}  // namespace gfjit::jit
