#include "profile/formula_timer.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <new>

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

void FormulaTimer::reserve_tables(std::size_t bytes) {
  if (bytes <= scratch_.bytes().size()) return;
  // Room to spare saves mapping and filling them again and again.
  const std::size_t roomy = std::max(bytes + bytes / 2, std::size_t{256} << 10);
  for (const std::size_t size : {std::min(roomy, problem.table_capacity()), bytes}) {
    compiled_.clear();
    scratch_ = {};
    try {
      scratch_ = {size, problem.budget_bytes, problem.pages};
      return fill_with_noise(scratch_.bytes());
    } catch (const std::bad_alloc&) {
      continue;  // plans with smaller tables are still to be had
    }
  }
}

const jit::Kernel* FormulaTimer::compile(const Trial& trial) {
  if (trial.formula.table_bytes() > scratch_.bytes().size()) return nullptr;
  const auto known = std::ranges::find(compiled_, trial, &std::pair<Trial, jit::Kernel>::first);
  if (known != compiled_.end()) return &known->second;
  try {
    const auto code = std::make_shared<jit::CodeBundle>();
    code->hide_from_debugger();
    jit::Kernel kernel(trial.formula, problem.field, problem.target, trial.variant,
                       scratch_.bytes().data(), code);
    code->seal();
    return &compiled_.emplace_back(trial, std::move(kernel)).second;
  } catch (const jit::StackTooDeep&) {
    return nullptr;
  }
}

std::vector<double> FormulaTimer::price(std::span<const Trial> trials, const Care& care) {
  std::vector<double> prices = price_and_keep(trials, care);
  compiled_.clear();
  return prices;
}

std::vector<double> FormulaTimer::price_and_keep(std::span<const Trial> trials, const Care& care) {
  std::size_t done = 0;
  const auto advance = [&] {
    if (is_out_of_time()) throw OutOfTime();
    if (on_progress) on_progress(++done, trials.size() + care.rounds);
  };
  if (trials.empty()) return {};

  std::vector<std::size_t> sizes;
  for (const Trial& trial : trials) sizes.push_back(trial.formula.table_bytes());
  std::ranges::sort(sizes, std::greater());
  for (const std::size_t bytes : sizes) reserve_tables(bytes);

  std::vector<std::uint64_t> pair(2 * static_cast<std::size_t>(problem.field.words()));
  std::vector<Stopwatch::Runner> runners;
  std::vector<bool> can_run;
  for (const Trial& trial : trials) {
    advance();
    const jit::Kernel* const compiled = compile(trial);
    can_run.push_back(compiled != nullptr);
    if (compiled == nullptr) continue;
    if (trial.formula.operands() == 2) {
      runners.push_back({.work = [kernel = compiled->binary(), x = pair.data(),
                                  words = pair.size() / 2] { kernel(x, x, x + words); }});
      continue;
    }
    runners.push_back({compiled->unary(),
                       scratch_.bytes().first(
                           trial.formula.is_constant_time() ? 0 : trial.formula.table_bytes())});
  }
  stopwatch.quiet_core.patience = std::min(stopwatch.quiet_core.patience, deadline - Clock::now());
  const std::vector<double> times = stopwatch.time(runners, care, advance);
  std::vector<double> prices;
  prices.reserve(can_run.size());
  for (auto time = times.begin(); const bool has_run : can_run)
    prices.push_back(has_run ? *time++ : HUGE_VAL);
  return prices;
}

}  // namespace gfjit::profile
