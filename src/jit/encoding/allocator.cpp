#include "jit/encoding/allocator.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <utility>
#include <vector>

#include "jit/encoding/passing.hpp"

namespace gfjit::jit {
namespace {

using Kind = Place::Kind;

// What the registers of one class hold.
class RegisterFile {
 public:
  explicit RegisterFile(int count)
      : count_(static_cast<std::size_t>(count)), free_((std::uint64_t{1} << count) - 1) {
    values_.fill(no_value);
  }

  [[nodiscard]] std::span<const Value> values() const { return {values_.data(), count_}; }
  [[nodiscard]] bool is_full() const { return free_ == 0; }
  [[nodiscard]] bool has_free(int count) const {
    std::uint64_t others = free_;
    while (--count > 0) others &= others - 1;
    return others != 0;
  }
  [[nodiscard]] int first_free() const { return std::countr_zero(free_); }

  void assign(int reg, Value value) {
    values_[static_cast<std::size_t>(reg)] = value;
    free_ &= ~(std::uint64_t{1} << reg);
  }
  void vacate(int reg) {
    values_[static_cast<std::size_t>(reg)] = no_value;
    free_ |= std::uint64_t{1} << reg;
  }

 private:
  std::size_t count_;
  std::uint64_t free_;  // a bit for each register
  std::array<Value, 32> values_{};
};

class Allocator {
 public:
  Allocator(const Program& program, const Routine& routine, const Target& target,
            const RegisterRules& rules)
      : program_(program),
        routine_(routine),
        target_(target),
        rules_(rules.by_op),
        own_(routine, target, Kind::caller),
        states_(routine.code.size()),
        vectors_(target.vector_registers()),
        integers_(rules.integer_registers) {}

  MachineRoutine run(std::span<const Value> order) {
    result_.code.reserve(order.size() + order.size() / 4);
    find_uses(order);
    reserve_frame(order);
    for (const Value value : order) {
      if (routine_.code[value].op == Op::parameter) receive_parameter(value);
    }
    for (const Value value : order) {
      allocate(value);
      ++position_;
    }
    return_results();
    result_.frame_bytes =
        (result_.frame_bytes + max_vector_bytes - 1) / max_vector_bytes * max_vector_bytes;
    return std::move(result_);
  }

 private:
  static constexpr int no_use = -1;

  // A position at which a value is read.
  struct Use {
    int position;
    int next;  // in uses_
  };

  struct State {
    Use use{no_use, no_use};  // the first that is still to come
    int last_position = no_use;
    std::int8_t reg = -1;
    std::uint8_t width = 0;  // its instruction's
    // A load that waits for its one user, which may then read memory itself.
    bool is_deferred = false;
    Place home;                 // where memory holds a copy
    Value replaces = no_value;  // the parameter whose place it takes in a loop's next pass

    [[nodiscard]] bool is_vector() const { return width != 0; }
  };

  [[nodiscard]] const Instruction& maker(Value value) const { return routine_.code[value]; }
  RegisterFile& file_of(Value value) { return states_[value].is_vector() ? vectors_ : integers_; }

  template <class Visit>
  [[gnu::always_inline]] void for_each_read(const Instruction& instruction, Visit visit) const {
    if (instruction.op == Op::result) return;
    for_each_operand(routine_, instruction, [&](Value operand) {
      visit(operand);
      if (states_[operand].is_deferred) for_each_operand(routine_, maker(operand), visit);
    });
  }

  // From the last use to the first.
  void add_use(Value value, std::size_t position) {
    State& state = states_[value];
    if (state.last_position == no_use) {
      state.use.position = state.last_position = static_cast<int>(position);
      return;
    }
    uses_.push_back(state.use);
    state.use = {static_cast<int>(position), static_cast<int>(uses_.size()) - 1};
  }

  void find_uses(std::span<const Value> order) {
    uses_.reserve(2 * order.size());
    std::vector<int> readers(states_.size(), 0);
    // What a call, an access or the return reads counts twice, so that it is never deferred.
    for (const Value value : order) {
      const Op op = maker(value).op;
      const int weight = op == Op::call || is_load(op) || is_store(op) ? 2 : 1;
      for_each_operand(routine_, maker(value), [&](Value operand) { readers[operand] += weight; });
    }
    for (const std::vector<Value>* results : {&routine_.results, &routine_.integer_results}) {
      for (const Value value : *results) {
        readers[value] += 2;
        add_use(value, order.size());
      }
    }
    for (const Value value : order) {
      states_[value].width = maker(value).width;
      states_[value].is_deferred = maker(value).op == Op::load && readers[value] == 1;
    }
    for (std::size_t position = order.size(); position-- > 0;) {
      if (states_[order[position]].is_deferred) continue;
      for_each_read(maker(order[position]), [&](Value operand) { add_use(operand, position); });
    }
  }

