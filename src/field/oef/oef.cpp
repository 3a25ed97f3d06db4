#include "field/oef/oef.hpp"

#include <bit>

namespace gfjit::field {
namespace {

std::string prime_in_words(std::uint64_t p) {
  const std::optional<PseudoMersenne> form = PseudoMersenne::of(p);
  if (!form || form->n < 7) return std::to_string(p);
  return "2^" + std::to_string(form->n) + (form->is_above ? "+" : "-") + std::to_string(form->c);
}

// Only one that is plainly meant as a negative number.
bool reads_as_negative(const Oef& field) {
  const std::uint64_t size = field.base.p - field.w;
  return size < field.w / size;
}

}  // namespace

std::optional<PseudoMersenne> PseudoMersenne::of(std::uint64_t p) {
  const auto bits = static_cast<int>(std::bit_width(p));
  const std::uint64_t top = std::bit_floor(p);
  for (const PseudoMersenne form :
       {PseudoMersenne{bits, top - (p - top), false}, {bits - 1, p - top, true}}) {
    if (form.c <= greatest_c(form.n)) return form;
  }
  return std::nullopt;
}

std::vector<int> prime_factors(int degree) {
  std::vector<int> factors;
  for (int prime = 2; degree > 1; ++prime) {
    for (; degree % prime == 0; degree /= prime) factors.push_back(prime);
  }
  return factors;
}

// Where a prime does not divide p - 1, every residue is that power.
std::optional<BinomialFault> find_binomial_fault(const PrimeField& base, int degree,
                                                 std::uint64_t w) {
  if (degree % 4 == 0 && base.p % 4 != 1)
    return BinomialFault{BinomialFault::Kind::needs_one_mod_four};
  const std::uint64_t order = base.p - 1;
  for (int prime = 2; degree > 1; ++prime) {
    if (degree % prime != 0) continue;
    const auto divisor = static_cast<std::uint64_t>(prime);
    if (order % divisor != 0 || base.power(w, order / divisor) == 1)
      return BinomialFault{BinomialFault::Kind::has_power, prime};
    while (degree % prime == 0) degree /= prime;
  }
  return std::nullopt;
}

// x^e = w^(e / m) x^(e mod m), by Bailey and Paar's Theorem 3. Their Corollary 2 would keep each
// power of x in its place, which holds only where m divides p - 1.
std::vector<Oef::Image> Oef::conjugation(int count) const {
  const auto power_of = [&](const Image& image, std::uint64_t exponent) {
    const DoubleWord e = DoubleWord{image.place} * exponent;
    return Image{static_cast<std::size_t>(e % words()),
                 base.multiply(base.power(image.factor, exponent),
                               base.power(w, static_cast<std::uint64_t>(e / words())))};
  };
  Image of_x{1, 1};
  for (int i = 0; i < count; ++i) of_x = power_of(of_x, base.p);
  std::vector<Image> images(words());
  for (std::size_t j = 0; j < images.size(); ++j) images[j] = power_of(of_x, j);
  return images;
}

std::string Oef::name() const {
  return "p=" + prime_in_words(base.p) + ",m=" + std::to_string(degree) +
         (reads_as_negative(*this) ? ",w=-" + std::to_string(base.p - w)
                                   : ",w=" + std::to_string(w));
}

std::string Oef::describe() const {
  const std::string prime = prime_in_words(base.p);
  const std::string m = std::to_string(degree);
  return "GF(" + (prime.starts_with("2^") ? "(" + prime + ")" : prime) + "^" + m + ") modulo x^" +
         m +
         (reads_as_negative(*this) ? " + " + std::to_string(base.p - w)
                                   : " - " + std::to_string(w));
}

}  // namespace gfjit::field
