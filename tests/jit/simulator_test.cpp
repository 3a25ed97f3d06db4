// The simulator against times that follow from a core's figures by hand.

#include <cmath>
#include <vector>

#include "jit/encoding/simulator.hpp"
#include "jit/ir/builder.hpp"

#include "support/catch.hpp"

namespace gfjit::test {
namespace {

using jit::Op;
using jit::Value;
using jit::Work;

constexpr jit::Target simulated_target{jit::Isa::avx512, true, true};
constexpr int simulated_passes = 1000;

// The cycles of one pass of a loop, in which each operation extends a chain of its own.
double cycles_of_pass(const std::vector<Op>& operations, const jit::Core& core, int rounds = 8) {
  jit::Program program;
  program.routines.emplace_back();
  jit::Builder loop(program, simulated_target);
  std::vector<Value> state{loop.parameter(0)};
  while (state.size() <= operations.size()) state.push_back(loop.parameter(jit::lane_bytes));
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t i = 1; i < state.size(); ++i)
      state[i] = loop.emit(operations[i - 1], jit::lane_bytes, {state[i], state[i]});
  }
  program.routines.push_back(loop.finish("loop", state, jit::Routine::Kind::loop));

  jit::Builder kernel(program, simulated_target);
  const Value out = kernel.parameter(0);
  std::vector arguments(state.size(), kernel.load(jit::lane_bytes, out, 0));
  arguments[0] = kernel.emit(Op::integer, 0, {}, simulated_passes);
  kernel.store(jit::lane_bytes, out, 0, kernel.call(1, arguments, simulated_passes).vectors[0]);
  program.routines[0] = kernel.finish("kernel", {}, jit::Routine::Kind::kernel);
  return simulate(program, simulated_target, core) / (simulated_passes * rounds);
}

bool is_near(double cycles, double expected) { return std::abs(cycles / expected - 1) < 0.03; }

TEST_CASE("a simulated chain takes its latencies, and independent work its rates") {
  jit::Core core = jit::typical_core;
  core[Work::clmul].latency[0] = 7;
  core[Work::clmul].interval[0] = 2;
  core.sustained_clmul_interval = 0;
  CHECK(is_near(cycles_of_pass({Op::clmul}, core), 7));
  CHECK(is_near(cycles_of_pass(std::vector(3, Op::clmul), core), 7));
  CHECK(is_near(cycles_of_pass(std::vector(12, Op::clmul), core), 24));
}

TEST_CASE("simulated work competes with shuffles only for the pipes that they share") {
  std::vector mixed(12, Op::shuffle_bytes);
  mixed.resize(24, Op::affine);
  jit::Core core = jit::typical_core;
  core.dispatch_interval = 0.125;
  core[Work::logic].interval[0] = 0.125;
  for (const double share : {0.0, 1.0}) {
    core[Work::affine].shuffle_share = share;
    CHECK(is_near(cycles_of_pass(mixed, core), 6 + 6 * share));
  }
}

TEST_CASE("the simulator sees a narrow front end, and the spills of too many values") {
  jit::Core core = jit::typical_core;
  core.dispatch_interval = 1;
  CHECK(is_near(cycles_of_pass(std::vector(20, Op::shuffle_bytes), core), 20));
  CHECK(cycles_of_pass(std::vector(50, Op::shuffle_bytes), core, 2) > 70);
}

}  // namespace
}  // namespace gfjit::test