  [[nodiscard]] Passing passing_of(const Instruction& call) const {
    return {program_.routines[routine_.calls[call.immediate].routine], target_, Kind::frame};
  }

  void reserve_frame(std::span<const Value> order) {
    for (const Value value : order) {
      if (maker(value).op == Op::call)
        result_.frame_bytes = std::max(result_.frame_bytes, passing_of(maker(value)).bytes());
    }
  }

  // By width, so that narrow values do not take the stack of wide ones.
  std::vector<Place>& slots_for(const State& state) {
    return free_slots_[static_cast<std::size_t>(std::countr_zero(slot_bytes(state) / word_bytes))];
  }

  static unsigned slot_bytes(const State& state) {
    return state.is_vector() ? state.width : unsigned{word_bytes};
  }

  // The frame grows by the widest vector, which holds several narrower values.
  Place new_slot(const State& state) {
    std::vector<Place>& slots = slots_for(state);
    if (slots.empty()) {
      const int bytes = target_.vector_bytes();
      for (int at = 0; at < bytes; at += static_cast<int>(slot_bytes(state)))
        slots.push_back({.kind = Kind::frame, .offset = result_.frame_bytes + at});
      result_.frame_bytes += bytes;
    }
    const Place slot = slots.back();
    slots.pop_back();
    return slot;
  }

  void move_all(std::vector<Move> moves) {
    for (const Move& move : in_sequence(std::move(moves), target_))
      copy(move.to, move.from, move.width);
  }

  void copy(Place to, Place from, std::uint8_t width) {
    result_.code.push_back(
        {.op = Op::resize, .width = width, .note = note_, .out = to, .in = {from}});
  }

  [[nodiscard]] Place register_place(Value value) const {
    const State& state = states_[value];
    return {state.is_vector() ? Kind::vector : Kind::integer, state.reg};
  }

  [[nodiscard]] Place place_of(Value value) const {
    const State& state = states_[value];
    if (state.reg >= 0) return register_place(value);
    if (!state.is_deferred) return state.home;
    return address_of(maker(value));
  }

  [[nodiscard]] Place address_of(const Instruction& access) const {
    const bool has_index = !is_masked(access.op) && access.in[1] != no_value;
    return {Kind::address, states_[access.in[0]].reg,
            has_index ? states_[access.in[1]].reg : std::int8_t{-1},
            static_cast<std::int32_t>(access.immediate)};
  }

  void assign(Value value, int reg) {
    states_[value].reg = static_cast<std::int8_t>(reg);
    file_of(value).assign(reg, value);
  }

  void vacate(Value value) {
    std::int8_t& reg = states_[value].reg;
    if (reg >= 0) file_of(value).vacate(reg);
    reg = -1;
  }

  void save(Value value) {
    State& state = states_[value];
    if (state.home.kind != Kind::none) return;
    // Once that parameter is dead, the value can wait where the next pass wants it.
    const State* parameter = state.replaces == no_value ? nullptr : &states_[state.replaces];
    state.home = parameter != nullptr && parameter->last_position < position_ ? parameter->home
                                                                              : new_slot(state);
    copy(state.home, register_place(value), maker(value).width);
  }

  // Never takes a register from an operand of the current instruction.
  int free_register(const RegisterFile& file) {
    if (!file.is_full()) return file.first_free();
    Value chosen = no_value;
    int furthest = 0;
    for (const Value value : file.values()) {
      const State& state = states_[value];
      // A value that memory already holds is cheaper to give up.
      const int distance =
          (state.use.position - position_) * (state.home.kind == Kind::none ? 1 : 3);
      chosen = distance > furthest ? value : chosen;
      furthest = std::max(furthest, distance);
    }
    if (chosen == no_value) throw std::logic_error("an instruction needs too many registers");
    save(chosen);
    vacate(chosen);
    return file.first_free();
  }

  void bring_to_register(Value value) {
    if (states_[value].reg >= 0) return;
    const Place from = place_of(value);
    assign(value, free_register(file_of(value)));
    copy(register_place(value), from, maker(value).width);
  }

