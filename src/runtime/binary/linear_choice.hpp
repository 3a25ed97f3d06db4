// Chooses the tables of linear maps: by the model to share out a budget, and then by timing.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "profile/operations_recipe.hpp"
#include "profile/profile.hpp"

namespace gfjit::runtime {

// The ways to compute one map.
class LinearChoice {
 public:
  // A formula for timing, whose tables are all that the recipe takes.
  using Draw = std::function<field::Formula(const profile::LinearRecipe&)>;

  struct Forms {
    bool needs_no_table = true;
    bool has_matrix = false;
    int most_multi_squarings = 0;
  };

  // It holds only those that the constraints allow. The problem is not a mirror's.
  LinearChoice(const profile::Problem& problem, const jit::Variant& variant, const Forms& forms,
               Draw draw);

  [[nodiscard]] bool is_empty() const { return options_.empty(); }
  // Of the smallest tables, even if they do not fit.
  [[nodiscard]] std::size_t least_bytes() const { return least_bytes_; }

  // The quickest within `room` bytes, where there is one: by the model, or with a timer by timing
  // its leaders while there is time.
  [[nodiscard]] profile::LinearRecipe best_within(std::size_t room,
                                                  profile::FormulaTimer* timer) const;

  // The bytes for each, `room` in all. They go first where each saves the most.
  static std::vector<std::size_t> share_out(std::span<const LinearChoice> choices,
                                            std::size_t room);

 private:
  struct Option {
    profile::LinearRecipe recipe;
    std::size_t bytes;
    double score;  // its predicted time, with the rent of its tables
  };

  jit::Variant variant_;
  Draw draw_;
  std::vector<Option> options_;  // by rising score
  std::size_t least_bytes_ = SIZE_MAX;
};

}  // namespace gfjit::runtime
