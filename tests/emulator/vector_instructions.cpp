// What the vector instructions mean. Nearly all that compute take their meaning from SIMDe, so that
// the JIT and its tests cannot share a misreading of the manual.
#define SIMDE_NO_CHECK_IMMEDIATE_CONSTANT
#include <simde/x86/avx2.h>
#include <simde/x86/avx512/permutex2var.h>
#include <simde/x86/avx512/permutexvar.h>
#include <simde/x86/avx512/ror.h>
#include <simde/x86/avx512/ternarylogic.h>
#include <simde/x86/clmul.h>
#include <simde/x86/gfni.h>

#include <algorithm>
#include <cstring>
#include <type_traits>
#include <utility>
#include <vector>

#include "emulator/instruction.hpp"
#include "emulator/machine.hpp"

namespace gfjit::test::emulator {
namespace {

using In = const Instruction&;

// Makes a meaning of a function with an intrinsic's signature: vectors, then perhaps an immediate.
// They are the instruction's last operands, so one function serves SSE's form, which overwrites
// its first source, and those of VEX and EVEX.
template <class Function>
struct Intrinsic;

template <class Result, class... Parameters>
struct Intrinsic<Result (*)(Parameters...)> {
  static constexpr std::size_t bytes = sizeof(Result);
  static constexpr std::size_t arity = sizeof...(Parameters);

  static bool accepts(In in) {
    return in.operand_count >= arity &&
           in.has_immediate() == (std::is_integral_v<Parameters> || ...);
  }

  template <class Parameter, int immediate_bits_per_lane>
  static Parameter argument(Vector& operand, std::size_t lane) {
    if constexpr (!std::is_integral_v<Parameter>) {
      Parameter value;
      std::memcpy(&value, operand.bytes() + lane * bytes, bytes);
      return value;
    } else if constexpr (immediate_bits_per_lane == 0) {
      return operand.bytes()[0];
    } else {
      return operand.bytes()[0] >> lane * immediate_bits_per_lane &
             ((1 << immediate_bits_per_lane) - 1);
    }
  }

