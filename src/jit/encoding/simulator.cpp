#include "jit/encoding/simulator.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include "jit/encoding/allocator.hpp"
#include "jit/encoding/encoder.hpp"
#include "jit/ir/pipeline.hpp"

namespace gfjit::jit {
namespace {

using Kind = Place::Kind;

// A longer loop is taken to go on at the pace of its last pass.
constexpr int most_passes = 3;
// Beyond a store and a load, for a load of what was just stored.
constexpr int forwarding_cycles = 2;
// Between two kernels, the caller returns, changes a word and calls again.
constexpr int callers_cycles = 6;
constexpr int instructions_of_call = 4;
// A longer kernel starts to fall out of the core's caches of instructions. At twice the length,
// each instruction waits so long the first time that it runs.
constexpr double cached_instructions = 1900;
constexpr double fetch_cycles = 0.33;

class Simulator {
 public:
  Simulator(const Program& program, const Target& target, const Core& core)
      : program_(program),
        target_(target),
        rules_(register_rules(program, target)),
        pipeline_(core) {}

  double run() {
    allocated_.resize(program_.routines.size());
    const double instructions = allocate(0);
    const double missed = std::clamp(instructions / cached_instructions - 1, 0.0, 1.0);
    fetch_delays_.assign(allocated_.size(), missed * fetch_cycles);
    Frame none;
    run(0, none);
    return now() + forwarding_cycles + callers_cycles;
  }

 private:
  using Frame = std::vector<int>;  // when each word of it can be loaded

  [[nodiscard]] double now() const { return pipeline_.retired() + skipped_; }

  // Gives the instructions that it adds, with those of the routines that it calls.
  double allocate(std::size_t index) {
    MachineRoutine& routine = allocated_[index];
    if (!routine.code.empty()) return 0;
    routine = allocate_registers(program_, program_.routines[index], target_, rules_);
    auto instructions = static_cast<double>(routine.code.size());
    for (const Call& call : program_.routines[index].calls) instructions += allocate(call.routine);
    return instructions;
  }

  int& in_register(Kind kind, int index) {
    return registers_[kind == Kind::vector ? 1 : 0][static_cast<std::size_t>(index)];
  }

  static int& in_frame(Place place, Frame& own, Frame& callers) {
    return (place.kind == Kind::frame ? own : callers)
        .at(static_cast<std::size_t>(place.offset / word_bytes));
  }

  // When the operand is ready.
  int read(Place place, int width, Frame& own, Frame& callers) {
    switch (place.kind) {
      case Kind::none:
        return 0;
      case Kind::vector:
      case Kind::integer:
        return in_register(place.kind, place.index);
      case Kind::constant:
        return width == 0 ? 0 : pipeline_.execute(Work::load, width, 0);
      case Kind::address: {
        const int index = place.second < 0 ? 0 : in_register(Kind::integer, place.second);
        return pipeline_.execute(Work::load, width,
                                 std::max(in_register(Kind::integer, place.index), index));
      }
      default:
        return pipeline_.execute(Work::load, width, in_frame(place, own, callers));
    }
  }

  void call(const Call& call, Frame& frame) {
    pipeline_.dispatch(instructions_of_call);
    for (int pass = 0; pass < std::min(call.passes, most_passes); ++pass) {
      const double before = now();
      run(call.routine, frame);
      if (pass + 1 == most_passes) skipped_ += (call.passes - most_passes) * (now() - before);
    }
  }

  void run(std::size_t index, Frame& callers) {
    const Routine& source = program_.routines[index];
    const MachineRoutine& routine = allocated_[index];
    Frame own(static_cast<std::size_t>(routine.frame_bytes / word_bytes));
    const double delay = std::exchange(fetch_delays_[index], 0);
    auto next_call = source.order.begin();
    for (const MachineInstruction& made : routine.code) {
      if (made.op == Op::call) {
        while (source.code[*next_call].op != Op::call) ++next_call;
        call(source.calls[source.code[*next_call++].immediate], own);
        continue;
      }
      const bool copies_first = rules_.by_op[static_cast<std::size_t>(made.op)].overwrites_first &&
                                made.in[0] != made.out && made.op != Op::word_add;
      pipeline_.dispatch(length_of(made.op) + (copies_first ? 1 : 0), delay);
      int ready = is_follower(made.op) ? flags_ : 0;
      for (const Place& operand : made.in)
        ready = std::max(ready, read(operand, made.width, own, callers));
      const Work work = made.out.is_register() ? work_of(made.op) : Work::store;
      if (work != Work::none)
        ready = pipeline_.execute(work, made.width, ready, length_of(made.op));
      pipeline_.retire(ready);
      if (is_word_arithmetic(made.op) && !is_follower(made.op)) flags_ = ready;
      if (made.out.is_register()) {
        in_register(made.out.kind, made.out.index) = ready;
      } else if (made.out.kind != Kind::address) {
        in_frame(made.out, own, callers) = ready + forwarding_cycles;
      }
    }
  }

  const Program& program_;
  Target target_;
  RegisterRules rules_;
  std::vector<MachineRoutine> allocated_;
  std::vector<double> fetch_delays_;  // for each routine, until it has run
  Pipeline pipeline_;
  std::array<std::array<int, 32>, 2> registers_{};  // when each is ready: integers, then vectors
  int flags_ = 0;
  double skipped_ = 0;  // the cycles of the passes that were not run
};

}  // namespace

double simulate(const Program& program, const Target& target, const Core& core) {
  return Simulator(program, target, core).run();
}

}  // namespace gfjit::jit
