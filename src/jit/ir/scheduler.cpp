#include "jit/ir/scheduler.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "jit/ir/core_model.hpp"

namespace gfjit::jit {
namespace {

// How far an instruction may move ahead of the first one that is still waiting.
constexpr std::size_t window = 384;
// The same while registers are short, when the order as written is the one that is known to get by.
constexpr std::size_t short_window = 9;

constexpr std::size_t register_classes = 2;  // integers, vectors

// The instructions whose operands are all placed. Those that compete for the same things share a
// queue, so that a choice looks at little more than the head of each.
class ReadyQueues {
 public:
  struct Entry {
    std::uint64_t rank;  // the least goes first, and its low half is the value
    int earliest;
  };

  // A frugal instruction may go even while its class of registers is short.
  static std::size_t queue_for(Unit unit, std::size_t register_class, bool is_frugal) {
    return (is_frugal ? register_classes + register_class : register_class) * unit_kinds +
           static_cast<std::size_t>(unit);
  }

  void add(std::size_t index, Entry entry) {
    std::vector<Entry>& queue = queues_[index];
    queue.push_back(entry);
    auto place = queue.end() - 1;
    for (; place != queue.begin() && place[-1].rank < entry.rank; --place) *place = place[-1];
    *place = entry;
    occupied_ |= 1U << index;
  }

  void remove(std::size_t index, Entry entry) {
    std::vector<Entry>& queue = queues_[index];
    Entry carried = queue.back();
    queue.pop_back();
    for (auto place = queue.rbegin(); carried.rank != entry.rank; ++place)
      std::swap(carried, *place);
    if (queue.empty()) occupied_ &= ~(1U << index);
  }

  // The least in rank of those that could start soonest.
  [[nodiscard]] Value best(const UnitsInOrder& units, int now,
                           std::array<bool, register_classes> is_short) const {
    unsigned open = occupied_;
    for (std::size_t register_class = 0; register_class < register_classes; ++register_class) {
      if (is_short[register_class])
        open &= ~(((1U << unit_kinds) - 1) << queue_for(Unit::none, register_class, false));
    }
    int best_start = std::numeric_limits<int>::max();
    std::uint64_t best_rank = 0;
    for (; open != 0; open &= open - 1) {
      const auto index = static_cast<unsigned>(std::countr_zero(open));
      const int unit_free = units.first_free(static_cast<Unit>(index % unit_kinds), now);
      for (std::size_t i = queues_[index].size(); i-- > 0;) {
        const Entry& entry = queues_[index][i];
        // Which one wins cannot be predicted, so this is written to need no branch.
        const int start = std::max(entry.earliest, unit_free);
        const bool wins = start < best_start + (entry.rank < best_rank ? 1 : 0);
        best_start = wins ? start : best_start;
        best_rank = wins ? entry.rank : best_rank;
        if (entry.earliest <= unit_free) break;
      }
    }
    return static_cast<Value>(best_rank);
  }

 private:
  std::array<std::vector<Entry>, 2 * register_classes * unit_kinds> queues_;  // by falling rank
  unsigned occupied_ = 0;  // a bit for each queue
};

// List scheduling: of the instructions that could start soonest, the one with the longest path
// ahead of it goes next, unless registers are short.
class Scheduler {
 public:
  Scheduler(const Routine& routine, const Target& target)
      : routine_(routine),
        nodes_(routine.code.size()),
        register_limits_{target.integer_registers() - 2, target.vector_registers() - 4} {
    order_.reserve(routine.order.size());
    edges_.reserve(3 * routine.order.size());
    for (const Value value : routine.order) {
      if (is_store(maker(value).op)) nodes_[maker(value).in[2]].is_stored = true;
    }
    for (const Value value : routine.order) add_node(value);
    for (std::size_t i = routine.order.size(); i-- > 0;) {
      const Value value = routine.order[i];
      Node& node = nodes_[value];
      node.path += node.timing.latency;
      for_each_operand(routine_, maker(value), [&](Value operand) {
        nodes_[operand].path = std::max(nodes_[operand].path, node.path);
      });
      if (node.users_left == 1) note_last_user(node, edges_[node.last_use].user);
    }
  }

  std::vector<Value> run() {
    std::vector<Value> segment;
    segment.reserve(routine_.order.size());
    for (const Value value : routine_.order) {
      if (nodes_[value].floats) continue;
      const Op op = maker(value).op;
      if (op != Op::call && op != Op::result && !is_store(op) && op != Op::parameter) {
        segment.push_back(value);
        continue;
      }
      order_segment(segment);
      segment.clear();
      place(value);
    }
    order_segment(segment);
    for (const Value value : routine_.results) append(value);
    for (const Value value : routine_.integer_results) append(value);
    return std::move(order_);
  }

 private:
  static constexpr std::uint32_t no_edge = ~std::uint32_t{0};

  // `user` reads `source`, directly or through an operand that floats.
  struct Edge {
    Value source;
    Value user;
    std::uint32_t previous_use;  // of the same source
  };

  struct Node {
    int path = 0;
    int earliest = 0;
    int sources_left = 0;
    int users_left = 0;
    std::uint32_t first_source = 0;  // its edges as a user are consecutive
    std::uint32_t end_source = 0;
    std::uint32_t last_use = no_edge;
    Timing timing;
    std::uint8_t register_class = 0;
    // Constants and loads take no decision: each goes right before its first user.
    bool floats = false;
    bool is_stored = false;  // such a load may not float, or it would pass an earlier store
    bool reads_floating = false;
    bool is_frugal = false;   // it frees a register, or is inside the short window
    bool is_visible = false;  // inside the window
    bool is_ready = false;    // in a queue
    bool is_placed = false;
  };

