// The measurements of Maitin-Shepard, "Optimal software-implemented Itoh-Tsujii inversion for
// GF(2^m)", for one field. As there, every map is a whole lookup table and costs simply add up.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "profile/constraints.hpp"
#include "search/plan.hpp"

namespace gfjit::bench {

// Times are cycles.
struct TimedChain {
  std::vector<search::Step> steps;
  std::size_t table_bytes = 0;
  double predicted = 0;
  double measured = 0;
};

struct Experiment {
  int degree = 0;
  // With 8-bit blocks.
  std::size_t table_bytes = 0;
  std::string huge_pages;                 // the kind that the kernel gave
  std::vector<double> lookup_huge_pages;  // by the number of tables
  std::vector<double> lookup_small_pages;
  std::vector<TimedChain> by_model;  // as search::models
  // With every block size.
  std::vector<TimedChain> optimal;   // the frontier of each
  std::vector<TimedChain> frontier;  // of all together
  std::vector<TimedChain> shortest;  // one shortest chain, with each number of tables
  double search_seconds = 0;         // for `optimal`
};

// Throws std::invalid_argument if the budget holds no table with 8-bit blocks.
Experiment run_experiment(const profile::Problem& problem);

}  // namespace gfjit::bench
