// Plain arithmetic in a field of any kind, on elements as the C API lays them out.
#pragma once

#include <optional>
#include <span>

#include "field/binary_field.hpp"
#include "field/oef/odd_field.hpp"
#include "fuzz/target.hpp"

namespace gfjit::fuzz {

class Reference {
 public:
  Reference(const field::Polynomial& modulus, bool is_quadratic);
  explicit Reference(const field::OddField& odd);
  static Reference named(std::string_view name, bool is_quadratic);

  [[nodiscard]] Words zero() const { return Words(words); }
  [[nodiscard]] Words one() const;
  // Often with words that are extreme, where carries and reductions go wrong.
  [[nodiscard]] Words random(std::mt19937_64& rng) const;

  [[nodiscard]] Words add(Words a, const Words& b) const;
  [[nodiscard]] Words multiply(const Words& a, const Words& b) const;
  [[nodiscard]] Words power(Words a, const Words& exponent) const;
  // a^p.
  [[nodiscard]] Words conjugate(const Words& a) const;

  std::uint64_t p = 2;
  std::size_t degree;  // over GF(p)
  std::size_t words;
  bool is_quadratic = false;

 private:
  [[nodiscard]] std::uint64_t multiply_add(std::uint64_t a, std::uint64_t b, std::uint64_t c) const;
  [[nodiscard]] Words multiply_parts(std::span<const std::uint64_t> a,
                                     std::span<const std::uint64_t> b) const;

  std::optional<field::BinaryField> binary_;  // under the quadratic extension, if there is one
  Words modulus_;                             // over an odd prime
  Words n_;                                   // of its quadratic step, if there is one
  std::vector<Words> conjugates_;             // of each word, over an odd prime
};

}  // namespace gfjit::fuzz
