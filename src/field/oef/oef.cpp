#include "field/oef/oef.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace gfjit::field {
namespace {

std::string prime_in_words(std::uint64_t p) {
  const std::optional<PseudoMersenne> form = PseudoMersenne::of(p);
  if (!form || form->n < 7) return std::to_string(p);
  return "2^" + std::to_string(form->n) + (form->is_above ? "+" : "-") + std::to_string(form->c);
}

// Only one that is plainly meant as a negative number.
bool reads_as_negative(std::uint64_t residue, std::uint64_t p) {
  const std::uint64_t size = p - residue;
  return size < residue / size;
}

std::vector<Oef::Image> terms_of(const Coefficients& a) {
  std::vector<Oef::Image> terms;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (a[i] != 0) terms.push_back({i, a[i]});
  }
  return terms;
}

Coefficients binomial(const PrimeField& base, int m, std::uint64_t w) {
  Coefficients modulus(static_cast<std::size_t>(m) + 1);
  modulus.front() = base.negate(w);
  modulus.back() = 1;
  return modulus;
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

std::string polynomial_in_words(const Coefficients& polynomial, std::uint64_t p) {
  std::string text;
  for (std::size_t i = polynomial.size(); i-- > 0;) {
    if (polynomial[i] == 0) continue;
    const bool is_negative = reads_as_negative(polynomial[i], p);
    const std::uint64_t size = is_negative ? p - polynomial[i] : polynomial[i];
    if (!text.empty()) text += is_negative ? " - " : " + ";
    if (text.empty() && is_negative) text += '-';
    if (size != 1 || i == 0) text += std::to_string(size) + (i == 0 ? "" : "*");
    if (i > 0) text += i == 1 ? "x" : "x^" + std::to_string(i);
  }
  return text.empty() ? "0" : text;
}

struct Oef::Tables {
  std::vector<std::vector<Image>> wrapped;  // from x^m on
  std::vector<std::vector<Image>> frobenius;
};

Oef::Oef(const PrimeField& prime_field, int m, std::uint64_t w)
    : Oef(prime_field, binomial(prime_field, m, w)) {}

Oef::Oef(const PrimeField& prime_field, Coefficients monic)
    : base(prime_field), degree(static_cast<int>(monic.size()) - 1), modulus(std::move(monic)) {
  if (degree == 1) modulus[0] = 0;
  Coefficients row(words());
  for (std::size_t i = 0; i < words(); ++i) row[i] = base.negate(modulus[i]);
  tail_ = terms_of(row);
  if (tail_.empty() || tail_.back().place == 0) return;

  Tables tables;
  while (tables.wrapped.size() + 1 < words()) {
    tables.wrapped.push_back(terms_of(row));
    std::ranges::rotate(row, row.end() - 1);
    const std::uint64_t top = std::exchange(row[0], 0);
    for (const auto& [place, factor] : tail_)
      row[place] = base.add(row[place], base.multiply(top, factor));
  }
  Coefficients x(words());
  x[1] = 1;
  tables.frobenius = terms_of_powers(power(x, base.p));
  tables_ = std::make_shared<const Tables>(std::move(tables));
}

std::vector<Oef::Image> Oef::wrapped(std::size_t k) const {
  if (k < words()) return {{k, 1}};
  if (is_binomial()) return {{k - words(), binomial_w()}};
  return tables_->wrapped[k - words()];
}

std::vector<std::vector<Oef::Image>> Oef::terms_of_powers(const Coefficients& a) const {
  std::vector<std::vector<Image>> all{{{0, 1}}};
  for (Coefficients next = a; all.size() < words(); next = multiply(next, a))
    all.push_back(terms_of(next));
  return all;
}

std::vector<std::vector<Oef::Image>> Oef::conjugation(int count) const {
  if (!is_binomial()) {
    Coefficients of_x(words());
    of_x[1] = 1;
    for (int i = 0; i < count; ++i) of_x = conjugate(of_x);
    return terms_of_powers(of_x);
  }
  // x^e = w^(e / m) x^(e mod m), by Bailey and Paar's Theorem 3. Their Corollary 2 would keep each
  // power of x in its place, which holds only where m divides p - 1.
  const auto power_of = [&](const Image& image, std::uint64_t exponent) {
    const DoubleWord e = DoubleWord{image.place} * exponent;
    return Image{static_cast<std::size_t>(e % words()),
                 base.multiply(base.power(image.factor, exponent),
                               base.power(binomial_w(), static_cast<std::uint64_t>(e / words())))};
  };
  Image of_x{1, 1};
  for (int i = 0; i < count; ++i) of_x = power_of(of_x, base.p);
  std::vector<std::vector<Image>> images(words());
  for (std::size_t j = 0; j < images.size(); ++j) images[j] = {power_of(of_x, j)};
  return images;
}

// From the top down, since each coefficient from x^m on folds into lower ones.
void Oef::multiply(std::uint64_t* out, const std::uint64_t* a,
                   const std::uint64_t* b) const noexcept {
  const std::size_t m = words();
  std::array<std::uint64_t, most_oef_degree> high;
  for (std::size_t k = 2 * m - 1; k-- > 0;) {
    ProductSum sum;
    for (std::size_t i = k < m ? 0 : k - m + 1; i < std::min(k + 1, m); ++i)
      sum.add(a[i], b[k - i]);
    for (const auto& [place, factor] : tail_) {
      if (place <= k && k - place + 1 < m) sum.add(high[k - place], factor);
    }
    (k < m ? out[k] : high[k - m]) = sum.reduced(base);
  }
}

Coefficients Oef::multiply(const Coefficients& a, const Coefficients& b) const {
  Coefficients product(words());
  multiply(product.data(), a.data(), b.data());
  return product;
}

Coefficients Oef::power(const Coefficients& a, std::uint64_t exponent) const {
  Coefficients result(words());
  result[0] = 1;
  for (std::uint64_t bit = std::bit_floor(exponent); bit != 0; bit /= 2) {
    result = multiply(result, result);
    if ((exponent & bit) != 0) result = multiply(result, a);
  }
  return result;
}

Coefficients Oef::conjugate(const Coefficients& a) const {
  if (is_binomial()) return power(a, base.p);
  std::vector<ProductSum> sums(words());
  for (std::size_t i = 0; i < words(); ++i) {
    for (const auto& [place, factor] : tables_->frobenius[i]) sums[place].add(a[i], factor);
  }
  Coefficients image;
  for (const ProductSum& sum : sums) image.push_back(sum.reduced(base));
  return image;
}

// For a monic f, and a = cg with g monic, Res(f, a) = c^deg(f) (-1)^(deg(f) deg(g)) Res(g, f mod
// g).
std::uint64_t Oef::norm(Coefficients a) const {
  std::uint64_t result = 1;
  for (Coefficients f = modulus; f.size() > 1; std::swap(f, a)) {
    while (!a.empty() && a.back() == 0) a.pop_back();
    if (a.empty()) return 0;
    result = base.multiply(result, base.power(a.back(), f.size() - 1));
    if (f.size() % 2 == 0 && a.size() % 2 == 0) result = base.negate(result);
    const std::uint64_t inverse = base.power(a.back(), base.p - 2);
    for (std::uint64_t& coefficient : a) coefficient = base.multiply(coefficient, inverse);
    for (; f.size() >= a.size(); f.pop_back()) {
      const std::size_t shift = f.size() - a.size();
      for (std::size_t i = 0; i + 1 < a.size(); ++i)
        f[shift + i] = base.subtract(f[shift + i], base.multiply(f.back(), a[i]));
    }
  }
  return result;
}

std::string Oef::name() const {
  std::string prime = "p=" + prime_in_words(base.p);
  if (degree == 1) return prime;
  if (!is_binomial()) return prime + ", " + polynomial_in_words(modulus, base.p);
  return prime + ",m=" + std::to_string(degree) +
         ",w=" + polynomial_in_words({binomial_w()}, base.p);
}

std::string Oef::describe() const {
  const std::string prime = prime_in_words(base.p);
  if (degree == 1) return "GF(" + prime + ")";
  const std::string m = std::to_string(degree);
  const std::string order =
      "GF(" + (prime.starts_with("2^") ? "(" + prime + ")" : prime) + "^" + m + ") modulo ";
  if (!is_binomial()) return order + polynomial_in_words(modulus, base.p);
  return order + "x^" + m +
         (reads_as_negative(binomial_w(), base.p) ? " + " + std::to_string(modulus[0])
                                                  : " - " + std::to_string(binomial_w()));
}

}  // namespace gfjit::field
