// Writes one routine. It shares equal instructions, and knows of each value which bytes are zero
// and about when it is ready.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "jit/host/target.hpp"
#include "jit/ir/byte_mask.hpp"
#include "jit/ir/core_model.hpp"
#include "jit/ir/hash_index.hpp"
#include "jit/ir/program.hpp"

namespace gfjit::jit {

// The narrowest vector that holds this many bytes, up to `widest`.
constexpr int vector_for(int bytes, int widest) {
  int width = lane_bytes;
  while (width < bytes && width < widest) width *= 2;
  return width;
}

// Instructions that are written once and copied to each place that needs them.
struct Pattern {
  Routine routine;              // its parameters come first, and it stores nothing
  std::vector<ByteMask> zeros;  // by value
};

// The low word of each of a vector's lanes, or the high one.
struct HalfLanes {
  Value vector = no_value;
  int half = 0;
};

class Builder {
 public:
  Builder(Program& program, const Target& target) : program_(program), target_(target) {}

  [[nodiscard]] const Target& target() const { return target_; }
  [[nodiscard]] Program& program() const { return program_; }

  Value emit(Op op, int width, std::initializer_list<Value> operands, std::uint64_t immediate = 0);
  // One that is shared with no other, since followers read what it leaves.
  Value lead(Op op, Value a, Value b);
  // A load is made again, which spares a register. Any other value stays as it is.
  Value reloaded(Value value);
  Value parameter(int width);
  template <std::size_t count>
  std::array<Value, count> integer_parameters() {
    std::array<Value, count> values{};
    for (Value& value : values) value = parameter(0);
    return values;
  }
  // One that is taken to have the argument's zeros, and to be as late.
  Value parameter_like(const Builder& caller, Value argument);
  Value constant(const Constant& constant);
  Value integer_constant(std::uint64_t word);
  template <class ByteAt>
  Value constant(int width, ByteAt byte_at) {
    Constant made{.width = width};
    for (int i = 0; i < width; ++i)
      made.bytes[static_cast<std::size_t>(i)] = static_cast<std::uint8_t>(byte_at(i));
    return constant(made);
  }
  Value in_every_word(std::uint64_t word, int width) {
    return constant(width, [&](int i) { return word >> 8 * (i % word_bytes); });
  }
  // From an address that is aligned for a lane, unless it is of one word.
  Value load(int bytes, Value base, std::size_t offset, Value index = no_value);
  Value load_unaligned(int bytes, Value base, std::size_t offset, Value index = no_value);
  Value load_to_every_word(int width, Value base, std::size_t offset);
  Value to_every_word(int width, Value word);
  // An integer of 1, 2, 4 or 8 bytes.
  Value load_digit(int bytes, Value base, std::size_t offset = 0);
  void store_digit(int bytes, Value base, std::size_t offset, Value value);
  // An index needs Target::has_long_addresses.
  void store(int bytes, Value base, std::size_t offset, Value value, Value index = no_value);
  void store_lane(Value base, std::size_t offset, Value value, int lane, Value index = no_value);
  struct Results {
    std::vector<Value> vectors;
    std::vector<Value> integers;
  };
  // The results of routine `callee`. `passes` is 1 unless that is a loop.
  Results call(std::size_t callee, std::vector<Value> arguments, int passes);
  // The results of a copy of the pattern. The arguments have its parameters' widths and zeros.
  std::vector<Value> include(const Pattern& pattern, std::span<const Value> arguments);

  // In each lane, one word of `a` and then one of `b`.
  Value select_words(int width, HalfLanes a, HalfLanes b);
  Value clmul(int width, HalfLanes a, HalfLanes b);
  // The value, with exactly this width.
  Value resized(Value value, int to) {
    return width(value) == to ? value : emit(Op::resize, to, {value});
  }
  Value shift_left(Value value, int bits);
  Value shift_right(Value value, int bits);
  Value mask(Value value, const Constant& mask);
  // The first `width` bytes of the sum, by a tree that is shallowest for the last values to come.
  // It overwrites `values`.
  Value sum(std::span<Value> values, int width);
  Value sum(Value a, Value b, int width);
  // Adds up the earliest values until at most `limit` remain, so that a long sum needs few
  // registers.
  void shorten_sum(std::vector<Value>& values, int width, std::size_t limit);

  [[nodiscard]] int width(Value value) const { return routine_.code[value].width; }
  [[nodiscard]] int ready(Value value) const { return facts_[value].ready; }
  [[nodiscard]] ByteMask zeros(Value value) const { return facts_[value].zeros; }
  [[nodiscard]] bool is_zero(Value value) const { return zeros(value) == ~ByteMask{0}; }
  // For bounds that the instruction alone does not show. They may fail for an unreduced input, so
  // no address may rest on them.
  void declare_zeros(Value value, ByteMask zeros) { facts_[value].zeros |= zeros; }

  // Labels the instructions that follow, in listings.
  void annotate(std::string note);
  // The results may be of both classes.
  Routine finish(std::string name, std::vector<Value> results, Routine::Kind kind);
  Pattern finish_pattern(std::vector<Value> results);

 private:
  struct Facts {
    int ready = 0;
    Value first_reader = no_value;  // of those whose newest operand it is
    ByteMask zeros = 0;
  };

  [[nodiscard]] std::size_t sum_arity() const { return target_.has_xor3() ? 3 : 2; }
  Value emit(const Instruction& instruction);
  Value append(const Instruction& instruction);
  Value start_call(Call call);
  Value with_words_swapped(Value lane);
  // Replaces the `count` earliest values by their sum, which goes last. Gives the shorter list.
  std::span<Value> add_earliest(std::span<Value> values, int width, std::size_t count);

  Program& program_;
  Target target_;
  Routine routine_;
  std::vector<Facts> facts_;
  HashIndex known_;  // the values that are no first reader
  UnitSchedule units_;
  double dispatched_ = 0;  // the cycle in which the next instruction enters the core
  int finished_ = 0;
  Note note_ = 0;
  std::array<std::uint64_t, 2> parameters_{};  // integers, vectors
};

}  // namespace gfjit::jit
