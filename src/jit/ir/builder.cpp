#include "jit/ir/builder.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <utility>

namespace gfjit::jit {
namespace {

constexpr double dispatch_per_cycle = 5;
// How far ahead of the latest start an instruction can be, for the core's window is finite.
constexpr int window_cycles = 60;

// The bytes of each word that are still zero after every word moves by `bits`, up or down.
ByteMask zeros_after_shift(ByteMask zeros, int bits, bool up) {
  const auto moved = [&](int bytes) {
    const ByteMask staying = first_bytes(word_bytes - bytes) * 0x0101010101010101;
    return up ? (~zeros & staying) << bytes : ~zeros >> bytes & staying;
  };
  return ~(moved(bits / 8) | moved((bits + 7) / 8));
}

std::uint64_t hash_of(const Instruction& instruction) {
  const auto pair = [](Value low, Value high) { return std::uint64_t{high} << 32 | low; };
  const auto [a, b, c] = instruction.in;
  return mix_hash(mix_hash(mix_hash(0, instruction.immediate), pair(a, b)),
                  pair(c, static_cast<Value>(instruction.op)));
}

bool has_same_result(const Instruction& a, const Instruction& b) {
  return a.op == b.op && a.width == b.width && a.in == b.in && a.immediate == b.immediate;
}

}  // namespace

Value Builder::append(const Instruction& instruction) {
  int earliest = static_cast<int>(dispatched_);
  for_each_operand(routine_, instruction,
                   [&](Value operand) { earliest = std::max(earliest, ready(operand)); });
  const auto [unit, latency, work] = timing_of(instruction);
  const int start = units_.reserve(unit, earliest);
  if (latency > 0) {
    dispatched_ = std::max<double>(dispatched_ + 1 / dispatch_per_cycle, start - window_cycles);
  }
  finished_ = std::max(finished_, start + latency);
  routine_.stores |= is_store(instruction.op);
  routine_.code.push_back(instruction);
  routine_.code.back().note = note_;
  facts_.push_back({.ready = start + latency, .zeros = ~first_bytes(instruction.width)});
  return static_cast<Value>(facts_.size() - 1);
}

Value Builder::emit(Op op, int width, std::initializer_list<Value> operands,
                    std::uint64_t immediate) {
  Instruction instruction{
      .op = op, .width = static_cast<std::uint8_t>(width), .immediate = immediate};
  for (std::size_t i = 0; i < instruction.in.size(); ++i)
    instruction.in[i] = i < operands.size() ? operands.begin()[i] : no_value;
  return emit(instruction);
}

Value Builder::emit(const Instruction& instruction) {
  // Most instructions are the first to read their newest operand, and so need no search.
  const auto [a, b, c] = instruction.in;
  if (const Value newest = std::max({a + 1, b + 1, c + 1}) - 1; newest != no_value) {
    Value& first = facts_[newest].first_reader;
    if (first == no_value) {
      first = static_cast<Value>(facts_.size());
      return append(instruction);
    }
    if (has_same_result(routine_.code[first], instruction)) return first;
  }
  const Value value = known_.find_or_add(hash_of(instruction), facts_.size(), [&](Value known) {
    return has_same_result(routine_.code[known], instruction);
  });
  return value == facts_.size() ? append(instruction) : value;
}

Value Builder::lead(Op op, Value a, Value b) {
  return append({.op = op, .in = {a, b, no_value}, .immediate = 1 + facts_.size()});
}

Value Builder::reloaded(Value value) {
  const Instruction instruction = routine_.code[value];
  return instruction.op == Op::load ? append(instruction) : value;
}

Value Builder::integer_constant(std::uint64_t word) {
  Constant made{.width = word_bytes};
  std::memcpy(made.bytes.data(), &word, sizeof word);
  return emit(Op::constant, 0, {}, program_.constants.add(made));
}

Value Builder::parameter(int width) {
  return emit(Op::parameter, width, {}, parameters_[width == 0 ? 0 : 1]++);
}

Value Builder::constant(const Constant& constant) {
  const Value value = emit(Op::constant, constant.width, {}, program_.constants.add(constant));
  declare_zeros(value, bytes_where(constant.width,
                                   [&](int first) { return lane_at(constant.bytes, first) == 0; }));
  return value;
}

Value Builder::load(int bytes, Value base, std::size_t offset, Value index) {
  if (!target_.has_long_addresses()) {
    // As values of their own, the parts of an address are shared by the loads near it.
    constexpr std::size_t reach = 32 << 10;
    if (offset >= reach) base = emit(Op::advance, 0, {base}, offset - offset % reach);
    offset %= reach;
    if (index != no_value && offset != 0)
      base = emit(Op::word_add, 0, {base, std::exchange(index, no_value)});
  }
  return emit(Op::load, bytes, {base, index}, offset);
}

Value Builder::load_unaligned(int bytes, Value base, std::size_t offset, Value index) {
  const Value loaded = load(bytes, base, offset, index);
  return target_.needs_aligned_operands() ? emit(Op::resize, bytes, {loaded}) : loaded;
}

Value Builder::load_to_every_word(int width, Value base, std::size_t offset) {
  return to_every_word(width, load(word_bytes, base, offset));
}

Value Builder::load_digit(int bytes, Value base, std::size_t offset) {
  if (bytes == word_bytes) return load(0, base, offset);
  return emit(Op::load_digit, 0, {base}, static_cast<std::uint64_t>(bytes) << 32 | offset);
}

void Builder::store_digit(int bytes, Value base, std::size_t offset, Value value) {
  if (bytes == word_bytes) return store(0, base, offset, value);
  emit(Op::store_digit, 0, {base, no_value, value},
       static_cast<std::uint64_t>(bytes) << 32 | offset);
}

Value Builder::to_every_word(int width, Value word) {
  return target_.vector_bytes() == lane_bytes ? emit(Op::select_words, lane_bytes, {word, word})
                                              : emit(Op::broadcast_word, width, {word});
}

void Builder::store_lane(Value base, std::size_t offset, Value value, int lane, Value index) {
  if (lane == 0) return store(lane_bytes, base, offset, value, index);
  emit(Op::store_lane, width(value), {base, index, value},
       static_cast<std::uint64_t>(lane) << 32 | offset);
}

void Builder::store(int bytes, Value base, std::size_t offset, Value value, Value index) {
  emit(Op::store, bytes, {base, index, value}, offset);
}

Value Builder::start_call(Call call) {
  const double cycles = program_.routines[call.routine].estimated_cycles * call.passes;
  routine_.calls.push_back(std::move(call));
  const Value value = emit(Op::call, 0, {}, routine_.calls.size() - 1);
  facts_[value].ready += static_cast<int>(cycles);
  dispatched_ = std::max<double>(dispatched_, ready(value) - window_cycles);
  units_.skip_to(static_cast<int>(dispatched_));
  return value;
}

Builder::Results Builder::call(std::size_t callee, std::vector<Value> arguments, int passes) {
  const Routine& body = program_.routines[callee];
  routine_.stores |= body.stores;
  const Value call = start_call({callee, std::move(arguments), passes, body.stores});
  Results results{body.results, body.integer_results};
  for (std::vector<Value>* values : {&results.vectors, &results.integers}) {
    for (std::size_t position = 0; Value & value : *values)
      value = emit(Op::result, body.code[value].width, {call}, position++);
  }
  return results;
}

Value Builder::parameter_like(const Builder& caller, Value argument) {
  const Value value = parameter(caller.width(argument));
  facts_[value].ready = caller.ready(argument) - static_cast<int>(caller.dispatched_);
  facts_[value].zeros = caller.zeros(argument);
  return value;
}

std::vector<Value> Builder::include(const Pattern& pattern, std::span<const Value> arguments) {
  const Routine& body = pattern.routine;
  std::vector<Value> copies(body.code.size());
  std::ranges::copy(arguments, copies.begin());
  for (const Value value : body.order) {
    Instruction instruction = body.code[value];
    if (instruction.op == Op::call) {
      Call call = body.calls[instruction.immediate];
      for (Value& argument : call.arguments) argument = copies[argument];
      copies[value] = start_call(std::move(call));
    } else if (instruction.op != Op::parameter) {
      for (Value& operand : instruction.in)
        operand = operand == no_value ? no_value : copies[operand];
      copies[value] = emit(instruction);
    }
    declare_zeros(copies[value], pattern.zeros[value]);
  }
  std::vector<Value> results = body.results;
  for (Value& result : results) result = copies[result];
  return results;
}

Value Builder::select_words(int width, HalfLanes a, HalfLanes b) {
  if (a.vector == b.vector && a.half < b.half) return a.vector;
  const int in_every_lane = (a.half | b.half << 1) * 0x55 & ((1 << width / word_bytes) - 1);
  return emit(Op::select_words, width, {a.vector, b.vector},
              static_cast<std::uint64_t>(in_every_lane));
}

Value Builder::clmul(int width, HalfLanes a, HalfLanes b) {
  if (a.half != b.half && !target_.has_crossed_clmul()) {
    // The factor that is ready first has the time to change sides.
    HalfLanes& moved = ready(a.vector) < ready(b.vector) ? a : b;
    moved = {with_words_swapped(moved.vector), 1 - moved.half};
  }
  return emit(Op::clmul, width, {a.vector, b.vector},
              static_cast<std::uint64_t>(a.half | b.half << 4));
}

Value Builder::with_words_swapped(Value lane) {
  const Instruction maker = routine_.code[lane];
  if (maker.op != Op::constant) return emit(Op::select_words, lane_bytes, {lane, lane}, 0b01);
  const Constant given = program_.constants[maker.immediate];
  return constant(lane_bytes,
                  [&](int i) { return given.bytes[static_cast<std::size_t>(i ^ word_bytes)]; });
}

Value Builder::shift_left(Value value, int bits) {
  const Value result = emit(Op::shift_left, std::max(width(value), lane_bytes), {value},
                            static_cast<std::uint64_t>(bits));
  declare_zeros(result, zeros_after_shift(zeros(value), bits, true));
  return result;
}

Value Builder::shift_right(Value value, int bits) {
  const Value result = emit(Op::shift_right, std::max(width(value), lane_bytes), {value},
                            static_cast<std::uint64_t>(bits));
  declare_zeros(result, zeros_after_shift(zeros(value), bits, false));
  return result;
}

Value Builder::mask(Value value, const Constant& mask) {
  const Value bits = constant(mask);
  const Value result = emit(Op::bit_and, mask.width, {value, bits});
  declare_zeros(result, zeros(value) | zeros(bits));
  return result;
}

std::span<Value> Builder::add_earliest(std::span<Value> values, int width, std::size_t count) {
  const auto is_earlier = [&](Value a, Value b) {
    return ready(a) != ready(b) ? ready(a) < ready(b) : a < b;
  };
  const std::span chosen = values.first(count);
  for (Value& other : values.subspan(count)) {
    Value& latest = *std::ranges::max_element(chosen, is_earlier);
    if (is_earlier(other, latest)) std::swap(other, latest);
  }
  int widest = lane_bytes;
  ByteMask all_zero = ~ByteMask{0};
  for (const Value value : chosen) {
    widest = std::max(widest, this->width(value));
    all_zero &= zeros(value);
  }
  width = std::min(width, widest);
  // Operands go in one order, so that equal sums are found equal.
  const Value low = std::min(chosen[0], chosen[1]);
  const Value high = std::max(chosen[0], chosen[1]);
  const Value total = count == 2 ? emit(Op::bit_xor, width, {low, high})
                                 : emit(Op::xor3, width,
                                        {std::min(low, chosen[2]), std::clamp(chosen[2], low, high),
                                         std::max(high, chosen[2])});
  declare_zeros(total, all_zero);
  *std::copy(chosen.end(), values.end(), values.begin()) = total;
  return values.first(values.size() - count + 1);
}

void Builder::shorten_sum(std::vector<Value>& values, int width, std::size_t limit) {
  while (values.size() > limit && values.size() >= sum_arity())
    values.resize(add_earliest(values, width, sum_arity()).size());
}

Value Builder::sum(std::span<Value> values, int width) {
  const auto vanishes = [&](Value value) { return (~zeros(value) & first_bytes(width)) == 0; };
  values = {values.begin(), std::remove_if(values.begin(), values.end(), vanishes)};
  if (values.empty()) return constant({.width = lane_bytes});
  // Three-way steps leave an even count one short; the two-way step goes where it delays least.
  if (target_.has_xor3() && values.size() % 2 == 0) values = add_earliest(values, width, 2);
  while (values.size() > 1) values = add_earliest(values, width, sum_arity());
  return values[0];
}

Value Builder::sum(Value a, Value b, int width) {
  std::array values{a, b};
  return sum(values, width);
}

void Builder::annotate(std::string note) {
  note_ = 0;
  if (program_.notes.size() > std::numeric_limits<Note>::max()) return;
  note_ = static_cast<Note>(program_.notes.size());
  program_.notes.push_back(std::move(note));
}

Routine Builder::finish(std::string name, std::vector<Value> results, Routine::Kind kind) {
  routine_.name = std::move(name);
  const auto is_integer = [&](Value value) { return width(value) == 0; };
  std::ranges::copy_if(results, back_inserter(routine_.integer_results), is_integer);
  std::erase_if(results, is_integer);
  routine_.results = std::move(results);
  routine_.kind = kind;
  routine_.estimated_cycles = finished_;
  routine_.order = live_instructions(routine_);
  return std::move(routine_);
}

Pattern Builder::finish_pattern(std::vector<Value> results) {
  std::vector<ByteMask> zeros(facts_.size());
  std::ranges::transform(facts_, zeros.begin(), &Facts::zeros);
  return {finish({}, std::move(results), Routine::Kind::subroutine), std::move(zeros)};
}

}  // namespace gfjit::jit
