// NTL as the outside reference for a field, or its extension by u^2 + u + 1, on the API's words.
// Link peers::ntl.
#pragma once

#include <NTL/GF2EX.h>
#include <NTL/ZZ.h>

#include <random>
#include <vector>

#include "field/element_shape.hpp"
#include "support/ntl.hpp"

namespace gfjit::test {

using Words = std::vector<std::uint64_t>;

// NTL has one modulus at a time, so only the newest of these may be used.
class NtlField {
 public:
  NtlField(const field::Polynomial& modulus, bool is_quadratic)
      : shape{modulus.degree(), is_quadratic ? 2U : 1U}, push_(to_ntl(modulus)) {
    // The base field is its own extension by u.
    NTL::GF2EX extension(NTL::INIT_MONO, static_cast<long>(shape.parts));
    if (is_quadratic) extension += NTL::GF2EX(NTL::INIT_MONO, 1) + 1;
    NTL::build(extension_, extension);
  }

  [[nodiscard]] Words constant(std::uint64_t low_word) const {
    Words words(shape.words());
    words[0] = low_word;
    return words;
  }
  Words random(std::mt19937_64& rng) const {
    Words words(shape.words());
    for (std::uint64_t& word : words) word = rng();
    shape.clear_excess(words.data());
    return words;
  }
  // The edge cases, then random elements.
  std::vector<Words> samples(std::mt19937_64& rng, int randoms) const {
    std::vector<Words> all{constant(0), constant(1), Words(shape.words(), ~std::uint64_t{0}),
                           constant(0)};
    shape.clear_excess(all[2].data());
    all[3].back() = shape.top_mask() ^ shape.top_mask() >> 1;
    for (int i = 0; i < randoms; ++i) all.push_back(random(rng));
    return all;
  }

  [[nodiscard]] Words add(const Words& a, const Words& b) const {
    return words_of(value_of(a) + value_of(b));
  }
  [[nodiscard]] Words multiply(const Words& a, const Words& b) const {
    return words_of(NTL::MulMod(value_of(a), value_of(b), extension_));
  }
  [[nodiscard]] Words invert(const Words& a) const {
    return a == constant(0) ? a : words_of(NTL::InvMod(value_of(a), extension_.val()));
  }
  [[nodiscard]] Words power(const Words& a, const NTL::ZZ& exponent) const {
    if (shape.parts == 1)
      return words_of(NTL::conv<NTL::GF2EX>(NTL::power(NTL::ConstTerm(value_of(a)), exponent)));
    return words_of(NTL::PowerMod(value_of(a), exponent, extension_));
  }
  [[nodiscard]] Words frobenius(const Words& a, long count) const {
    const auto degree = static_cast<long>(shape.degree());
    return power(a, NTL::power2_ZZ((count % degree + degree) % degree));
  }
  [[nodiscard]] int trace(const Words& a) const {
    return static_cast<int>(NTL::rep(NTL::trace(NTL::TraceMod(value_of(a), extension_))));
  }
  // By its definition.
  [[nodiscard]] Words half_trace(const Words& a) const {
    NTL::GF2E conjugate = NTL::ConstTerm(value_of(a));
    NTL::GF2E sum = conjugate;
    for (int i = 0; i < shape.part_degree / 2; ++i)
      sum += conjugate = NTL::sqr(NTL::sqr(conjugate));
    return words_of(NTL::conv<NTL::GF2EX>(sum));
  }

  const field::ElementShape shape;

 private:
  [[nodiscard]] NTL::GF2EX value_of(const Words& a) const {
    NTL::GF2EX value;
    for (std::size_t part = 0; part < shape.parts; ++part) {
      const field::Polynomial bits({&a[part * shape.part_words()], shape.part_words()});
      NTL::SetCoeff(value, static_cast<long>(part), NTL::conv<NTL::GF2E>(to_ntl(bits)));
    }
    return value;
  }
  [[nodiscard]] Words words_of(const NTL::GF2EX& value) const {
    Words words;
    for (std::size_t part = 0; part < shape.parts; ++part) {
      const field::Polynomial bits = from_ntl(NTL::rep(NTL::coeff(value, static_cast<long>(part))));
      for (const std::uint64_t word : bits.to_words(static_cast<int>(shape.part_words())))
        words.push_back(word);
    }
    return words;
  }

  NTL::GF2EPush push_;
  NTL::GF2EXModulus extension_;
};

}  // namespace gfjit::test
