// A search with no proof, whose time is bounded by its width and a cap on work.
#pragma once

#include <cstddef>
#include <vector>

#include "search/moves.hpp"
#include "search/plan.hpp"

namespace gfjit::search {

// Extends only the `width` most promising chains that end at each value. Returns the best chain
// found under the generator's ceiling, and lowers the ceiling to it; or returns no steps. It stops
// once the generator's work has reached `max_work`.
std::vector<Step> beam_search(MoveGenerator& generator, std::size_t width, std::size_t max_work);

}  // namespace gfjit::search
