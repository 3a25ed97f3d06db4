#include "profile/formula_timer.hpp"

#include <algorithm>
#include <cstdint>
#include <new>

#include "jit/encoding/simulator.hpp"

namespace gfjit::profile {
namespace {

void fill_with_noise(std::span<std::byte> bytes) {
  auto* words = reinterpret_cast<std::uint64_t*>(bytes.data());
  for (std::uint64_t i = 0; i < bytes.size() / sizeof *words; ++i) {
    const std::uint64_t mixed = (i + 1) * 0x9e3779b97f4a7c15;
    words[i] = (mixed ^ mixed >> 29) * 0xbf58476d1ce4e5b9 ^ mixed >> 32;
  }
}

}  // namespace

jit::Program& FormulaTimer::lower(const Trial& trial) {
  // Each holds every step that it has lowered, and a long field's steps are large.
  const std::size_t most_kept = problem.field.words() <= 16 ? 8 : 1;
  const auto known = std::ranges::find_if(
      lowerings_, [&](const jit::Lowering& lowering) { return lowering.serves(trial.variant); });
  if (known != lowerings_.end()) {
    lowerings_.splice(lowerings_.begin(), lowerings_, known);
  } else {
    lowerings_.emplace_front(problem.field, problem.target, trial.variant);
    if (lowerings_.size() > most_kept) lowerings_.pop_back();
  }
  return lowerings_.front().lower(trial.formula, trial.variant);
}

void FormulaTimer::forget_kernels() {
  compiled_.clear();
  drop_code();
}

void FormulaTimer::reserve_tables(std::size_t bytes) {
  if (bytes <= scratch_.bytes().size()) return;
  // Room to spare saves mapping and filling them again and again.
  const std::size_t roomy = std::max(bytes + bytes / 2, std::size_t{256} << 10);
  for (const std::size_t size : {std::min(roomy, problem.allowance), bytes}) {
    forget_kernels();
    scratch_ = {};
    try {
      scratch_ = {size, problem.budget_bytes, problem.pages};
      return fill_with_noise(scratch_.bytes());
    } catch (const std::bad_alloc&) {
      continue;  // plans with smaller tables are still to be had
    }
  }
}

jit::Kernel& FormulaTimer::compile(jit::Module& code, const Trial& trial) {
  const auto by_module = [&]() -> jit::Kernel& {
    return code.add(jit::BinaryBackend(problem.field, problem.target, trial.variant), trial.formula,
                    scratch_.bytes());
  };
  if (!can_simulate()) return by_module();
  jit::Program& program = lower(trial);
  program.tables = scratch_.bytes().data();
  try {
    return code.add(program, problem.target);
  } catch (const jit::StackTooDeep&) {
    return by_module();  // which tries again with less in line
  }
}

std::optional<Stopwatch::Runner> FormulaTimer::build(jit::Module& code, const Trial& trial) {
  const field::Formula& formula = trial.formula;
  if (formula.table_bytes() > scratch_.bytes().size()) return std::nullopt;
  const auto known = std::ranges::find_if(compiled_, [&](const auto& earlier) {
    return earlier.first.variant == trial.variant && earlier.first.formula == formula;
  });
  jit::Kernel* kernel = known == compiled_.end() ? nullptr : known->second;
  if (kernel == nullptr) {
    kernel = &compile(code, trial);
    code.seal();
    compiled_.emplace_back(trial, kernel);
  }
  if (formula.operands() == 2) {
    return {{.work = [function = kernel->pointer<jit::BinaryFunction>(), x = pair_.data(),
                      words = pair_.size() / 2] { function(x, x, x + words); }}};
  }
  return {{kernel->pointer<jit::UnaryFunction>(),
           scratch_.bytes().first(formula.is_constant_time() ? 0 : formula.table_bytes())}};
}

double FormulaTimer::simulated_ns(const Trial& trial) {
  if (Clock::now() >= deadline) throw OutOfTime();
  return simulate(lower(trial), problem.target, core) * stopwatch.cycle_ns();
}

Ranking FormulaTimer::rank(std::span<const Trial> trials, const Care& care, bool keeps_code) {
  std::vector<Entrant> entrants;
  std::vector<std::size_t> sizes;
  for (const Trial& trial : trials) {
    sizes.push_back(trial.formula.table_bytes());
    Entrant& entrant = entrants.emplace_back();
    entrant.build = [&](jit::Module& code) { return build(code, trial); };
    if (trial.estimated_ns) entrant.estimate_ns = [ns = *trial.estimated_ns] { return ns; };
    if (!trial.estimated_ns && care.simulates())
      entrant.estimate_ns = [&] { return simulated_ns(trial); };
    entrant.table_bytes = sizes.back();
    entrant.leaks = !trial.formula.is_constant_time();
    entrant.name = trial.name;
  }
  std::ranges::sort(sizes, std::greater());
  if (care.simulates()) return rank(entrants, care);
  for (const std::size_t bytes : sizes) reserve_tables(bytes);
  Ranking ranking = rank(entrants, care);
  if (!keeps_code) forget_kernels();
  return ranking;
}

}  // namespace gfjit::profile
