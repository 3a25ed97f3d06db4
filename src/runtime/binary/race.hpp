// Times the leading plans as real code. Only a whole kernel shows how its steps overlap, and
// whether it fits the instruction caches. A race has several heats. Each ranks a few rivals against
// the best plan so far.
#pragma once

#include <map>
#include <vector>

#include "profile/formula_timer.hpp"
#include "runtime/binary/plan_builder.hpp"

namespace gfjit::runtime {

class Race {
 public:
  using Clock = profile::FormulaTimer::Clock;

  // `winner` is the plan to beat. It is replaced after each heat, so it is the best so far even if
  // the timer runs out of time. After `due`, a race that is not thorough skips the heats between
  // close variants.
  Race(profile::FormulaTimer& timer, PlanBuilder& builder, Plan& winner, Clock::time_point due)
      : timer_(timer), builder_(builder), winner_(winner), due_(due) {}

  // The best few of these, which are by rising score.
  void try_leaders(std::vector<Plan> plans);
  // The winner's steps with other arithmetic, other maps of the same method, and other inlining.
  void try_relatives();
  // The winner with one step moved to another family of maps or, if `may_add_or_drop`, to or from
  // squarings.
  void try_swaps(bool may_add_or_drop);
  // The winner against the closest losers of all heats, since a heat may have met a busy core. It
  // waits for a quiet one until it is due.
  void hold_final();

 private:
  [[nodiscard]] bool is_thorough() const {
    return builder_.profile.effort == profile::Effort::thorough;
  }
  [[nodiscard]] bool is_late() const { return !is_thorough() && Clock::now() > due_; }
  void enter(std::vector<Plan>& rivals, const profile::Recipe& recipe);
  std::vector<Plan> relatives();
  bool heat(std::vector<Plan> rivals);

  profile::FormulaTimer& timer_;
  PlanBuilder& builder_;
  Plan& winner_;
  Clock::time_point due_;
  std::multimap<double, Plan> losers_;  // by their score over that of their heat's winner
};

}  // namespace gfjit::runtime
