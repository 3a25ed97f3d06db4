// Writes a scalar as a sum of powers of the base, each with a sign and none left out. The base is
// tau on a Koblitz curve, and 2 on any other. No branch or address depends on the scalar.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "curve/scalar/tau_ring.hpp"

namespace gfjit::curve {

// What tells one base from another.
struct Base {
  int mu = 0;              // of tau; 0 for the base 2
  std::size_t degree = 0;  // of the field

  [[nodiscard]] bool is_tau() const { return mu != 0; }
};

// The lowest first: 1 for plus and 0 for minus. Those beyond the count mean nothing, and at
// least a limb's worth follow it.
using Signs = std::array<std::uint8_t, (most_limbs + 2) * limb_bits>;

class SignRecoding {
 public:
  // Any count from here on serves every scalar.
  static std::size_t fewest_signs(const Scalars& scalars, Base base);

  // The scalars outlive it.
  SignRecoding(const Scalars& scalars, Base base, std::size_t count);
  SignRecoding(const SignRecoding&) = delete;
  SignRecoding& operator=(const SignRecoding&) = delete;

  void operator()(Signs& signs, const Integer& k) const noexcept;

 private:
  const Scalars& scalars_;
  std::size_t count_;
  TauRing ring_;
  std::optional<TauReduction> reduction_;
  // For the base 2.
  Scalars::Factor half_{};
  Integer half_sum_{};
};

}  // namespace gfjit::curve
