#include "jit/encoding/arm_vectors.hpp"

#include <stdexcept>

namespace gfjit::jit::aarch64 {
namespace {

void select_words(a64::Assembler& out, const a64::Vec& to, const a64::Vec& a, const a64::Vec& b,
                  std::uint64_t choice) {
  if (choice == 0b00) {
    out.zip1(to.d2(), a.d2(), b.d2());
  } else if (choice == 0b11) {
    out.zip2(to.d2(), a.d2(), b.d2());
  } else if (choice == 0b01) {
    out.ext(to.b16(), a.b16(), b.b16(), word_bytes);
  } else if (to == b) {
    out.ins(to.d(0), a.d(0));
  } else {
    if (to != a) out.mov(to.b16(), a.b16());
    out.ins(to.d(1), b.d(1));
  }
}

}  // namespace

void encode_vector_operation(a64::Assembler& out, const MachineInstruction& instruction) {
  const auto input = [&](std::size_t i) {
    return vector(instruction.in[i].is_register() ? instruction.in[i].index : 0);
  };
  const a64::Vec to = vector(instruction.out.index);
  const a64::Vec a = input(0);
  const a64::Vec b = input(1);
  const std::uint64_t n = instruction.immediate;
  switch (instruction.op) {
    case Op::bit_xor:
      out.eor(to.b16(), a.b16(), b.b16());
      return;
    case Op::xor3:
      out.eor3(to.b16(), a.b16(), b.b16(), input(2).b16());
      return;
    case Op::bit_and:
      out.and_(to.b16(), a.b16(), b.b16());
      return;
    case Op::bit_or:
      out.orr(to.b16(), a.b16(), b.b16());
      return;
    case Op::subtract:
      out.sub(to.d2(), a.d2(), b.d2());
      return;
    case Op::add_8:
      out.add(to.b16(), a.b16(), b.b16());
      return;
    case Op::minimum_8:
      out.umin(to.b16(), a.b16(), b.b16());
      return;
    case Op::add_32:
      out.add(to.s4(), a.s4(), b.s4());
      return;
    case Op::add_64:
      out.add(to.d2(), a.d2(), b.d2());
      return;
    case Op::subtract_32:
      out.sub(to.s4(), a.s4(), b.s4());
      return;
    case Op::minimum_32:
      out.umin(to.s4(), a.s4(), b.s4());
      return;
    case Op::shift_right_signed:
      out.sshr(to.d2(), a.d2(), n);
      return;
    case Op::narrow_32:
      out.uzp1(to.s4(), a.s4(), a.s4());
      return;
    case Op::multiply_32:
      out.umull(to.d2(), a.s2(), b.s2());
      return;
    case Op::shift_left:
      out.shl(to.d2(), a.d2(), n);
      return;
    case Op::shift_right:
      out.ushr(to.d2(), a.d2(), n);
      return;
    case Op::shift_left_32:
      out.shl(to.s4(), a.s4(), n);
      return;
    case Op::shift_right_32:
      out.ushr(to.s4(), a.s4(), n);
      return;
    case Op::clmul:
      if (n == 0) {
        out.pmull(to.q(), a.d(), b.d());
      } else if (n == 0x11) {
        out.pmull2(to.q(), a.d2(), b.d2());
      } else {
        break;
      }
      return;
    case Op::shuffle_bytes:
      out.tbl(to.b16(), a.b16(), b.b16());
      return;
    case Op::select_words:
      return select_words(out, to, a, b, n);
    case Op::align_bytes:
      out.ext(to.b16(), b.b16(), a.b16(), n);
      return;
    case Op::interleave_low_8:
      out.zip1(to.b16(), a.b16(), b.b16());
      return;
    case Op::interleave_high_8:
      out.zip2(to.b16(), a.b16(), b.b16());
      return;
    case Op::interleave_low_32:
      out.zip1(to.s4(), a.s4(), b.s4());
      return;
    case Op::interleave_high_32:
      out.zip2(to.s4(), a.s4(), b.s4());
      return;
    case Op::from_integer:
      // FMOV would do both, but the DIT bit does not cover it.
      out.movi(to.b16(), 0);
      out.ins(to.d(0), integer(instruction.in[0].index));
      return;
    default:
      break;
  }
  throw std::logic_error("NEON lacks operation " +
                         std::to_string(static_cast<int>(instruction.op)));
}

}  // namespace gfjit::jit::aarch64
