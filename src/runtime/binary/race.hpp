// Ranks the leading plans by their code. Only a whole kernel shows how its steps overlap. A race
// has several heats, and each ranks a few rivals against the best plan so far. Below the effort
// `thorough`, heats are simulated, and only the final is timed.
#pragma once

#include <map>
#include <vector>

#include "profile/formula_timer.hpp"
#include "runtime/binary/plan_builder.hpp"

namespace gfjit::runtime {

class Race {
 public:
  // `winner` is the plan to beat. It is replaced after each heat, so it is the best so far even if
  // the timer runs out of time.
  Race(profile::FormulaTimer& timer, PlanBuilder& builder, Plan& winner)
      : timer_(timer), builder_(builder), winner_(winner) {}

  // The best few of these, which are by rising score.
  void try_leaders(std::vector<Plan> plans);
  // The winner's steps with other arithmetic, other maps of the same method, and other inlining.
  void try_relatives();
  // The winner with one step moved to another family of maps or, if `may_add_or_drop`, to or from
  // squarings.
  void try_swaps(bool may_add_or_drop);
  // The winner against the closest losers of all heats, by the clock.
  void hold_final();

 private:
  [[nodiscard]] bool is_thorough() const {
    return builder_.profile.effort == profile::Effort::thorough;
  }
  void enter(std::vector<Plan>& rivals, const profile::Recipe& recipe);
  std::vector<Plan> with_other_maps();
  std::vector<Plan> with_variants(const std::vector<jit::Variant>& variants);
  bool heat(std::vector<Plan> rivals);
  bool heat(std::vector<Plan> rivals, const profile::Care& care);

  profile::FormulaTimer& timer_;
  PlanBuilder& builder_;
  Plan& winner_;
  // By their simulated score or, after a timed heat, by their score over that of its winner.
  std::multimap<double, Plan> losers_;
  double winners_score_ = 1;  // in the same terms
};

}  // namespace gfjit::runtime
