#include "search/prefix.hpp"

#include <algorithm>
#include <span>

namespace gfjit::search {

std::vector<Step> steps_of(const Tree& tree, const Node& node) {
  std::vector<Step> steps;
  for (const Node* at = &node; at->sum != 1; at = &tree[at->parent]) steps.push_back(at->step());
  std::reverse(steps.begin(), steps.end());
  return steps;
}

void Prefix::load(const Tree& tree, const Node& node) {
  path_.clear();
  for (const Node* at = &node; at->sum != 1; at = &tree[at->parent]) path_.push_back(*at);

  values.assign(path_.size() + 1, Value{});
  outline = {.top = node.sum};
  squarings = 0;
  for (std::size_t length = 1; length < values.size(); ++length) {
    const Node& step = path_[path_.size() - length];
    // Addends are mostly recent, so a scan from the top is short. A long chain may reuse early
    // ones.
    const auto find = [&](int number) -> Value& {
      constexpr std::size_t longest_scan = 32;
      if (length > longest_scan)
        return *std::ranges::lower_bound(std::span(values).first(length), number, {},
                                         &Value::number);
      std::size_t index = length - 1;
      while (values[index].number != number) --index;
      return values[index];
    };
    values[length].number = step.sum;
    find(step.sum - step.shift).used = true;
    Value& shift = find(step.shift);
    shift.used = true;
    if (step.lookup) {
      ++outline.lookups;
      if (!shift.has_table) ++outline.tables;
      shift.has_table = true;
      outline.largest_table = std::max(outline.largest_table, shift.number);
    } else {
      squarings += shift.number;
    }
  }
}

bool Prefix::equivalent_to(const Prefix& other) const {
  return outline.lookups == other.outline.lookups &&
         std::equal(values.begin(), values.end(), other.values.begin(), other.values.end(),
                    [](const Value& a, const Value& b) {
                      return a.number == b.number && a.has_table == b.has_table;
                    });
}

}  // namespace gfjit::search
