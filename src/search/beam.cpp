#include "search/beam.hpp"

#include <algorithm>

// Chains compete by top value and not by length. The bound cannot tell which values lead to the
// target exactly, so a beam by length would fill with near-doubling chains that miss it.

namespace gfjit::search {
namespace {

// The pairs of values in a chain grow as the square of its length. Only costs that make steps
// nearly free lead to longer chains than this.
constexpr std::size_t longest_in_full = 64;

// Keeps the `width` best, by rising bound. A rare false match of hashes only narrows the beam.
void offer(std::vector<Move>& rivals, const Move& move, std::size_t width) {
  if (rivals.size() == width && move.bound >= rivals.back().bound) return;
  const auto twin = std::find_if(rivals.begin(), rivals.end(), [&](const Move& rival) {
    return rival.node.state_hash == move.node.state_hash;
  });
  if (twin != rivals.end()) {
    if (twin->squarings <= move.squarings) return;
    rivals.erase(twin);
  } else if (rivals.size() == width) {
    rivals.pop_back();
  }
  rivals.reserve(width);
  rivals.insert(std::find_if(rivals.begin(), rivals.end(),
                             [&](const Move& rival) { return move.bound < rival.bound; }),
                move);
}

}  // namespace

std::vector<Step> beam_search(MoveGenerator& generator, std::size_t width, std::size_t max_work) {
  std::vector<Step> best;
  Tree tree;
  std::vector<std::vector<Move>> by_top(static_cast<std::size_t>(generator.target()) + 1);
  by_top[1].emplace_back();
  for (std::vector<Move>& rivals : by_top) {
    for (const Move& state : rivals) {
      if (state.bound >= generator.ceiling()) break;
      if (generator.work() >= max_work) return best;
      tree.push_back(state.node);
      for (const Move& move :
           generator.expand(tree, static_cast<NodeId>(tree.size() - 1), longest_in_full)) {
        if (move.node.sum != generator.target()) {
          offer(by_top[move.node.sum], move, width);
        } else if (move.bound < generator.ceiling()) {
          best = steps_of(tree, move.node);
          generator.set_cost_to_beat(move.bound);
        }
      }
    }
    rivals = std::vector<Move>();
  }
  return best;
}

}  // namespace gfjit::search
