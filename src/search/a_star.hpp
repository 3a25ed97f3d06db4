// The exact search: best first over classes of equivalent chains.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "search/moves.hpp"
#include "search/plan.hpp"

namespace gfjit::search {

struct AStarResult {
  std::vector<Step> steps;  // the best chain found under the ceiling; empty if none was
  bool complete = false;    // no chain under the ceiling was missed
};

// Lowers the generator's ceiling to each chain that it finds. It stops short once it has stored
// `max_states`, or the generator's work has reached `max_work`.
AStarResult a_star(MoveGenerator& generator, std::size_t max_states,
                   std::size_t max_work = SIZE_MAX);

}  // namespace gfjit::search
