// Width-w tau-adic non-adjacent forms, after Solinas, "Efficient arithmetic on Koblitz curves".
// Their time and their digits' places reveal the scalar.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "curve/scalar/sign_recoding.hpp"

namespace gfjit::curve {

inline constexpr int narrowest_naf = 2;
inline constexpr int widest_naf = 8;

// The elements alpha_u of least norm that are congruent to the odd u below 2^(w - 1), modulo tau^w,
// and how to make their multiples of a point.
struct DigitSet {
  DigitSet(int mu, int width);

  // alpha_made = tau^shift alpha_shifted + alpha_other, with alpha_-u = -alpha_u.
  struct Sum {
    int made;
    int shifted;
    int shift;
    int other;
  };

  [[nodiscard]] SmallTau alpha(int u) const {
    const SmallTau& x = alphas[static_cast<std::size_t>(u < 0 ? -u : u) / 2];
    return u < 0 ? SmallTau{-x.a, -x.b} : x;
  }

  std::vector<SmallTau> alphas;  // by (u - 1) / 2
  // Each needs only alpha_1 and what earlier rounds made, so a round shares one inversion.
  std::vector<std::vector<Sum>> rounds;
};

// The lowest first. An odd digit u stands for alpha_u.
struct Naf {
  std::array<std::int8_t, (most_limbs + 1) * limb_bits> digits{};
  std::size_t length = 0;
};

class NafRecoding {
 public:
  // The scalars outlive it.
  NafRecoding(const Scalars& scalars, Base base, int naf_width);
  NafRecoding(const NafRecoding&) = delete;
  NafRecoding& operator=(const NafRecoding&) = delete;

  [[nodiscard]] Naf operator()(const Integer& k) const noexcept;

  const int width;
  const DigitSet digit_set;

 private:
  // Z[tau] modulo tau^N is Z modulo 2^N, where tau is an even root t of its equation.
  using Image = unsigned __int128;
  struct Place {
    SmallTau power;
    Image image;
    std::uint64_t scale;  // (2 / t)^place
  };
  struct Digit {
    SmallTau alpha;
    Image image;
    std::int8_t u;
  };

  TauRing ring_;
  TauReduction reduction_;
  Image root_;
  std::vector<Place> places_;  // of a limb
  std::vector<Digit> digits_;  // by half their residue
};

}  // namespace gfjit::curve
