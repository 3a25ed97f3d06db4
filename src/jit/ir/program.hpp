// Machine-like operations on virtual registers: what formulas are lowered to, for every target.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <vector>

#include "jit/ir/hash_index.hpp"

namespace gfjit::jit {

// The position, in its routine, of the instruction that makes the value.
using Value = std::uint32_t;
inline constexpr Value no_value = ~Value{0};

inline constexpr int word_bytes = 8;
inline constexpr int lane_bytes = 16;
inline constexpr int max_vector_bytes = 64;
inline constexpr int max_vector_registers = 32;
inline constexpr int integers_passed_in_registers = 8;

constexpr int divide_up(int a, int b) { return (a + b - 1) / b; }

// Operands are a, b and c; n is the immediate.
enum class Op : std::uint8_t {
  parameter,     // the n-th of its register class
  call,          // calls[n]
  result,        // the n-th of its register class, of the call before it
  constant,      // constants[n]
  load,          // from a + b + n; b is optional
  store,         // c, to a + b + n
  store_lane,    // c's lane (n >> 32), to a + b + n's low half
  load_digit,    // an integer of (n >> 32) bytes, from a + n's low half
  store_digit,   // c, likewise
  load_masked,   // from a + n, the bytes that have a bit in the integer b; the others are zero
  store_masked,  // c, likewise
  resize,        // a, cut or padded with zeros to the width
  from_integer,  // a, as the low word

  bit_xor,
  xor3,
  bit_and,
  bit_or,
  bit_select,   // a where c has a 1, and else b; only with Target::has_bit_select
  subtract,     // each word
  shift_left,   // each word, by n bits
  shift_right,  // each word, by n bits
  clmul,        // in each lane, a's word (n & 1) times b's word (n >> 4)

  // On integers of so many bits. Rotations are to the right.
  add_8,
  minimum_8,  // unsigned
  add_32,
  subtract_32,
  minimum_32,
  add_64,
  minimum_64,
  shift_right_signed,  // each word
  shift_left_32,
  shift_right_32,
  rotate_32,
  rotate_64,

  multiply_32,  // the low halves of words; see Target::multiplies_narrowed_words
  narrow_32,    // those halves, side by side
  add_low_52,   // a plus the low 52 bits of the product of b's and c's low 52 bits
  add_high_52,  // the same for its high bits

  affine,          // each of a's bytes times the 8 by 8 bit matrix in b's word
  invert_affine,   // the same, after inverting each byte in GF(2^8)
  multiply_bytes,  // in that field

  // Within each 16-byte lane:
  shuffle_bytes,       // a's bytes at the indices in b, which are below 16, or 0x80 for a zero
  select_words,        // a's word (n & 1), then b's word (n >> 1 & 1); two bits of n for each lane
  align_bytes,         // the low half of a:b, shifted down by n bytes
  interleave_low_8,    // the bytes of the low words of a and b, in turn
  interleave_high_8,   //
  interleave_low_32,   // the same, four bytes at a time
  interleave_high_32,  //

  // Across lanes:
  swap_lanes,
  broadcast_word,    // a's low word
  broadcast_lane,    // a, which is a load that nothing else reads
  insert_lane,       // a, with b's low lane for its lane n
  permute_bytes,     // b's bytes at the indices in a
  permute_words,     //
  permute_bytes_2,   // the bytes of b, then c, at the indices in a
  permute_words_2,   //
  permute_halves_2,  // of words

  // With an integer result:
  integer,       // n
  table,         // the address of byte n of the program's tables
  extract_word,  // a's word n, in the low lane
  bit_field,     // a rotated right by (n >> 32), under the mask in n's low half
  advance,       // a + n, for a signed n
  scale,         // a * n

  // Arithmetic on integers, modulo 2^64. On x86, wide products, shifts by b and trailing zeros need
  // Program::has_word_arithmetic.
  word_add,       // with a nonzero n, it leaves a carry
  word_subtract,  // the same; its carry is the borrow
  word_multiply,
  word_multiply_wide,  // the low word, and it leaves the high one
  word_and,            // with a nonzero n, it leaves its sign
  word_or,
  word_xor,
  word_shift_left,  // by b modulo 64, or without b by n
  word_shift_right,
  trailing_zeros,  // for 0, a multiple of 64

