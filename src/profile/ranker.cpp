#include "profile/ranker.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace gfjit::profile {

Ranker::Ranker(const Constraints& constraints, int degree, double cycle_ns)
    : stopwatch(degree, cycle_ns), constraints_(constraints) {
  code_.hide_from_debugger();
}

void Ranker::drop_code() {
  code_ = {};
  code_.hide_from_debugger();
}

std::vector<double> Ranker::time(std::span<const Entrant> entrants, const Care& care) {
  std::size_t done = 0;
  const auto advance = [&] {
    if (!is_timing()) throw OutOfTime();
    if (on_progress) on_progress(++done, entrants.size() + care.rounds);
  };
  std::vector<Stopwatch::Runner> runners;
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < entrants.size(); ++i) {
    advance();
    try {
      if (std::optional<Stopwatch::Runner> runner = entrants[i].build(code_)) {
        runners.push_back(std::move(*runner));
        places.push_back(i);
      }
    } catch (const jit::StackTooDeep&) {
      continue;
    }
  }
  stopwatch.quiet_core.patience = std::min(stopwatch.quiet_core.patience, deadline - Clock::now());
  std::vector<double> times(entrants.size(), HUGE_VAL);
  for (auto place = places.begin(); const double ns : stopwatch.time(runners, care, advance))
    times[*place++] = ns;
  return times;
}

Ranking Ranker::rank(std::span<const Entrant> entrants, const Care& care) {
  constexpr double holders_advantage = 0.995;
  constexpr double leak_handicap = 1.02;
  Ranking ranking;
  if (entrants.empty()) return ranking;
  const bool has_estimates = static_cast<bool>(entrants.front().estimate_ns);
  try {
    if ((is_timing() && care.rounds > 0) || !has_estimates) {
      ranking.ns = time(entrants, care);
      ranking.is_timed = true;
    }
  } catch (const OutOfTime&) {
    if (!has_estimates) throw;
  }
  for (std::size_t i = 0; i < entrants.size(); ++i) {
    const Entrant& entrant = entrants[i];
    if (!ranking.is_timed) ranking.ns.push_back(entrant.estimate_ns());
    if (log && !entrant.name.empty())
      log(std::to_string(ranking.ns[i]) + " ns for " + entrant.name);
    ranking.scores.push_back((ranking.is_timed && entrant.leaks ? leak_handicap : 1) *
                                 ranking.ns[i] +
                             constraints_.rent(entrant.table_bytes));
  }
  if (ranking.is_timed) ranking.scores.front() *= holders_advantage;
  ranking.order.resize(entrants.size());
  std::iota(ranking.order.begin(), ranking.order.end(), 0);
  std::ranges::stable_sort(ranking.order, {}, [&](std::size_t i) { return ranking.scores[i]; });
  return ranking;
}

}  // namespace gfjit::profile
