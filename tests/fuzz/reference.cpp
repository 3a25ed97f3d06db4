#include "fuzz/reference.hpp"

#include <algorithm>
#include <span>

#include "field/names/modulus.hpp"
#include "field/oef/oef_name.hpp"

namespace gfjit::fuzz {

Reference::Reference(const field::Polynomial& modulus, bool quadratic)
    : degree(static_cast<std::size_t>(modulus.degree()) * (quadratic ? 2 : 1)),
      words(static_cast<std::size_t>(modulus.degree() + 63) / 64 * (quadratic ? 2 : 1)),
      is_quadratic(quadratic),
      binary_(modulus) {}

Reference::Reference(const field::OddField& odd)
    : p(odd.oef.base.p),
      degree(odd.words()),
      words(odd.words()),
      is_quadratic(odd.is_quadratic()),
      modulus_(odd.oef.modulus),
      n_(odd.n),
      conjugates_{one()} {
  const auto image_of = [&](std::size_t word) {
    Words a = zero();
    a[word] = 1;
    return power(a, {p});
  };
  while (conjugates_.size() < degree) {
    const std::size_t word = conjugates_.size();
    conjugates_.push_back(word == 1 || word == odd.oef.words()
                              ? image_of(word)
                              : multiply(conjugates_.back(), conjugates_[1]));
  }
}

Reference Reference::named(std::string_view name, bool is_quadratic) {
  if (field::names_oef(name)) return Reference(field::parse_odd_field(name, is_quadratic));
  return {field::parse_modulus(name), is_quadratic};
}

Words Reference::one() const {
  Words a = zero();
  a[0] = 1;
  return a;
}

Words Reference::random(std::mt19937_64& rng) const {
  const bool is_extreme = rng() % 4 == 0;
  const std::uint64_t greatest = binary_ ? UINT64_MAX : p - 1;
  Words a = zero();
  for (std::uint64_t& word : a)
    word = is_extreme ? rng() % 2 * greatest : binary_ ? rng() : rng() % p;
  if (!binary_) return a;
  const std::uint64_t top_mask = UINT64_MAX >> (-binary_->degree() & 63);
  a[static_cast<std::size_t>(binary_->words()) - 1] &= top_mask;
  a.back() &= top_mask;
  return a;
}

std::uint64_t Reference::multiply_add(std::uint64_t a, std::uint64_t b, std::uint64_t c) const {
  return static_cast<std::uint64_t>((field::DoubleWord{a} * b + c) % p);
}

Words Reference::add(Words a, const Words& b) const {
  for (std::size_t i = 0; i < words; ++i)
    a[i] = binary_ ? a[i] ^ b[i] : multiply_add(a[i], 1, b[i]);
  return a;
}

Words Reference::multiply_parts(std::span<const std::uint64_t> a,
                                std::span<const std::uint64_t> b) const {
  const std::size_t m = a.size();
  Words product(2 * m - 1);
  for (std::size_t i = 0; i < m; ++i) {
    for (std::size_t j = 0; j < m && a[i] != 0; ++j)
      product[i + j] = multiply_add(a[i], b[j], product[i + j]);
  }
  for (; product.size() > m; product.pop_back()) {
    std::uint64_t* const low = &product.back() - m;
    for (std::size_t j = 0; j < m; ++j) {
      if (modulus_[j] != 0) low[j] = multiply_add(p - modulus_[j], product.back(), low[j]);
    }
  }
  return product;
}

Words Reference::multiply(const Words& a, const Words& b) const {
  if (!binary_ && !is_quadratic) return multiply_parts(a, b);
  if (!binary_) {
    // a0 (b0 + b1 u) + a1 (n b1 + b0 u).
    const std::size_t m = n_.size();
    const auto scaled = [&](std::span<const std::uint64_t> factor,
                            std::span<const std::uint64_t> low,
                            std::span<const std::uint64_t> high) {
      Words product = multiply_parts(factor, low);
      std::ranges::copy(multiply_parts(factor, high), back_inserter(product));
      return product;
    };
    const std::span b0 = std::span(b).first(m);
    const std::span b1 = std::span(b).last(m);
    return add(scaled(std::span(a).first(m), b0, b1),
               scaled(std::span(a).last(m), multiply_parts(n_, b1), b0));
  }
  const int length = binary_->words();
  const auto times = [&](std::size_t part_of_a, std::size_t part_of_b) {
    const auto size = static_cast<std::size_t>(length);
    return binary_->multiply(field::Polynomial(std::span(a).subspan(part_of_a * size, size)),
                             field::Polynomial(std::span(b).subspan(part_of_b * size, size)));
  };
  if (!is_quadratic) return times(0, 0).to_words(length);
  // u^2 = u + 1.
  const field::Polynomial top = times(1, 1);
  const field::Polynomial of_u = times(0, 1) + times(1, 0) + top;
  return (times(0, 0) + top + (of_u << 64 * length)).to_words(2 * length);
}

Words Reference::power(Words a, const Words& exponent) const {
  Words result = one();
  for (std::size_t bit = 0; bit < 64 * exponent.size(); ++bit) {
    const std::uint64_t rest = exponent[bit / 64] >> bit % 64;
    if (rest == 0 && bit / 64 + 1 == exponent.size()) break;
    if (rest % 2 != 0) result = multiply(result, a);
    a = multiply(a, a);
  }
  return result;
}

Words Reference::conjugate(const Words& a) const {
  if (binary_) return multiply(a, a);
  Words image = zero();
  for (std::size_t i = 0; i < degree; ++i) {
    for (std::size_t j = 0; j < degree; ++j)
      image[j] = multiply_add(a[i], conjugates_[i][j], image[j]);
  }
  return image;
}

}  // namespace gfjit::fuzz
