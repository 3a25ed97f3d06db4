// What the integer and control instructions mean.
#include <bit>
#include <functional>
#include <vector>

#include "emulator/instruction.hpp"
#include "emulator/machine.hpp"

namespace gfjit::test::emulator {
namespace {

using Word = std::uint64_t;
using In = const Instruction&;

Word top_bit(int bytes) { return Word{1} << (8 * bytes - 1); }

// Sets the flags by `value`, at the width of the first operand, and passes it on.
Word flagged(Machine& m, In in, Word value, std::uint32_t flags = 0) {
  if (truncated(value, in[0].bytes) == 0) flags |= zero;
  if ((value & top_bit(in[0].bytes)) != 0) flags |= sign;
  m.set_flags(in, flags);
  return value;
}

// The first operand plus b and a carry.
Word sum(Machine& m, In in, Word b, bool carry_in = false, bool is_subtraction = false) {
  const Word a = m.read(in[0]);
  const Word total = a + b + (carry_in ? 1 : 0);
  const Word top = top_bit(in[0].bytes);
  std::uint32_t flags = 0;
  if (((((a & b) | ((a | b) & ~total)) & top) != 0) != is_subtraction) flags |= carry;
  if (((a ^ total) & (b ^ total) & top) != 0) flags |= overflow;
  return flagged(m, in, total, flags);
}

Word difference(Machine& m, In in, Word b, bool borrow = false) {
  return sum(m, in, ~b, !borrow, true);
}

template <class Operation>
void logic(Machine& m, In in) {
  m.write(in[0], flagged(m, in, Operation{}(m.read(in[0]), m.read(in[1]))));
}

// The first operand becomes a function of the last two, which suits forms with two operands and
// with three. The flags are left unknown.
template <Word (*function)(Word a, Word b, int bytes)>
void binary(Machine& m, In in) {
  m.write(in[0], function(m.read(in[in.operand_count - 2U]), m.read(in.last()), in[0].bytes));
}

Word product(Word a, Word b, int /*bytes*/) { return a * b; }

Word rotated_right(Word a, Word count, int bytes) {
  const int bits = static_cast<int>(count % 64);
  return bytes == 8 ? std::rotr(a, bits) : std::rotr(static_cast<std::uint32_t>(a), bits);
}

template <Flag flag, bool value>
void jump_if(Machine& m, In in) {
  if (m.flag(flag) == value) m.rip = m.read(in[0]);
}

// A 32-bit one clears the upper half even when it moves nothing.
template <Flag flag, bool value>
void move_if(Machine& m, In in) {
  const Word source = m.read(in[1]);
  m.write(in[0], m.flag(flag) == value ? source : m.read(in[0]));
}

void call(Machine& m, In in) {
  const Word callee = m.read(in[0]);
  m.push(m.rip);
  m.rip = callee;
}

void leave(Machine& m, In /*in*/) {
  m.integers[rsp] = m.integers[rbp];
  m.integers[rbp] = m.pop();
}

}  // namespace

std::span<const Row> integer_instructions() {
  static const std::vector<Row> rows{
      {"endbr64", [](Machine&, In) {}},
      {"mov movzx kmovq", [](Machine& m, In in) { m.write(in[0], m.read(in[1])); }},
      {"cmovb", move_if<carry, true>},
      {"cmovs", move_if<sign, true>},
      {"lea", [](Machine& m, In in) { m.write(in[0], m.address(in[1])); }},
      {"push", [](Machine& m, In in) { m.push(m.read(in[0])); }},
      {"pop", [](Machine& m, In in) { m.write(in[0], m.pop()); }},

      {"add", [](Machine& m, In in) { m.write(in[0], sum(m, in, m.read(in[1]))); }},
      {"adc", [](Machine& m, In in) { m.write(in[0], sum(m, in, m.read(in[1]), m.flag(carry))); }},
      {"sub", [](Machine& m, In in) { m.write(in[0], difference(m, in, m.read(in[1]))); }},
      {"dec", [](Machine& m, In in) { m.write(in[0], difference(m, in, 1)); }},
      {"and", logic<std::bit_and<>>},
      {"xor", logic<std::bit_xor<>>},
      {"test", [](Machine& m, In in) { flagged(m, in, m.read(in[0]) & m.read(in[1])); }},
      {"imul", binary<product>, [](In in) { return in.operand_count > 1; }},
      {"ror rorx", binary<rotated_right>, [](In in) { return in[0].bytes >= 4; }},

      {"jnz", jump_if<zero, false>},
      {"call", call},
      {"leave", leave},
      {"ret", [](Machine& m, In) { m.rip = m.pop(); }, [](In in) { return in.operand_count == 0; }},
  };
  return rows;
}

}  // namespace gfjit::test::emulator