  [[nodiscard]] const Instruction& maker(Value value) const { return routine_.code[value]; }

  void add_node(Value value) {
    const Instruction& instruction = maker(value);
    const Op op = instruction.op;
    Node& node = nodes_[value];
    node.timing = timing_of(instruction);
    node.register_class = instruction.is_vector() ? 1 : 0;
    node.floats = op == Op::constant || (op == Op::load && !node.is_stored) || op == Op::integer ||
                  op == Op::table;
    if (node.floats) return;
    const auto add_edge = [&](Value source) {
      edges_.push_back({source, value, nodes_[source].last_use});
      nodes_[source].last_use = static_cast<std::uint32_t>(edges_.size() - 1);
      ++nodes_[source].users_left;
      ++node.sources_left;
    };
    node.first_source = static_cast<std::uint32_t>(edges_.size());
    for_each_operand(routine_, instruction, [&](Value operand) {
      if (!nodes_[operand].floats) return add_edge(operand);
      node.reads_floating = true;
      for (const Value part : maker(operand).in) {
        if (part != no_value && !nodes_[part].floats) add_edge(part);
      }
    });
    node.end_source = static_cast<std::uint32_t>(edges_.size());
  }

  template <class Visit>
  void for_each_user(const Node& node, Visit visit) {
    for (std::uint32_t use = node.last_use; use != no_edge; use = edges_[use].previous_use)
      visit(edges_[use].user);
  }

  [[nodiscard]] std::size_t queue_of(Value value) const {
    const Node& node = nodes_[value];
    return ReadyQueues::queue_for(node.timing.unit, node.register_class, node.is_frugal);
  }

  [[nodiscard]] ReadyQueues::Entry entry_of(Value value) const {
    const Node& node = nodes_[value];
    return {std::uint64_t{~static_cast<std::uint32_t>(node.path)} << 32 | value, node.earliest};
  }

  void add_if_ready(Value value) {
    Node& node = nodes_[value];
    node.is_ready = node.sources_left == 0 && node.is_visible;
    if (node.is_ready) ready_.add(queue_of(value), entry_of(value));
  }

  void make_frugal(Value value) {
    Node& node = nodes_[value];
    if (node.is_frugal) return;
    if (node.is_ready) ready_.remove(queue_of(value), entry_of(value));
    node.is_frugal = true;
    if (node.is_ready) ready_.add(queue_of(value), entry_of(value));
  }

  void note_last_user(const Node& source, Value user) {
    if (nodes_[user].register_class == source.register_class) make_frugal(user);
  }

  void append(Value value) {
    if (nodes_[value].is_placed) return;
    for_each_operand(routine_, maker(value), [&](Value operand) {
      if (!nodes_[operand].is_placed) append(operand);
    });
    nodes_[value].is_placed = true;
    order_.push_back(value);
  }

  void place(Value value) {
    Node& node = nodes_[value];
    if (node.reads_floating) {
      append(value);
    } else {
      node.is_placed = true;
      order_.push_back(value);
    }
    now_ = units_.reserve(node.timing.unit, std::max(node.earliest, now_));
    if (maker(value).op == Op::call) held_ = {};
    ++held_[node.register_class];
    for (std::uint32_t edge = node.first_source; edge != node.end_source; ++edge) {
      Node& source = nodes_[edges_[edge].source];
      if (--source.users_left == 0) {
        held_[source.register_class] = std::max(held_[source.register_class] - 1, 0);
      } else if (source.users_left == 1) {
        for_each_user(source, [&](Value user) {
          if (!nodes_[user].is_placed) note_last_user(source, user);
        });
      }
    }
    for_each_user(node, [&](Value user) {
      Node& next = nodes_[user];
      next.earliest = std::max(next.earliest, now_ + node.timing.latency);
      if (--next.sources_left == 0) add_if_ready(user);
    });
  }

  // The first instruction that is waiting is both ready and frugal, so there is always a choice.
  void order_segment(std::span<const Value> segment) {
    for (std::size_t first = 0, short_end = 0, end = 0; first < segment.size();) {
      for (; short_end < std::min(first + short_window, segment.size()); ++short_end)
        make_frugal(segment[short_end]);
      for (; end < std::min(first + window, segment.size()); ++end) {
        nodes_[segment[end]].is_visible = true;
        add_if_ready(segment[end]);
      }
      const Value chosen = ready_.best(
          units_, now_, {held_[0] >= register_limits_[0], held_[1] >= register_limits_[1]});
      ready_.remove(queue_of(chosen), entry_of(chosen));
      nodes_[chosen].is_ready = false;
      place(chosen);
      while (first < segment.size() && nodes_[segment[first]].is_placed) ++first;
    }
  }

  const Routine& routine_;
  std::vector<Node> nodes_;
  std::vector<Edge> edges_;
  std::array<int, register_classes> register_limits_;
  std::array<int, register_classes> held_{};
  ReadyQueues ready_;
  std::vector<Value> order_;
  UnitsInOrder units_;
  int now_ = 0;
};

}  // namespace

void schedule(Routine& routine, const Target& target) {
  const auto follows = [](const Instruction& made) { return is_follower(made.op); };
  if (std::ranges::any_of(routine.code, follows)) return;
  routine.order = Scheduler(routine, target).run();
}

}  // namespace gfjit::jit