  [[nodiscard]] bool dies_here(Value value) const {
    return states_[value].last_position == position_;
  }

  void release_operands(const Instruction& instruction) {
    for_each_read(instruction, [&](Value operand) {
      State& state = states_[operand];
      if (state.use.next != no_use) {
        state.use = uses_[static_cast<std::size_t>(state.use.next)];
        return;
      }
      vacate(operand);
      if (state.home.kind == Kind::frame) slots_for(state).push_back(state.home);
    });
  }

  void receive_parameter(Value value) {
    const Place place = own_.argument(maker(value).is_vector(), maker(value).immediate);
    if (place.is_register()) {
      assign(value, place.index);
    } else {
      states_[value].home = place;
      if (routine_.kind == Routine::Kind::loop && maker(value).is_vector())
        states_[routine_.results.at(maker(value).immediate)].replaces = value;
    }
  }

  void allocate(Value value) {
    const Instruction& instruction = maker(value);
    if (instruction.op == Op::constant) {
      states_[value].home = {.kind = Kind::constant,
                             .offset = static_cast<std::int32_t>(instruction.immediate)};
      return;
    }
    if (instruction.op == Op::parameter || states_[value].is_deferred) return;
    note_ = instruction.note;
    if (instruction.op == Op::call) return call(instruction);
    if (instruction.op == Op::result) return receive_result(value);
    if (is_load(instruction.op) || is_store(instruction.op)) return access_memory(value);
    compute(value);
  }

  void access_memory(Value value) {
    const Instruction& instruction = maker(value);
    for_each_read(instruction, [&](Value operand) { bring_to_register(operand); });
    const Place address = address_of(instruction);
    const bool loads = is_load(instruction.op);
    if (loads) assign(value, free_register(file_of(value)));
    const Place to = loads ? register_place(value) : address;
    const Place from = loads ? address : register_place(instruction.in[2]);
    if (instruction.op == Op::load || instruction.op == Op::store) {
      copy(to, from, instruction.width);
    } else {
      const Place mask = is_masked(instruction.op) ? register_place(instruction.in[1]) : Place();
      result_.code.push_back({instruction.op,
                              instruction.width,
                              note_,
                              to,
                              {from, mask},
                              instruction.immediate >> 32});
    }
    release_operands(instruction);
  }

  [[nodiscard]] bool can_read_from_memory(Value value, int width) const {
    const State& state = states_[value];
    return state.reg < 0 && (!state.is_vector() || state.width >= width);
  }

  // Memory serves as well as a register, unless one is free and the value will be read again.
  [[nodiscard]] bool stays_in_memory(Value value, const OperandRules& rules, int width) const {
    const State& state = states_[value];
    if (rules.only_constants != nullptr) {
      return state.home.kind == Kind::constant &&
             rules.only_constants(program_.constants[maker(value).immediate].word());
    }
    if (rules.memory_bytes != 0) width = rules.memory_bytes;
    const bool has_room = state.is_vector()
                              ? vectors_.has_free(4)
                              : integers_.has_free(4) && state.home.kind != Kind::constant;
    return can_read_from_memory(value, width) && (dies_here(value) || !has_room);
  }

  // Puts an operand that is in memory, and one that can be overwritten, where they help.
  void commute(std::span<Value> operands, const OperandRules& rules, int width) const {
    const auto memory = std::ranges::find_if(
        operands, [&](Value operand) { return stays_in_memory(operand, rules, width); });
    if (memory != operands.end()) {
      std::iter_swap(memory, operands.begin() + rules.from_memory);
      operands = operands.first(operands.size() - 1);
    }
    const auto spare =
        std::ranges::find_if(operands, [&](Value operand) { return dies_here(operand); });
    if (spare != operands.end()) std::iter_swap(spare, operands.begin());
  }

