// A field of any kind by NTL or FLINT, with the library's conventions for zero. Link peers::ntl and
// peers::flint.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <sstream>
#include <string>

#include "field/oef/odd_field.hpp"
#include "support/ntl_field.hpp"
// After NTL, since it defines macros with short names.
#include "support/flint_field.hpp"

namespace gfjit::test {

inline std::string decimal_of(const NTL::ZZ& number) {
  std::ostringstream text;
  text << number;
  return text.str();
}

// As with NtlField, only the newest binary one may be used.
class ReferenceField {
 public:
  explicit ReferenceField(const field::Polynomial& modulus, bool quadratic = false)
      : name("0x" + modulus.to_hex()),
        is_quadratic(quadratic),
        ntl_(std::in_place, modulus, quadratic) {
    degree = static_cast<long>(ntl_->shape.degree());
    words = ntl_->shape.words();
  }
  // GF(prime)[x] / (x^m - w).
  ReferenceField(std::uint64_t prime, long m, std::uint64_t w)
      : name("p=" + std::to_string(prime) + ",m=" + std::to_string(m) + ",w=" + std::to_string(w)),
        p(prime),
        degree(m),
        words(static_cast<std::size_t>(m)),
        flint_(std::in_place, prime, m, w) {}
  // Any of odd order. Its name has the step, if there is one.
  explicit ReferenceField(const field::OddField& odd)
      : name(odd.name()),
        p(odd.oef.base.p),
        degree(static_cast<long>(odd.words())),
        words(odd.words()),
        flint_(std::in_place, p, odd.oef.modulus, odd.n) {}

  [[nodiscard]] bool is_binary() const { return p == 2; }
  [[nodiscard]] NTL::ZZ size() const { return NTL::power(NTL::conv<NTL::ZZ>(p), degree); }
  // Of the integers that arrays may have.
  [[nodiscard]] std::vector<std::uint32_t> widths() const {
    std::vector<std::uint32_t> all;
    for (const std::uint32_t bits : {8U, 16U, 32U}) {
      if (ntl_ ? !is_quadratic && degree <= bits : bits == 32 && p >> 32 == 0) all.push_back(bits);
    }
    all.push_back(64);
    return all;
  }

  [[nodiscard]] Words constant(std::uint64_t low_word) const {
    Words a(words);
    a[0] = low_word;
    return a;
  }
  [[nodiscard]] Words random(std::mt19937_64& rng) const {
    if (ntl_) return ntl_->random(rng);
    Words a(words);
    for (std::uint64_t& coefficient : a) coefficient = rng() % p;
    return a;
  }
  // One in three is an edge case.
  [[nodiscard]] Words awkward(std::mt19937_64& rng) const {
    if (rng() % 3 != 0) return random(rng);
    if (ntl_) return ntl_->samples(rng, 0)[rng() % 4];
    return std::array{constant(0), constant(1), constant(p - 1), Words(words, p - 1)}[rng() % 4];
  }

  // As a formula spells it.
  [[nodiscard]] std::string text_of(const Words& a) const {
    if (a == constant(a[0]) && (flint_ || a[0] < 2)) return std::to_string(a[0]);
    if (flint_) {
      std::string list;
      for (const std::uint64_t coefficient : a) list += ", " + std::to_string(coefficient);
      return "[" + list.substr(2) + "]";
    }
    const field::ElementShape& shape = ntl_.value().shape;
    field::Polynomial bits;
    for (std::size_t part = 0; part < shape.parts; ++part) {
      bits.add_shifted(field::Polynomial({&a[part * shape.part_words()], shape.part_words()}),
                       static_cast<int>(8 * part * shape.part_bytes()));
    }
    const std::string hex = bits.to_hex();
    return hex.starts_with("0x") ? hex : "0x" + hex;
  }

  [[nodiscard]] Words add(const Words& a, const Words& b) const {
    return ntl_ ? ntl_->add(a, b) : flint_.value()(fq_nmod_add, a, b);
  }
  [[nodiscard]] Words negate(const Words& a) const {
    return ntl_ ? a : flint_.value()(fq_nmod_neg, a);
  }
  [[nodiscard]] Words multiply(const Words& a, const Words& b) const {
    return ntl_ ? ntl_->multiply(a, b) : flint_.value()(fq_nmod_mul, a, b);
  }
  [[nodiscard]] Words invert(const Words& a) const {
    if (a == constant(0)) return a;
    return ntl_ ? ntl_->invert(a) : flint_.value()(fq_nmod_inv, a);
  }
  // The exponent is never reduced, so that the library's reduction is checked.
  [[nodiscard]] Words power(const Words& a, const NTL::ZZ& exponent) const {
    if (NTL::IsZero(exponent) != 0) return constant(1);
    if (NTL::sign(exponent) < 0) return power(invert(a), -exponent);
    if (ntl_) return ntl_->power(a, exponent);
    fmpz number = 0;
    fmpz_set_str(&number, decimal_of(exponent).c_str(), 10);
    const auto raise = [&](auto* out, auto* in, auto* context) {
      fq_nmod_pow(out, in, &number, context);
    };
    Words result = flint_.value()(raise, a);
    fmpz_clear(&number);
    return result;
  }
  [[nodiscard]] Words frobenius(const Words& a, long count) const {
    return power(a, NTL::power(NTL::conv<NTL::ZZ>(p), (count % degree + degree) % degree));
  }

  std::string name;
  bool is_quadratic = false;
  std::uint64_t p = 2;
  long degree = 0;  // over GF(p)
  std::size_t words = 0;

 private:
  std::optional<NtlField> ntl_;
  std::optional<FlintField> flint_;
};

}  // namespace gfjit::test
