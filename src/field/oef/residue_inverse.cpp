#include "field/oef/residue_inverse.hpp"

#include <bit>

#include "field/word_bytes.hpp"

namespace gfjit::field {
namespace {

std::uint64_t table_entry(const std::byte* table, const PrimeField& base, std::uint64_t a) {
  const std::size_t bytes = ResidueInverse::entry_bytes(base);
  return read_word({reinterpret_cast<const std::uint8_t*>(table) + a * bytes, bytes},
                   std::endian::little);
}

// 0 has none.
int low_zeros(std::uint64_t word) { return __builtin_ctzll(word | (~mask_unless_zero(word) & 1)); }

// a / 2^count, for a count below 64, by Montgomery's reduction.
std::uint64_t halved(const PrimeField& base, std::uint64_t a, int count) {
  const std::uint64_t quotient = a * base.word_inverse << 1 << (63 - count);
  return base.subtract(a >> count, static_cast<std::uint64_t>(DoubleWord{quotient} * base.p >> 64));
}

}  // namespace

// p = (p / i) i + p mod i, so 1 / i = -(p / i) / (p mod i).
void ResidueInverse::write_table(std::span<std::byte> memory, const PrimeField& base) {
  const std::size_t bytes = entry_bytes(base);
  for (std::uint64_t i = 1; i < base.p; ++i) {
    const std::uint64_t inverse =
        i == 1 ? 1
               : base.multiply(base.p - base.p / i, table_entry(memory.data(), base, base.p % i));
    write_word({reinterpret_cast<std::uint8_t*>(&memory[i * bytes]), bytes}, inverse,
               std::endian::little);
  }
}

std::uint64_t ResidueInverse::operator()(const PrimeField& base, std::uint64_t a) const noexcept {
  a &= PrimeField::mask_if_less(a, base.p);
  if (method == InverseMethod::table) return table_entry(table, base, a);
  int k = low_zeros(a);
  std::uint64_t u = base.p;
  std::uint64_t v = (a | 1) >> k;
  std::uint64_t r = 0;
  std::uint64_t s = 1;
  std::uint64_t is_negative = 0;
  for (int step = 1; step < base.bits; ++step) {
    if (method == InverseMethod::euclid && u == v) break;
    const std::uint64_t swaps = PrimeField::mask_if_less(u, v);
    const std::uint64_t difference = u - v;
    const std::uint64_t kept = s ^ ((s ^ r) & swaps);
    const int zeros = low_zeros(difference);
    v += difference & swaps;
    u = (((difference ^ swaps) - swaps) | 1) >> zeros;
    r += s;
    s = kept << zeros;
    k += zeros;
    is_negative ^= swaps;
  }
  s ^= (s ^ (base.p - s)) & is_negative;
  return halved(base, halved(base, s, k / 2), k - k / 2);
}

}  // namespace gfjit::field
