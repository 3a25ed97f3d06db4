// The frontier, the paper's four models, and chains that a caller drafts.
#include "search/frontier.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "search/draft.hpp"
#include "support/catch.hpp"

namespace gfjit::search {
namespace {

// Whole numbers, so that equal costs compare equal. Lookups need not rise with their number.
Costs random_costs(std::mt19937_64& rng) {
  Costs costs{static_cast<double>(10 + rng() % 50), static_cast<double>(1 + rng() % 30), {}};
  costs.lookup.resize(1 + rng() % 4);
  for (double& lookup : costs.lookup) lookup = static_cast<double>(20 + rng() % 150);
  return costs;
}

int random_degree(std::mt19937_64& rng) { return 2 + static_cast<int>(rng() % 120); }

double least_cost_within(std::size_t budget, int degree, const std::vector<Family>& families) {
  double least = HUGE_VAL;
  for (const Family& family : families) {
    least = std::min(
        least, best_plan(degree, family.costs.with_at_most(budget / family.table_bytes)).cost);
  }
  return least;
}

TEST_CASE("a frontier of many choices has the work of a few searches, and still reaches the last") {
  // Each family is cheaper than the one before, so each that is searched gives a point.
  std::vector<Family> families;
  for (std::size_t i = 1; i <= 400; ++i)
    families.push_back({{50, 20, {400.0 / static_cast<double>(i)}}, i});
  const Limits limits{.max_work = 100'000};
  const std::vector<FrontierPoint> points = frontier(40, families, Model::variable_cost, limits);
  std::size_t work = 0;
  for (const FrontierPoint& point : points) work += point.plan.work;
  CHECK(work < 6 * limits.max_work);
  CHECK(points.size() < 300);
  CHECK(points.back().choice.bytes == 400);
  CHECK_FALSE(points.back().plan.optimal);
}

TEST_CASE("the frontier has the cheapest chain within every budget, and no other") {
  std::mt19937_64 rng(1);
  for (int round = 0; round < 30; ++round) {
    const int degree = random_degree(rng);
    std::vector<Family> families{{random_costs(rng), 2}, {}};
    families[1] = {families[0].costs, 5};
    families[1].costs.lookup = random_costs(rng).lookup;
    const std::vector<FrontierPoint> points = frontier(degree, families);
    CAPTURE(round, degree);

    auto next = points.begin();
    double least = HUGE_VAL;
    for (std::size_t budget = 0; budget <= 20; ++budget) {
      const double cost = least_cost_within(budget, degree, families);
      if (cost == least) continue;
      least = cost;
      REQUIRE(next != points.end());
      CHECK(next->choice.bytes == budget);
      CHECK(next->plan.optimal);
      CHECK(chain_cost(next->plan.steps, next->choice.costs) == cost);
      CHECK_NOTHROW(validate_chain(next->plan.steps, degree, next->choice.costs.lookup.size()));
      ++next;
    }
    CHECK(next == points.end());
  }
}

TEST_CASE("a frontier whose searches were cut short claims no proof") {
  const std::vector<Family> families{{{50, 20, {100, 110, 120, 130, 140}}, 1}};
  const auto points = frontier(571, families, Model::variable_cost, {.max_states = 0});
  CHECK(!points.back().plan.optimal);
  CHECK(std::ranges::is_sorted(points, std::greater(),
                               [](const FrontierPoint& point) { return point.plan.cost; }));
}

TEST_CASE("each model keeps to what it knows, and the full one is never beaten") {
  std::mt19937_64 rng(2);
  int gains_on_single_cost = 0;
  for (int round = 0; round < 40; ++round) {
    const int degree = random_degree(rng);
    const Costs costs = random_costs(rng);
    CAPTURE(round, degree);
    const double best = best_plan(degree, costs).cost;
    for (const Model model : models) {
      const Plan plan = plan_by_model(model, degree, costs);
      CHECK_NOTHROW(validate_chain(plan.steps, degree, costs.lookup.size()));
      CHECK(plan.cost == chain_cost(plan.steps, costs));
      CHECK(plan.cost >= best);
    }
    CHECK(plan_by_model(Model::variable_cost, degree, costs).cost == best);
    CHECK(table_shifts(plan_by_model(Model::table_free, degree, costs).steps).empty());
    CHECK(plan_by_model(Model::minimum_length, degree, costs).steps.size() ==
          best_plan(degree, {1, 0, {}}).steps.size());

    Costs flat = costs;
    std::ranges::fill(flat.lookup, costs.lookup.front());
    const Plan single = plan_by_model(Model::single_cost, degree, costs);
    CHECK(chain_cost(single.steps, flat) == best_plan(degree, flat).cost);
    gains_on_single_cost += single.cost > best ? 1 : 0;
  }
  CHECK(gains_on_single_cost > 0);
}

TEST_CASE("the minimum-length model looks up each shift that a lone table would speed up") {
  const Plan plan = plan_by_model(Model::minimum_length, 129, {50, 10, {75, 500, 500, 500, 500}});
  CHECK(table_shifts(plan.steps) == std::vector{8, 16, 32, 64});
}

TEST_CASE("a draft of the optimal chain is completed to the optimal cost") {
  std::mt19937_64 rng(3);
  for (int round = 0; round < 60; ++round) {
    const int degree = random_degree(rng);
    const Costs costs = random_costs(rng);
    const Plan best = best_plan(degree, costs);
    std::vector<DraftStep> draft;
    for (const Step& step : best.steps) {
      draft.push_back({step.sum, step.shift});
      if (rng() % 3 == 0) draft.back().method = step.method;
    }
    CAPTURE(round, degree);
    CHECK(chain_cost(complete_draft(draft, degree, costs).value(), costs) == best.cost);
  }
}

TEST_CASE("a draft's own choices stand") {
  const std::vector<DraftStep> draft{
      {2, 0, Method::table}, {3, 2}, {6}, {12, 0, Method::squarings}};
  CHECK(complete_draft(draft, 13, {10, 10, {25}}).value() ==
        std::vector<Step>{{2, 1, Method::table}, {3, 2}, {6, 3}, {12, 6}});
  CHECK(outline_of(resolve_draft(draft, 13)) == " 2* 3/2 6 12");
  CHECK(!complete_draft(draft, 13, {10, 10, {}}).has_value());
}

}  // namespace
}  // namespace gfjit::search