  template <auto function, int immediate_bits_per_lane>
  static void meaning(Machine& m, In in) {
    [&]<std::size_t... i>(std::index_sequence<i...>) {
      std::array operands{m.read_vector(in[in.operand_count - arity + i])...};
      Vector out;
      for (std::size_t lane = 0; lane * bytes < in[0].bytes; ++lane) {
        const Result result =
            function(argument<Parameters, immediate_bits_per_lane>(operands[i], lane)...);
        std::memcpy(out.bytes() + lane * bytes, &result, bytes);
      }
      m.write_vector(in, out);
    }
    (std::make_index_sequence<arity>());
  }
};

// At any width, by applying `function` to each lane. The lanes share the immediate, or else each
// has bits of its own.
template <auto function, int immediate_bits_per_lane = 0>
Row in_lanes(std::string_view mnemonics) {
  using Adapter = Intrinsic<decltype(function)>;
  return {mnemonics, Adapter::template meaning<function, immediate_bits_per_lane>,
          Adapter::accepts};
}

// At the width of `function` alone.
template <auto function>
Row across_lanes(std::string_view mnemonics) {
  using Adapter = Intrinsic<decltype(function)>;
  return {mnemonics, Adapter::template meaning<function, 0>,
          [](In in) { return Adapter::accepts(in) && in[0].bytes == Adapter::bytes; }};
}

// SIMDe may have these only as macros.
simde__m128i rotated_halves(simde__m128i a, int bits) { return simde_mm_ror_epi32(a, bits); }
simde__m128i rotated_words(simde__m128i a, int bits) { return simde_mm_ror_epi64(a, bits); }
simde__m128i ternary_logic(simde__m128i a, simde__m128i b, simde__m128i c, int table) {
  return simde_mm_ternarylogic_epi64(a, b, c, table);
}

// SIMDe lacks these, so a test compares them with a host that has them. Each is of one word.
using Word = std::array<std::uint64_t, 1>;
Word least_word(Word a, Word b) { return std::min(a, b); }
Word signed_shift(Word a, int bits) {
  return {static_cast<std::uint64_t>(static_cast<std::int64_t>(a[0]) >> std::min(bits, 63))};
}
template <int first_bit>
Word add_product_52(Word sum, Word a, Word b) {
  constexpr std::uint64_t mask = (std::uint64_t{1} << 52) - 1;
  const auto product = static_cast<unsigned __int128>(a[0] & mask) * (b[0] & mask);
  return {sum[0] + (static_cast<std::uint64_t>(product >> first_bit) & mask)};
}

// vpermi2 has the indices first, and its intrinsic has them between the tables.
template <auto function, class Value>
Value indices_first(Value indices, Value low, Value high) {
  return function(low, indices, high);
}

void move(Machine& m, In in) { m.write_vector(in, m.read_selected(in, in[1])); }

void move_word(Machine& m, In in) { m.write_vector(in, {{m.read(in[1])}}); }

void extract_word(Machine& m, In in) {
  m.write(in[0], m.read_vector(in[1]).words[m.read(in[2]) % 2]);
}

void broadcast_word(Machine& m, In in) {
  Vector out;
  out.words.fill(m.read_vector(in[1]).words[0]);
  m.write_vector(in, out);
}

void broadcast_lane(Machine& m, In in) {
  Vector out = m.read_vector(in[1]);
  for (std::size_t i = 2; i < out.words.size(); ++i) out.words[i] = out.words[i % 2];
  m.write_vector(in, out);
}

void insert_lane(Machine& m, In in) {
  Vector out = m.read_vector(in[1]);
  std::memcpy(out.bytes() + m.read(in[3]) * 16 % in[0].bytes, m.read_vector(in[2]).bytes(), 16);
  m.write_vector(in, out);
}

void extract_lane(Machine& m, In in) {
  Vector out;
  std::memcpy(out.bytes(), m.read_vector(in[1]).bytes() + m.read(in[2]) * 16 % in[1].bytes, 16);
  m.write_vector(in, out);
}

// It leaves alone the registers that VEX cannot name.
void zero_upper_lanes(Machine& m, In /*in*/) {
  for (Vector& vector : std::span(m.vectors).first(16))
    vector = {{vector.words[0], vector.words[1]}};
}

}  // namespace

std::span<const Row> vector_instructions() {
  static const std::vector<Row> rows{
      {"movups vmovups movaps vmovaps vmovdqu8", move},
      {"movq vmovq", move_word},
      {"pextrq vpextrq", extract_word},
      {"vpbroadcastq", broadcast_word},
      {"vbroadcasti128 vbroadcasti32x4", broadcast_lane},
      {"vinserti128 vinserti32x4", insert_lane},
      {"vextracti128 vextracti32x4", extract_lane},
      {"vzeroupper", zero_upper_lanes},

      in_lanes<simde_mm_xor_si128>("pxor vpxor vpxorq"),
      in_lanes<simde_mm_and_si128>("pand vpand vpandq"),
      in_lanes<simde_mm_or_si128>("por vpor vporq"),
      in_lanes<simde_mm_sub_epi64>("psubq vpsubq"),
      in_lanes<ternary_logic>("vpternlogq"),
      in_lanes<simde_mm_slli_epi64>("psllq vpsllq"),
      in_lanes<simde_mm_srli_epi64>("psrlq vpsrlq"),
      in_lanes<simde_mm_clmulepi64_si128>("pclmulqdq vpclmulqdq"),
      in_lanes<simde_mm_gf2p8affine_epi64_epi8>("vgf2p8affineqb"),
      in_lanes<simde_mm_gf2p8affineinv_epi64_epi8>("vgf2p8affineinvqb"),
      in_lanes<simde_mm_gf2p8mul_epi8>("vgf2p8mulb"),
      in_lanes<simde_mm_shuffle_epi8>("pshufb vpshufb"),
      in_lanes<simde_mm_shuffle_pd, 2>("shufpd vshufpd"),
      in_lanes<simde_mm_alignr_epi8>("palignr vpalignr"),
      in_lanes<simde_mm_unpacklo_epi8>("punpcklbw vpunpcklbw"),
      in_lanes<simde_mm_unpackhi_epi8>("punpckhbw vpunpckhbw"),
      in_lanes<simde_mm_unpacklo_epi32>("punpckldq vpunpckldq"),
      in_lanes<simde_mm_unpackhi_epi32>("punpckhdq vpunpckhdq"),
      in_lanes<simde_mm_add_epi8>("paddb vpaddb"),
      in_lanes<simde_mm_min_epu8>("pminub vpminub"),
      in_lanes<simde_mm_add_epi32>("paddd vpaddd"),
      in_lanes<simde_mm_sub_epi32>("psubd vpsubd"),
      in_lanes<simde_mm_min_epu32>("pminud vpminud"),
      in_lanes<simde_mm_mul_epu32>("pmuludq vpmuludq"),
      in_lanes<least_word>("vpminuq"),
      in_lanes<signed_shift>("vpsraq"),
      in_lanes<add_product_52<0>>("vpmadd52luq"),
      in_lanes<add_product_52<52>>("vpmadd52huq"),
      in_lanes<simde_mm_add_epi64>("paddq vpaddq"),
      in_lanes<simde_mm_slli_epi32>("pslld vpslld"),
      in_lanes<simde_mm_srli_epi32>("psrld vpsrld"),
      in_lanes<rotated_halves>("vprord"),
      in_lanes<rotated_words>("vprorq"),

      across_lanes<simde_mm256_permute4x64_epi64>("vpermq"),
      across_lanes<simde_mm256_permutexvar_epi64>("vpermq"),
      across_lanes<simde_mm512_permutexvar_epi64>("vpermq"),
      across_lanes<simde_mm_permutexvar_epi8>("vpermb"),
      across_lanes<simde_mm256_permutexvar_epi8>("vpermb"),
      across_lanes<simde_mm512_permutexvar_epi8>("vpermb"),
      across_lanes<indices_first<simde_mm_permutex2var_epi64, simde__m128i>>("vpermi2q"),
      across_lanes<indices_first<simde_mm256_permutex2var_epi64, simde__m256i>>("vpermi2q"),
      across_lanes<indices_first<simde_mm512_permutex2var_epi64, simde__m512i>>("vpermi2q"),
      across_lanes<indices_first<simde_mm512_permutex2var_epi32, simde__m512i>>("vpermi2d"),
      across_lanes<indices_first<simde_mm_permutex2var_epi8, simde__m128i>>("vpermi2b"),
      across_lanes<indices_first<simde_mm256_permutex2var_epi8, simde__m256i>>("vpermi2b"),
      across_lanes<indices_first<simde_mm512_permutex2var_epi8, simde__m512i>>("vpermi2b"),
  };
  return rows;
}

}  // namespace gfjit::test::emulator
