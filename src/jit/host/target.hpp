// What the CPU offers, and the part of it that a kernel may use.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gfjit::jit {

// Each x86 level includes those before it.
enum class Isa {
  portable,
  sse,     // SSE4.1 and PCLMUL
  avx2,    // with BMI1 and BMI2
  avx512,  // F, BW, DQ, VL, VBMI and IFMA, with VPCLMULQDQ
  neon     // AArch64, with PMULL
};

// The most that this build's architecture can have.
#ifdef __aarch64__
inline constexpr Isa highest_isa = Isa::neon;
#else
inline constexpr Isa highest_isa = Isa::avx512;
#endif

// The highest that both include. Two architectures have only the portable one in common.
Isa common_isa(Isa a, Isa b);

std::string_view name_of(Isa isa);

struct Target {
  Isa isa = Isa::portable;
  bool wide_clmul = false;  // VPCLMULQDQ
  bool gfni = false;
  bool eor3 = false;

  [[nodiscard]] int vector_bytes() const {
    return isa == Isa::avx512 ? 64 : isa == Isa::avx2 ? 32 : 16;
  }
  [[nodiscard]] int clmul_bytes() const { return wide_clmul ? vector_bytes() : 16; }
  [[nodiscard]] int vector_registers() const {
    return isa == Isa::avx512 || isa == Isa::neon ? 32 : 16;
  }
  // Those that the ABI and the encoder leave.
  [[nodiscard]] int integer_registers() const { return isa == Isa::neon ? 26 : 14; }
  // A base, an index and 32 bits of offset, all in one load.
  [[nodiscard]] bool has_long_addresses() const { return isa != Isa::neon; }
  // Of one vector's low words by another's high words.
  [[nodiscard]] bool has_crossed_clmul() const { return isa != Isa::neon; }
  // Only a plain move can then read a vector from any address.
  [[nodiscard]] bool needs_aligned_operands() const { return isa == Isa::sse; }
  [[nodiscard]] bool has_xor3() const { return isa == Isa::avx512 || eor3; }
  [[nodiscard]] bool has_bit_select() const { return isa == Isa::avx512; }
  [[nodiscard]] bool has_ifma() const { return isa == Isa::avx512; }
  // These two are of words.
  [[nodiscard]] bool has_word_minimum() const { return isa == Isa::avx512; }
  [[nodiscard]] bool has_signed_shifts() const { return isa == Isa::avx512 || isa == Isa::neon; }
  // The operands of Op::multiply_32 then come from Op::narrow_32.
  [[nodiscard]] bool multiplies_narrowed_words() const { return isa == Isa::neon; }
  [[nodiscard]] bool has_rotations() const { return isa == Isa::avx512; }
  [[nodiscard]] bool has_masked_accesses() const { return isa == Isa::avx512; }
  // Any bytes of one or two vectors, to any place, in one instruction.
  [[nodiscard]] bool has_full_permutes() const { return isa == Isa::avx512; }

  friend bool operator==(const Target&, const Target&) = default;
};

// Without the features that its instruction set has no use for, or that set if it lacks one it
// needs.
Target usable(Target target);

// Its maker, name, family and model.
std::string cpu_model();

struct TargetChoice {
  Target target;
  std::vector<std::string> reasons;  // why each better target was passed over
};

// The most that this host offers within `allowed`. It is the portable target if the process may
// not map executable memory.
TargetChoice choose_target(const Target& allowed = {highest_isa, true, true, true});

}  // namespace gfjit::jit