  void compute(Value value) {
    const Instruction& instruction = maker(value);
    const OperandRules& rules = rules_[static_cast<std::size_t>(instruction.op)];
    std::array<Value, 3> in = instruction.in;
    // What a follower reads of its leader is in no register of ours.
    const std::span operands(
        in.begin(), std::ranges::find(in, no_value) - (is_follower(instruction.op) ? 1 : 0));
    if (rules.commutes) commute(operands, rules, instruction.width);

    for (const Value operand : operands) {
      if (!states_[operand].is_deferred) continue;
      for_each_operand(routine_, maker(operand), [&](Value part) { bring_to_register(part); });
    }
    for (int i = 0; const Value operand : operands) {
      // An operand that is about to be overwritten may as well be copied straight from memory.
      const bool stays =
          i == 0 && rules.overwrites_first
              ? can_read_from_memory(operand, instruction.width)
              : i == rules.from_memory && stays_in_memory(operand, rules, instruction.width);
      if (!stays) bring_to_register(operand);
      ++i;
    }

    // The result takes a dying operand's register where the instruction allows it.
    // A high word may take that of the low one.
    const bool is_first_alone = rules.overwrites_first || instruction.op == Op::high_word;
    const std::span reusable(in.begin(), is_first_alone ? 1 : operands.size());
    const auto dying = std::ranges::find_if(reusable, [&](Value operand) {
      return states_[operand].reg >= 0 && dies_here(operand) &&
             states_[operand].is_vector() == instruction.is_vector();
    });
    const int reg = dying != reusable.end() ? states_[*dying].reg : free_register(file_of(value));
    MachineInstruction& made = result_.code.emplace_back();
    made.op = instruction.op;
    made.width = instruction.width;
    made.note = note_;
    made.immediate = instruction.immediate;
    std::ranges::transform(operands, made.in.begin(),
                           [&](Value operand) { return place_of(operand); });
    release_operands(instruction);
    assign(value, reg);
    made.out = register_place(value);
  }

  void call(const Instruction& instruction) {
    const Call& call = routine_.calls[instruction.immediate];
    for (const RegisterFile* file : {&vectors_, &integers_}) {
      for (const Value held : file->values()) {
        if (held != no_value && !dies_here(held)) save(held);
      }
    }
    std::vector<Move> moves;
    const Passing& passing = last_call_.emplace(passing_of(instruction));
    std::array<std::size_t, 2> passed{};  // integers, vectors
    for (const Value argument : call.arguments) {
      const bool is_vector = maker(argument).is_vector();
      moves.push_back({passing.argument(is_vector, passed[is_vector ? 1 : 0]++), place_of(argument),
                       maker(argument).width});
    }
    move_all(std::move(moves));
    result_.code.push_back({.op = Op::call, .note = note_, .immediate = call.routine});
    release_operands(instruction);
    for (const RegisterFile* file : {&vectors_, &integers_}) {
      for (const Value held : file->values()) {
        if (held != no_value) vacate(held);
      }
    }
  }

  // A call's results follow it directly, those in registers first.
  void receive_result(Value value) {
    const Place place = last_call_.value().result(maker(value).is_vector(), maker(value).immediate);
    assign(value, place.is_register() ? place.index : free_register(file_of(value)));
    if (!place.is_register()) copy(register_place(value), place, maker(value).width);
  }

  void return_results() {
    std::vector<Move> moves;
    for (const std::vector<Value>* results : {&routine_.results, &routine_.integer_results}) {
      for (std::size_t position = 0; const Value value : *results) {
        const Instruction& made = maker(value);
        const Place to = own_.result(made.is_vector(), position++);
        moves.push_back({to, states_[value].home == to ? to : place_of(value), made.width});
      }
    }
    const auto is_overwritten = [&](const Move& move) {
      return move.from.kind == Kind::caller && move.from != move.to &&
             std::ranges::count(moves, move.from, &Move::to) > 0;
    };
    if (routine_.kind == Routine::Kind::loop && std::ranges::any_of(moves, is_overwritten))
      throw std::logic_error("a loop moves a value that is passed in memory to another place");
    move_all(std::move(moves));
  }

  const Program& program_;
  const Routine& routine_;
  Target target_;
  const RulesByOp& rules_;
  Passing own_;
  std::optional<Passing> last_call_;
  std::vector<State> states_;
  std::vector<Use> uses_;  // all but the first of each value
  RegisterFile vectors_;
  RegisterFile integers_;
  std::array<std::vector<Place>, 4> free_slots_;  // of 8, 16, 32 and 64 bytes
  MachineRoutine result_;
  int position_ = 0;
  Note note_ = 0;
};

}  // namespace

MachineRoutine allocate_registers(const Program& program, const Routine& routine,
                                  const Target& target, const RegisterRules& rules) {
  return Allocator(program, routine, target, rules).run(routine.order);
}

}  // namespace gfjit::jit
