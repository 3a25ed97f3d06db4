#include "jit/encoding/x86_vectors.hpp"

#include <asmjit/x86.h>

namespace gfjit::jit::x86_64 {
namespace {

namespace Inst = asmjit::x86::Inst;

constexpr Encodings list_encodings(Op op) {
  constexpr OperandRules commuting{.from_memory = 1, .commutes = true};
  constexpr OperandRules second{.from_memory = 1};
  constexpr OperandRules third{.from_memory = 2, .overwrites_first = true};
  constexpr asmjit::InstId none = Inst::kIdNone;
  switch (op) {
    case Op::bit_xor:
      return {Inst::kIdPxor, Inst::kIdVpxor, Inst::kIdVpxorq, commuting};
    case Op::bit_and:
      return {Inst::kIdPand, Inst::kIdVpand, Inst::kIdVpandq, commuting};
    case Op::bit_or:
      return {Inst::kIdPor, Inst::kIdVpor, Inst::kIdVporq, commuting};
    case Op::subtract:
      return {Inst::kIdPsubq, Inst::kIdVpsubq, Inst::kIdVpsubq, second};
    case Op::resize:
      return {none, none, none, {.from_memory = 0}};
    case Op::broadcast_word:
      return {none,
              Inst::kIdVpbroadcastq,
              Inst::kIdVpbroadcastq,
              {.from_memory = 0, .memory_bytes = word_bytes}};
    case Op::broadcast_lane:
      return {none,
              Inst::kIdVbroadcasti128,
              Inst::kIdVbroadcasti32x4,
              {.from_memory = 0, .memory_bytes = lane_bytes}};
    case Op::insert_lane:
      return {none,
              Inst::kIdVinserti128,
              Inst::kIdVinserti32x4,
              {.from_memory = 1, .memory_bytes = lane_bytes},
              true};
    case Op::store_lane:
      return {none, Inst::kIdVextracti128, Inst::kIdVextracti32x4, {}, true};
    case Op::xor3:
      return {none, none, Inst::kIdVpternlogq, {2, true, true}};
    case Op::bit_select:
      return {none, none, Inst::kIdVpternlogq, third};
    case Op::shift_left:
      return {Inst::kIdPsllq, Inst::kIdVpsllq, Inst::kIdVpsllq, {}, true};
    case Op::shift_right:
      return {Inst::kIdPsrlq, Inst::kIdVpsrlq, Inst::kIdVpsrlq, {}, true};
    case Op::clmul:
      return {Inst::kIdPclmulqdq, Inst::kIdVpclmulqdq, Inst::kIdVpclmulqdq, second, true};
    case Op::affine:
      return {none, Inst::kIdVgf2p8affineqb, Inst::kIdVgf2p8affineqb, second, true};
    case Op::invert_affine:
      return {none, Inst::kIdVgf2p8affineinvqb, Inst::kIdVgf2p8affineinvqb, second, true};
    case Op::multiply_bytes:
      return {none, Inst::kIdVgf2p8mulb, Inst::kIdVgf2p8mulb, commuting};
    case Op::shuffle_bytes:
      return {Inst::kIdPshufb, Inst::kIdVpshufb, Inst::kIdVpshufb, second};
    case Op::select_words:
      return {Inst::kIdShufpd, Inst::kIdVshufpd, Inst::kIdVshufpd, second, true};
    case Op::align_bytes:
      return {Inst::kIdPalignr, Inst::kIdVpalignr, Inst::kIdVpalignr, second, true};
    case Op::interleave_low_8:
      return {Inst::kIdPunpcklbw, Inst::kIdVpunpcklbw, Inst::kIdVpunpcklbw, second};
    case Op::interleave_high_8:
      return {Inst::kIdPunpckhbw, Inst::kIdVpunpckhbw, Inst::kIdVpunpckhbw, second};
    case Op::interleave_low_32:
      return {Inst::kIdPunpckldq, Inst::kIdVpunpckldq, Inst::kIdVpunpckldq, second};
    case Op::interleave_high_32:
      return {Inst::kIdPunpckhdq, Inst::kIdVpunpckhdq, Inst::kIdVpunpckhdq, second};
    case Op::add_8:
      return {Inst::kIdPaddb, Inst::kIdVpaddb, Inst::kIdVpaddb, commuting};
    case Op::minimum_8:
      return {Inst::kIdPminub, Inst::kIdVpminub, Inst::kIdVpminub, commuting};
    case Op::add_32:
      return {Inst::kIdPaddd, Inst::kIdVpaddd, Inst::kIdVpaddd, commuting};
    case Op::add_64:
      return {Inst::kIdPaddq, Inst::kIdVpaddq, Inst::kIdVpaddq, commuting};
    case Op::subtract_32:
      return {Inst::kIdPsubd, Inst::kIdVpsubd, Inst::kIdVpsubd, second};
    case Op::minimum_32:
      return {Inst::kIdPminud, Inst::kIdVpminud, Inst::kIdVpminud, commuting};
    case Op::minimum_64:
      return {none, none, Inst::kIdVpminuq, commuting};
    case Op::shift_right_signed:
      return {none, none, Inst::kIdVpsraq, {}, true};
    case Op::multiply_32:
      return {Inst::kIdPmuludq, Inst::kIdVpmuludq, Inst::kIdVpmuludq, commuting};
    case Op::add_low_52:
      return {none, none, Inst::kIdVpmadd52luq, third};
    case Op::add_high_52:
      return {none, none, Inst::kIdVpmadd52huq, third};
    case Op::shift_left_32:
      return {Inst::kIdPslld, Inst::kIdVpslld, Inst::kIdVpslld, {}, true};
    case Op::shift_right_32:
      return {Inst::kIdPsrld, Inst::kIdVpsrld, Inst::kIdVpsrld, {}, true};
    case Op::rotate_32:
      return {none, none, Inst::kIdVprord, {}, true};
    case Op::rotate_64:
      return {none, none, Inst::kIdVprorq, {}, true};
    case Op::swap_lanes:
      return {none, Inst::kIdVpermq, none, {.from_memory = 0}};
    case Op::permute_bytes:
      return {none, none, Inst::kIdVpermb, second};
    case Op::permute_words:
      return {none, none, Inst::kIdVpermq, second};
    case Op::permute_bytes_2:
      return {none, none, Inst::kIdVpermi2b, third};
    case Op::permute_halves_2:
      return {none, none, Inst::kIdVpermi2d, third};
    case Op::permute_words_2:
      return {none, none, Inst::kIdVpermi2q, third};
    default:
      return {none, none, none, {}};
  }
}

constexpr std::array<Encodings, op_count> all_encodings() noexcept {
  std::array<Encodings, op_count> all{};
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = list_encodings(static_cast<Op>(i));
  return all;
}

}  // namespace

constinit const std::array<Encodings, op_count> encodings_by_op = all_encodings();

}  // namespace gfjit::jit::x86_64
