#include "jit/oef/oef_products.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <string>

#include "jit/oef/karatsuba.hpp"
#include "jit/oef/wrapping.hpp"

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

bool is_known(const Residues& a) {
  return std::ranges::all_of(a, [](const Residue& own) { return own.value == no_value; });
}

}  // namespace

OefProducts::Expansion OefProducts::expand(const Residues& a, const Residues& b,
                                           std::size_t degree) const {
  const field::PrimeField& base = field_.base;
  const std::size_t length = a.size();
  const std::uint64_t w = field_.binomial_w();
  Expansion expansion(degree);
  for (std::size_t k = 0; ResidueTerms & terms : expansion) {
    for (std::size_t i = 0; i < length; ++i) {
      const Residue& other = b[(length + k - i) % length];
      if (a[i].factor == 0 || other.factor == 0) continue;
      const std::uint64_t factor = base.multiply(a[i].factor, other.factor);
      terms.push_back({i > k ? base.multiply(factor, w) : factor, a[i].value, other.value});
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
    if (!field_.is_binomial()) return by_wrapping(a, b, length);
    const Expansion expansion = expand(a, b, length);
    if (has_few_factors(expansion)) return add_up(expansion, length);
    const Residues first = plain(a);
    return add_up(expand(first, plain(b), length), length);
  }
  const std::vector<Value> first = values_of(a);
  const std::vector<Wide> whole =
      karatsuba_product(sums_.out, sums_.reduction, first, values_of(b), schoolbook_length);
  if (!field_.is_binomial())
    return wrap_product(sums_, field_, whole, length, variant_.scales_first);
  Residues product;
  for (std::size_t k = 0; k < length; ++k) {
    const Wide wrapped =
        k + 1 < length ? sums_.scale(whole[k + length], field_.binomial_w()) : Wide();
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

Residues OefProducts::by_wrapping(const Residues& a, const Residues& b, std::size_t count) {
  const Residues first = plain(a);
  const Residues second = plain(b);
  Expansion expansion(2 * a.size() - 1);
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (std::size_t j = 0; j < b.size(); ++j)
      expansion[i + j].push_back({field_.base.multiply(first[i].factor, second[j].factor),
                                  first[i].value, second[j].value});
  }
  std::vector<Wide> whole;
  for (ResidueTerms& terms : expansion) {
    sums_.merge(terms);
    whole.push_back(sums_.wide_sum(terms));
  }
  return wrap_product(sums_, field_, std::move(whole), count, variant_.scales_first);
}

Residues OefProducts::by_matrix(const Residues& a, const Residues& b) {
  const field::PrimeField& base = field_.base;
  Expansion expansion(a.size());
  const auto add_column = [&](const Residue& own, const Residues& column) {
    for (std::size_t k = 0; k < a.size(); ++k)
      expansion[k].push_back(
          {base.multiply(own.factor, column[k].factor), own.value, column[k].value});
  };
  // Column i is b x^i. Only a known b has more than the first.
  const std::vector<field::Oef::Image> tail = field_.wrapped(a.size());
  Residues column = b;
  for (const Residue& own : a) {
    if (own.factor != 0) add_column(own, column);
    std::ranges::rotate(column, column.end() - 1);
    const std::uint64_t top = std::exchange(column[0], {}).factor;
    for (const auto& [place, factor] : tail)
      column[place].factor = base.add(column[place].factor, base.multiply(top, factor));
  }
  for (ResidueTerms& terms : expansion) sums_.merge(terms);
  return add_up(expansion, a.size());
}

// The only subfield that is a stride is then GF(p).
Residues OefProducts::without_strides(const Residues& a, const Residues& early,
                                      std::size_t degree) {
  if (subfield_degree(a) == 1 || is_known(early)) return by_matrix(a, early);
  if (subfield_degree(early) == 1 || is_known(a)) return by_matrix(early, a);
  return degree == 1 ? by_wrapping(a, early, 1) : dense(a, early);
}

Residues OefProducts::multiply(const Residues& a, const Residues& early, std::size_t degree) {
  if (!field_.is_binomial()) return without_strides(a, early, degree);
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
