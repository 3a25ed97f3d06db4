// Puts candidates in order, by one set of rules for every choice that an init times. An entrant is
// one candidate. Its rent is the time that its tables must save, at the price of memory.
#pragma once

#include <chrono>
#include <cstddef>
#include <exception>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "jit/module.hpp"
#include "profile/constraints.hpp"
#include "profile/stopwatch.hpp"

namespace gfjit::profile {

struct Entrant {
  // Compiles it into the module, if need be, and seals that. Nothing if it cannot run.
  std::function<std::optional<Stopwatch::Runner>(jit::Module&)> build;
  std::function<double()> estimate_ns = {};
  std::size_t table_bytes = 0;
  bool leaks = false;
  std::string name = {};  // for the log
};

struct Ranking {
  // By entrant. One that cannot run, or whose stack is past the limit, takes infinitely long.
  std::vector<double> ns;
  std::vector<double> scores;
  std::vector<std::size_t> order;  // the entrants, best first
  bool is_timed = false;
};

class OutOfTime : public std::exception {};

class Ranker {
 public:
  using Clock = std::chrono::steady_clock;

  // The degree and the cycle are as for a Stopwatch.
  Ranker(const Constraints& constraints, int degree, double cycle_ns = 0);

  // `care` says how long to measure. A score is a time plus the rent. Where times are measured, the
  // first entrant keeps its place unless another gains more than noise could, and one that leaks
  // must gain more than a user would miss. It goes by estimates at that effort, or once the
  // deadline has passed; if the entrants have none, it then throws OutOfTime.
  Ranking rank(std::span<const Entrant> entrants, const Care& care);
  [[nodiscard]] bool is_timing() const {
    return effort > Effort::estimate && Clock::now() < deadline;
  }

  Stopwatch stopwatch;
  Effort effort = Effort::measure;
  Clock::time_point deadline = Clock::time_point::max();
  // Told how far each ranking has come.
  std::function<void(std::size_t done, std::size_t total)> on_progress;
  std::function<void(const std::string&)> log;

 protected:
  // Until then, it keeps all that entrants have built.
  void drop_code();

 private:
  std::vector<double> time(std::span<const Entrant> entrants, const Care& care);

  Constraints constraints_;
  jit::Module code_;
};

}  // namespace gfjit::profile
