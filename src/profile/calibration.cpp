#include "profile/calibration.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "jit/ir/builder.hpp"

namespace gfjit::profile {
namespace {

using jit::Op;
using jit::Value;
using jit::Work;

// Enough to hide any latency, and few enough for sixteen registers.
constexpr int many_chains = 12;
constexpr int passes = 32;
constexpr int pause_length = 24;
// Noise only adds time, and these loops have no luck of their own.
constexpr Care least_of_few{5, 1000, false, 0};

// A loop of chains of one kind of work, and beside them chains of shuffles.
struct Probe {
  Work work;
  int width;
  int chains;
  int shuffle_chains = 0;
  bool pauses = false;  // each round waits for the last, and then for a chain of logic

  [[nodiscard]] int rounds() const { return chains == 1 ? 16 : pauses ? 1 : 4; }
};

Value link(jit::Builder& code, Work work, int width, Value chain, Value other) {
  switch (work) {
    case Work::shift:
      return code.emit(Op::shift_left, width, {chain}, 1);
    case Work::blend:
      return code.emit(Op::select_words, width, {chain, other}, 1);
    case Work::shuffle:
      return code.emit(Op::shuffle_bytes, width, {chain, other});
    case Work::permute:
      return code.target().has_full_permutes() ? code.emit(Op::permute_bytes, width, {other, chain})
                                               : code.emit(Op::swap_lanes, width, {chain});
    case Work::affine:
      return code.emit(Op::affine, width, {chain, other});
    case Work::clmul:
      return code.emit(Op::clmul, width, {chain, other});
    default:
      return code.emit(Op::bit_xor, width, {chain, other});
  }
}

void add_kernel(jit::Program& program, const jit::Target& target, const Probe& probe) {
  jit::Builder loop(program, target);
  std::vector<Value> state{loop.parameter(0)};
  for (int i = 0; i <= probe.chains + probe.shuffle_chains; ++i)
    state.push_back(loop.parameter(probe.width));
  for (int round = 0; round < probe.rounds(); ++round) {
    for (std::size_t i = 2; i < state.size(); ++i) {
      const Work work = std::cmp_less(i - 2, probe.chains) ? probe.work : Work::shuffle;
      state[i] = link(loop, work, probe.width, state[i], state[1]);
    }
    for (int i = 0; probe.pauses && i < pause_length; ++i)
      state[1] = link(loop, Work::logic, probe.width, state[1], state.back());
  }
  program.routines.push_back(loop.finish("probe", state, jit::Routine::Kind::loop));

  // It stores the first word of a zero, so that the loop is needed. No call waits for another, but
  // each is too long to overlap the next by much.
  jit::Builder kernel(program, target);
  const Value out = kernel.parameter(0);
  std::vector arguments(state.size(),
                        kernel.resized(kernel.load(jit::word_bytes, out, 0), probe.width));
  arguments[0] = kernel.emit(Op::integer, 0, {}, passes);
  kernel.store(jit::word_bytes, out, 0,
               kernel.call(program.routines.size() - 1, arguments, passes).vectors[1]);
  program.routines.push_back(kernel.finish("calibration", {}, jit::Routine::Kind::kernel));
}

// A core starts a whole number in each cycle, or one in a whole number of cycles. Rounding down to
// that removes much of what another thread on the core adds.
double whole_interval(double cycles) {
  constexpr double tolerance = 1.1;
  cycles *= tolerance;
  return cycles >= 1 ? std::floor(cycles) : 1 / std::ceil(1 / cycles);
}

bool is_offered(Work work, int width, const jit::Target& target) {
  if (width > (work == Work::clmul ? target.clmul_bytes() : target.vector_bytes())) return false;
  if (work == Work::permute) return target.has_full_permutes() || width > jit::lane_bytes;
  return work != Work::affine || target.gfni;
}

// For each kind of work, by rising width: its latency and its rate. Then the rate of a burst of
// carry-less products, and last the effect of each kind on shuffles.
std::vector<Probe> list_probes(const jit::Target& target) {
  std::vector<Probe> probes;
  for (std::size_t kind = 0; is_vector_work(static_cast<Work>(kind)); ++kind) {
    const auto work = static_cast<Work>(kind);
    for (int width = jit::lane_bytes; width <= jit::max_vector_bytes; width *= 2) {
      if (!is_offered(work, width, target)) continue;
      probes.push_back({work, width, 1});
      probes.push_back({work, width, many_chains});
    }
  }
  probes.push_back(
      {.work = Work::clmul, .width = target.clmul_bytes(), .chains = many_chains, .pauses = true});
  for (const Work work : {Work::shift, Work::blend, Work::permute, Work::affine, Work::clmul}) {
    const int width = work == Work::clmul ? target.clmul_bytes() : target.vector_bytes();
    const int chains = work == Work::clmul ? 2 : many_chains / 2;
    if (is_offered(work, width, target))
      probes.push_back({work, width, chains, many_chains - chains + 2});
  }
  return probes;
}

}  // namespace

jit::Core calibrate_core(Ranker& ranker, const jit::Target& target) {
  const std::vector<Probe> probes = list_probes(target);
  std::vector<Entrant> entrants(probes.size());
  std::size_t first = 0;
  for (std::size_t i = 0; i < probes.size(); ++i) {
    entrants[i].build = [&, i](jit::Module& code) {
      if (i == 0) {
        first = code.kernels().size();
        jit::Program program;
        for (const Probe& probe : probes) add_kernel(program, target, probe);
        code.add(program, target);
        code.seal();
      }
      return Stopwatch::Runner{code.kernels()[first + i].as<jit::UnaryFunction>()};
    };
  }
  const std::vector<double> times = ranker.rank(entrants, least_of_few).ns;

  jit::Core core = jit::typical_core;
  constexpr double call_cycles = 18;
  for (auto ns = times.begin(); const Probe& probe : probes) {
    const double round =
        (*ns++ / ranker.stopwatch.cycle_ns() - call_cycles) / (passes * probe.rounds());
    const std::size_t width = jit::width_kind(probe.width);
    jit::Core::Cost& cost = core[probe.work];
    // The bounds keep the simulator quick under an emulator, whose times mean nothing.
    if (probe.pauses) {
      const double burst =
          round - cost.latency[width] - pause_length * core[Work::logic].latency[width];
      const double interval = whole_interval(std::clamp(burst / (probe.chains - 1), 0.5, 8.0));
      core.sustained_clmul_interval = interval < cost.interval[width] ? cost.interval[width] : 0;
      for (double& of_width : cost.interval) of_width = std::min(of_width, interval);
    } else if (probe.shuffle_chains > 0) {
      const double added = round - probe.shuffle_chains * core[Work::shuffle].interval[width];
      cost.shuffle_share = std::clamp(added / (probe.chains * cost.interval[width]), 0.0, 1.0);
    } else if (probe.chains == 1) {
      cost.latency[width] = static_cast<int>(std::lround(std::clamp(round, 1.0, 16.0)));
    } else {
      cost.interval[width] = whole_interval(std::clamp(round / probe.chains, 0.125, 8.0));
    }
  }
  return core;
}

}  // namespace gfjit::profile
