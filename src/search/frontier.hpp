// The trade of memory for time: Maitin-Shepard, "Optimal software-implemented Itoh-Tsujii inversion
// for GF(2^m)", section 7.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "search/models.hpp"

namespace gfjit::search {

// Tables of one kind, such as those of one block size. A chain has tables of one family.
struct Family {
  Costs costs;
  std::size_t table_bytes = 0;  // of each
};

// A family, with a limit on its tables.
struct TableChoice {
  std::size_t family = 0;
  std::size_t bytes = 0;  // of that many tables
  Costs costs;
};

// Every family with every number of tables, by rising memory. The first has none.
std::vector<TableChoice> table_choices(std::span<const Family> families);

struct FrontierPoint {
  TableChoice choice;
  Plan plan;  // optimal, if no plan within as much memory is cheaper
};

// By rising memory and falling cost, from the chain with no tables. There is at least one family,
// and all have the same costs to multiply and square. `on_rung` is told how many are done, of all.
std::vector<FrontierPoint> frontier(
    int degree, std::span<const Family> families, Model model = Model::variable_cost,
    const Limits& limits = {}, const std::function<void(std::size_t, std::size_t)>& on_rung = {});

}  // namespace gfjit::search
