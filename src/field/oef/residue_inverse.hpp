// The ways to invert in GF(p).
//
// Two are binary Euclid in Kaliski's form, with all trailing zeros taken at once. For odd u and v,
// they keep p = us + vr and as = +-v 2^k. A step puts the lesser in v, and their difference without
// its zeros in u, which at least halves u + v. So for p of n bits, n - 1 steps bring both to 1, and
// later ones change nothing that is read. Then k is from n - 1 to 2n - 2.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "field/oef/prime_field.hpp"

namespace gfjit::field {

enum class InverseMethod : std::uint8_t {
  fixed_euclid,  // always n - 1 steps, so constant time
  euclid,        // until it is done
  table
};
inline constexpr std::array<std::string_view, 3> inverse_method_names{"fixed_euclid", "euclid",
                                                                      "table"};

struct ResidueInverse {
  // Beyond this, a lookup would miss the inner caches and be slower than Euclid.
  static constexpr int most_table_bits = 20;

  static std::size_t entry_bytes(const PrimeField& base) {
    return base.bits <= 8 ? 1 : base.bits <= 16 ? 2 : 4;
  }
  // A whole word can be read from any entry. Its low bytes come first.
  static std::size_t table_bytes(const PrimeField& base) {
    return base.p * entry_bytes(base) + sizeof(std::uint64_t);
  }
  static void write_table(std::span<std::byte> memory, const PrimeField& base);

  // Of 0, or of a number that is no residue, it gives any residue.
  [[nodiscard]] std::uint64_t operator()(const PrimeField& base, std::uint64_t a) const noexcept;

  InverseMethod method = InverseMethod::fixed_euclid;
  const std::byte* table = nullptr;
};

}  // namespace gfjit::field
