#include "search/a_star.hpp"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <limits>
#include <queue>

// Bytes for each state, at worst: 17 in the tree, 16 in the index and 24 in the queue as it grows.

namespace gfjit::search {
namespace {

// The stored chains, with the cheapest of each class in an open-addressed index.
class States {
 public:
  [[nodiscard]] const Tree& tree() const { return tree_; }

  // Stores the move as the tree's last node, unless an equivalent chain is as cheap.
  bool insert(const Move& move) {
    if (2 * tree_.size() > index_.size()) grow_index();
    std::size_t slot = first_slot(move.node);
    for (; index_[slot] != vacant; slot = next_slot(slot)) {
      Node& rival = tree_[index_[slot]];
      if (rival.state_hash != move.node.state_hash) continue;
      candidate_.load(tree_, move.node);
      stored_.load(tree_, rival);
      if (!candidate_.equivalent_to(stored_)) continue;
      if (stored_.squarings <= candidate_.squarings) return false;
      rival.superseded = true;
      break;
    }
    index_[slot] = static_cast<NodeId>(tree_.size());
    tree_.push_back(move.node);
    return true;
  }

 private:
  static constexpr NodeId vacant = 0;  // the empty chain is never indexed

  [[nodiscard]] std::size_t first_slot(const Node& node) const {
    return node.state_hash & (index_.size() - 1);
  }
  [[nodiscard]] std::size_t next_slot(std::size_t slot) const {
    return (slot + 1) & (index_.size() - 1);
  }

  void grow_index() {
    const std::size_t size = 2 * index_.size();
    index_ = std::vector<NodeId>();  // frees the old one first
    index_.resize(size, vacant);
    for (NodeId id = 1; id < tree_.size(); ++id) {
      if (tree_[id].superseded) continue;
      std::size_t slot = first_slot(tree_[id]);
      while (index_[slot] != vacant) slot = next_slot(slot);
      index_[slot] = id;
    }
  }

  Tree tree_{Node{}};
  std::vector<NodeId> index_ = std::vector<NodeId>(1024, vacant);
  Prefix candidate_;
  Prefix stored_;
};

}  // namespace

AStarResult a_star(MoveGenerator& generator, std::size_t max_states, std::size_t max_work) {
  if (generator.root_bound() >= generator.ceiling()) return {{}, true};
  max_states = std::min<std::size_t>(max_states, std::numeric_limits<NodeId>::max() / 4);

  // A queue entry is a bound, as a 31-bit fraction of the first ceiling, and then the complement of
  // a node's id, so that the newest of equals comes first. The rounding is monotonic: it may delay
  // the end of the search, and cannot hasten it.
  const auto rank = [unit = generator.ceiling()](double bound) {
    return static_cast<std::uint64_t>(bound / unit * 0x1p31);
  };
  std::priority_queue<std::uint64_t, std::vector<std::uint64_t>, std::greater<>> queue;
  const auto enqueue = [&](double bound, std::size_t id) {
    queue.push(rank(bound) << 32 | ~static_cast<NodeId>(id));
  };

  AStarResult result;
  States states;
  const Tree& tree = states.tree();
  enqueue(0, 0);
  while (!queue.empty() && queue.top() >> 32 <= rank(generator.ceiling())) {
    const NodeId id = ~static_cast<NodeId>(queue.top());
    queue.pop();
    if (tree[id].superseded) continue;
    if (generator.work() >= max_work) return result;
    for (const Move& move : generator.expand(tree, id)) {
      if (move.bound >= generator.ceiling()) continue;
      if (move.node.sum == generator.target()) {
        result.steps = steps_of(tree, move.node);
        generator.set_cost_to_beat(move.bound);
      } else if (tree.size() >= max_states) {
        return result;
      } else if (states.insert(move)) {
        enqueue(move.bound, tree.size() - 1);
      }
    }
  }
  result.complete = true;
  return result;
}

}  // namespace gfjit::search
