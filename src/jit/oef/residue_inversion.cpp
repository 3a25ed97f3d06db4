#include "jit/oef/residue_inversion.hpp"

#include <bit>

namespace gfjit::jit {
namespace {

using field::InverseMethod;

constexpr int steps_in_pass = 3;

// Once u = v, a step adds 0 or 64 to k, so only its low six bits count.
struct EuclidState {
  Value u, v, r, s, k;
  Value swaps;  // their number, whose low bit is the sign
};

// Its chain is four instructions long: subtract, choose, set a bit and shift.
EuclidState euclid_step(WideWriter& out, const EuclidState& in) {
  Builder& code = out.code;
  const Value opposite = out.emit(Op::word_subtract, in.v, in.u);
  const Value zeros = out.emit(Op::trailing_zeros, opposite);
  const Value r = out.emit(Op::word_add, in.r, in.s);
  const Value difference = code.lead(Op::word_subtract, in.u, in.v);
  const Value size = code.emit(Op::if_carry, 0, {difference, opposite, difference});
  const Value v = code.emit(Op::if_carry, 0, {in.v, in.u, difference});
  const Value kept = code.emit(Op::if_carry, 0, {in.s, in.r, difference});
  const Value swaps = code.emit(Op::add_carry, 0, {in.swaps, out.word(0), difference});
  const Value u = out.emit(Op::word_shift_right, out.emit(Op::word_or, size, out.word(1)), zeros);
  const Value s = out.emit(Op::word_shift_left, kept, zeros);
  return {u, v, r, s, out.emit(Op::word_add, in.k, zeros), swaps};
}

// A loop ends when its count is 1. Without a fixed length, u | v stands in for the count.
std::size_t euclid_loop(Program& program, const Target& target, bool is_fixed) {
  Builder code(program, target);
  WideWriter out(code);
  const auto [count, u, v, r, s, k, swaps] = code.integer_parameters<7>();
  EuclidState state{u, v, r, s, k, swaps};
  for (int step = 0; step < steps_in_pass; ++step) state = euclid_step(out, state);
  const Value next = is_fixed ? count : out.emit(Op::word_or, state.u, state.v);
  program.routines.push_back(
      code.finish("binary Euclid", {next, state.u, state.v, state.r, state.s, state.k, state.swaps},
                  Routine::Kind::loop));
  return program.routines.size() - 1;
}

// a / 2^count, for a count from 1 to 63, by Montgomery's reduction.
Value halved(WideWriter& out, const field::PrimeField& base, Value a, Value count) {
  const Value quotient =
      out.emit(Op::word_shift_left, out.emit(Op::word_multiply, a, out.word(base.word_inverse)),
               out.emit(Op::word_subtract, out.word(0), count));
  const Value high = out.emit(Op::word_shift_right, a, count);
  return out.subtract_modulo(high, out.high_product(quotient, out.word(base.p)), base.p);
}

Value by_euclid(WideWriter& out, const field::PrimeField& base, Value a, bool is_fixed) {
  const int most_passes = (base.bits - 1 + steps_in_pass - 1) / steps_in_pass;
  // On average it ends after seven tenths of the steps, and the branch is then mispredicted.
  const int passes = is_fixed ? most_passes : (7 * most_passes + 9) / 10 + 2;
  const Value zeros = out.emit(Op::trailing_zeros, a);
  const Value odd = out.emit(Op::word_shift_right, out.emit(Op::word_or, a, out.word(1)), zeros);
  const std::vector<Value> end =
      out.code
          .call(euclid_loop(out.code.program(), out.code.target(), is_fixed),
                {out.word(static_cast<std::uint64_t>(passes)), out.word(base.p), odd, out.word(0),
                 out.word(1), zeros, out.word(0)},
                passes)
          .integers;
  const EuclidState state{end[1], end[2], end[3], end[4], end[5], end[6]};
  // r + s = p on arrival, but idle steps spoil r.
  const Value negated = out.emit(Op::word_subtract, out.word(base.p), state.s);
  const Value s =
      out.if_less(out.emit(Op::word_and, state.swaps, out.word(1)), out.word(1), state.s, negated);
  if (base.bits <= 32) return halved(out, base, s, state.k);
  const Value least_k = out.word(static_cast<std::uint64_t>(base.bits - 1));
  const Value k = out.emit(
      Op::word_add,
      out.emit(Op::word_and, out.emit(Op::word_subtract, state.k, least_k), out.word(63)), least_k);
  const Value half = out.code.emit(Op::word_shift_right, 0, {k}, 1);
  const Value rest = out.emit(Op::word_subtract, k, half);
  return halved(out, base, halved(out, base, s, half), rest);
}

}  // namespace

Value invert_residue(WideWriter& out, const field::PrimeField& base,
                     const field::ResidueInverse& inverse, Value a) {
  if (inverse.method == InverseMethod::fixed_euclid) return by_euclid(out, base, a, true);
  // An unreduced element may give any word, which must neither leave the table nor loop for ever.
  a = out.if_less(a, out.word(base.p), a, out.word(0));
  if (inverse.method == InverseMethod::euclid) return by_euclid(out, base, a, false);
  const std::size_t bytes = field::ResidueInverse::entry_bytes(base);
  const Value offset = out.shifted_up({{a}, base.p - 1}, std::countr_zero(bytes)).words[0];
  const Value entries = out.code.load(0, out.code.emit(Op::table, 0, {}), 0, offset);
  return out.emit(Op::word_and, entries, out.word((std::uint64_t{1} << 8 * bytes) - 1));
}

}  // namespace gfjit::jit
