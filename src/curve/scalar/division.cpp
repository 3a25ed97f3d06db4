#include "curve/scalar/division.hpp"

#include <cstdint>

#include "field/words.hpp"

namespace gfjit::curve {
namespace {

// Some steps take (f, g) to (uf + vg, qf + rg) / 2^steps. No row's magnitudes add up to more than
// that power.
struct Transition {
  Limb u, v, q, r;
};

constexpr int packed_steps = limb_bits / 3;

Limb sign_mask(Limb value) {
  return static_cast<Limb>(field::opaque(static_cast<std::uint64_t>(value >> 63)));
}

// Each word holds the low bits of f or g and, above them, its row of the matrix, so that one
// operation serves all three. `zeta` is -(delta + 1/2).
Transition packed_transition(Limb& zeta, Limb low_f, Limb low_g) {
  constexpr int field_bits = packed_steps + 1;
  constexpr Limb half_field = Limb{1} << packed_steps;
  Limb f = (low_f & (half_field - 1)) + (half_field << field_bits);
  Limb g = (low_g & (half_field - 1)) + (half_field << 2 * field_bits);
#pragma GCC unroll 20
  for (int step = 0; step < packed_steps; ++step) {
    const Limb subtracts = sign_mask(zeta);
    const Limb is_odd = sign_mask(g << 63);
    const Limb swaps = subtracts & is_odd;
    const Limb term = ((f ^ subtracts) - subtracts) & is_odd;
    f ^= (f ^ g) & swaps;
    g = (g + term) >> 1;
    zeta = (zeta ^ swaps) - 1;
  }
  // A first coefficient may reach 2^20, but not -2^20.
  const Limb f_row = (f + half_field) >> field_bits;
  const Limb g_row = (g + half_field) >> field_bits;
  const Limb v = (f_row + half_field - 1) >> field_bits;
  const Limb r = (g_row + half_field - 1) >> field_bits;
  return {f_row - (v << field_bits), v, g_row - (r << field_bits), r};
}

// For as many steps as a limb has bits.
Transition limb_transition(Limb& zeta, Limb f, Limb g) {
  const auto low_bits_of = [&](Limb x, Limb y) {
    return static_cast<Limb>(DoubleLimb{x} * f + DoubleLimb{y} * g) >> packed_steps;
  };
  Transition all{1, 0, 0, 1};
  for (int done = 0; done < limb_bits; done += packed_steps) {
    const auto [u, v, q, r] = packed_transition(zeta, f, g);
    all = {u * all.u + v * all.q, u * all.v + v * all.r, q * all.u + r * all.q,
           q * all.v + r * all.r};
    const Limb next_f = low_bits_of(u, v);
    g = low_bits_of(q, r);
    f = next_f;
  }
  return all;
}

// x = (ax + by + cn) / 2^60, with a c of least magnitude that makes the division exact.
template <bool is_modular>
void apply_row(Integer& out, const Integer& x, const Integer& y, Limb a, Limb b,
               const OddModulus& n) {
  DoubleLimb sum = DoubleLimb{a} * x[0] + DoubleLimb{b} * y[0];
  Limb c = 0;
  if constexpr (is_modular) {
    constexpr int spare_bits = 64 - limb_bits;
    c = static_cast<Limb>(DoubleLimb{static_cast<Limb>(sum)} * n.minus_inverse) << spare_bits >>
        spare_bits;
    sum += DoubleLimb{c} * n.value[0];
  }
  for (std::size_t i = 1; i < n.integers.limbs; ++i) {
    sum = (sum >> limb_bits) + DoubleLimb{a} * x[i] + DoubleLimb{b} * y[i];
    if constexpr (is_modular) sum += DoubleLimb{c} * n.value[i];
    out[i - 1] = static_cast<Limb>(sum) & limb_mask;
  }
  out[n.integers.limbs - 1] = static_cast<Limb>(sum >> limb_bits);
}

}  // namespace

// Throughout, f a = d b and g a = e b modulo n, and f ends as 1 or -1. A round adds at most n / 2
// to the magnitudes of d and e.
Integer unreduced_quotient(const Integer& a, const Integer& b, const OddModulus& modulus) noexcept {
  // For delta starting at 1/2, from Bernstein, Harrison, Maxwell, Wuille and Yang's proof.
  const std::size_t steps = (9437 * modulus.bits + 4096) / 4096;
  static_assert(9437 * most_limbs / 4096 + 1 < 30, "d stays within 16 n");
  struct State {
    Integer f, g, d, e;
  };
  std::array<State, 2> states{{{modulus.value, b, {}, a}, {}}};
  std::size_t round = 0;
  for (Limb zeta = -1; round * limb_bits < steps; ++round) {
    const auto& [f, g, d, e] = states[round % 2];
    State& next = states[(round + 1) % 2];
    const auto [u, v, q, r] = limb_transition(zeta, f[0], g[0]);
    apply_row<false>(next.f, f, g, u, v, modulus);
    apply_row<false>(next.g, f, g, q, r, modulus);
    apply_row<true>(next.d, d, e, u, v, modulus);
    apply_row<true>(next.e, d, e, q, r, modulus);
  }
  const State& last = states[round % 2];
  return modulus.integers.combine(last.d, modulus.integers.is_negative(last.f) | 1, modulus.value,
                                  16);
}

}  // namespace gfjit::curve