  // Followers. Each reads what its last operand left, so only other followers of that may lie
  // between the two. The first two leave a carry of their own. A borrow may be added as a carry,
  // but the sum then leaves none, and only a borrow may be subtracted.
  add_carry,
  subtract_carry,
  if_carry,     // b if there is one, else a
  if_negative,  // the same, for a sign
  high_word,
};
inline constexpr std::size_t op_count = static_cast<std::size_t>(Op::high_word) + 1;

constexpr bool is_word_arithmetic(Op op) { return op >= Op::word_add; }
constexpr bool is_follower(Op op) { return op >= Op::add_carry; }

constexpr bool is_store(Op op) {
  return op == Op::store || op == Op::store_lane || op == Op::store_digit || op == Op::store_masked;
}
constexpr bool is_masked(Op op) { return op == Op::load_masked || op == Op::store_masked; }
constexpr bool is_load(Op op) {
  return op == Op::load || op == Op::load_digit || op == Op::load_masked;
}

using Note = std::uint16_t;  // in Program::notes

struct Instruction {
  Op op = Op::constant;
  // The bytes that it works on, or 0 for an integer. A vector is zero beyond them.
  std::uint8_t width = 0;
  Note note = 0;
  std::array<Value, 3> in{no_value, no_value, no_value};
  std::uint64_t immediate = 0;

  [[nodiscard]] bool is_vector() const { return width != 0; }
};

struct Call {
  std::size_t routine = 0;
  std::vector<Value> arguments;
  int passes = 1;  // of a loop
  bool stores = false;
};

// A straight line of instructions.
struct Routine {
  enum class Kind : std::uint8_t {
    subroutine,
    // It runs as many times as its first integer parameter says, feeding results to parameters.
    loop,
    // A function of the C ABI. Its parameters are integers, and it may have one such result.
    kernel,
    // The same, but it ends in a jump to its last result. The others are that function's arguments.
    forwarder
  };

  std::string name;
  std::vector<Instruction> code;
  std::vector<Call> calls;
  std::vector<Value> results;          // vectors
  std::vector<Value> integer_results;  // of a loop, at most integers_passed_in_registers
  std::vector<Value> order;            // the instructions that are needed, as they are to run
  Kind kind = Kind::subroutine;
  bool stores = false;
  int most_vectors_in_registers =
      max_vector_registers;     // of its parameters; the rest are in memory
  double estimated_cycles = 0;  // of one pass
};

struct Constant {
  int width = 0;
  std::array<std::uint8_t, max_vector_bytes> bytes{};

  [[nodiscard]] std::uint64_t word() const {
    std::uint64_t low = 0;
    std::memcpy(&low, bytes.data(), sizeof low);
    return low;
  }
  friend bool operator==(const Constant&, const Constant&) = default;
};

// Numbers the constants of a program, equal ones alike.
class Constants {
 public:
  std::size_t add(const Constant& constant);
  const Constant& operator[](std::size_t number) const { return constants_[number]; }
  [[nodiscard]] std::size_t size() const { return constants_.size(); }

 private:
  std::vector<Constant> constants_;
  HashIndex numbers_;
};

struct Program {
  std::vector<Routine> routines;
  Constants constants;
  std::vector<std::string> notes{""};
  const std::byte* tables = nullptr;
  // If it is set, they lie at this distance from the program's first byte instead.
  std::optional<std::int64_t> tables_offset = {};
  // Or a linker will place them, and the code is only to be listed.
  bool is_for_linker = false;
  // It then has no vectors, and runs in the order in which it was written.
  bool has_word_arithmetic = false;
  std::string title = {};  // for a profiler
};

// Calls visit(value) for each operand, a call's arguments included.
template <class Visit>
[[gnu::always_inline]] inline void for_each_operand(const Routine& routine,
                                                    const Instruction& instruction, Visit visit) {
  if (instruction.op == Op::call) {
    for (const Value argument : routine.calls[instruction.immediate].arguments) visit(argument);
  }
  for (const Value operand : instruction.in) {
    if (operand != no_value) visit(operand);
  }
}

// The instructions that the routine's stores and results depend on, in order.
std::vector<Value> live_instructions(const Routine& routine);

}  // namespace gfjit::jit
