#include "search/search.hpp"

#include <fstream>
#include <limits>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>
#include <vector>

#include "search/plan.hpp"
#include "support/catch.hpp"

using namespace gfjit::search;
using Catch::Matchers::WithinRel;

namespace {

constexpr Method squarings = Method::squarings;
constexpr Method table = Method::table;

void check_plan(const Plan& plan, int degree, const Costs& costs) {
  CHECK_NOTHROW(validate_chain(plan.steps, degree, costs.lookup.size()));
  CHECK(plan.cost == chain_cost(plan.steps, costs));
  CHECK(plan.cost >= cost_lower_bound(degree, costs));
}

template <typename Call>
void check_rejects(Call call, const std::string& cause) {
  std::string message = "accepted";
  try {
    call();
  } catch (const std::invalid_argument& error) {
    message = error.what();
  }
  CAPTURE(message, cause);
  CHECK(message.find(cause) != std::string::npos);
}

TEST_CASE(
    "steps that are nearly free make long chains, and work still grows only as their square") {
  const Costs costs{0, 1, {0}};
  const Plan small = best_plan(256, costs);
  const Plan large = best_plan(1024, costs);
  CHECK_NOTHROW(validate_chain(large.steps, 1024, 1));
  CHECK((large.cost == 1 && large.optimal));  // every step looks up the shift 1
  CHECK(large.work < 20 * small.work);
  CHECK(best_plan(4096, {0, 1, std::vector(4096, 0.0)}).cost == 1);
}

TEST_CASE("the cap on work ends the beam and the exact search with a valid plan") {
  const Costs costs{80, 25, {37, 38, 37, 39, 38, 40}};
  const std::size_t by_beam = quick_plan(2048, costs).work;
  for (const std::size_t cap : {std::size_t{0}, by_beam / 2, 2 * by_beam}) {
    const Plan plan = best_plan(2048, costs, {.max_work = cap});
    CHECK_NOTHROW(validate_chain(plan.steps, 2048, costs.lookup.size()));
    CHECK_FALSE(plan.optimal);
    CHECK(plan.work < cap + by_beam / 20);
  }
}

}  // namespace

TEST_CASE("optimal costs match an independent solver's") {
  std::ifstream file(GFJIT_TEST_DATA "/search-cases.json");
  if (!file) SKIP_TEST("search-cases.json is absent");
  const auto cases = nlohmann::json::parse(file);
  REQUIRE(!cases.empty());

  std::size_t quick_hits = 0;
  for (const auto& known : cases) {
    const auto degree = known.at("m").get<int>();
    const auto optimum = known.at("optimal_cost").get<double>();
    const Costs costs{known.at("mul").get<double>(), known.at("sqr").get<double>(),
                      known.at("lookup").get<std::vector<double>>()};
    INFO(known.dump());

    const Plan best = best_plan(degree, costs);
    check_plan(best, degree, costs);
    CHECK(best.optimal);
    CHECK(best.cost == optimum);

    const Plan quick = quick_plan(degree, costs);
    check_plan(quick, degree, costs);
    CHECK_FALSE(quick.optimal);
    CHECK(quick.cost <= 1.05 * optimum);
    quick_hits += quick.cost == optimum;

    // In these units, sums round. That must cost neither the optimum nor the pruning of ties.
    for (const double unit : {1 / 3.7, 1e-9}) {
      Costs scaled{costs.multiply * unit, costs.square * unit, costs.lookup};
      for (double& lookup : scaled.lookup) lookup *= unit;
      const Plan plan = best_plan(degree, scaled);
      CHECK_THAT(plan.cost, WithinRel(optimum * unit, 1e-12));
      CHECK(plan.states_expanded <= best.states_expanded * 3 / 2 + 100);
    }
  }
  CHECK(quick_hits >= cases.size() * 9 / 10);
}

TEST_CASE("with no tables, the plan is a shortest addition chain") {
  std::ifstream file(GFJIT_TEST_DATA "/A003313.txt");
  if (!file) SKIP_TEST("A003313.txt is absent");
  file.ignore(std::numeric_limits<std::streamsize>::max(), '\n');  // the credit line

  const Costs costs{45, 11, {}};
  for (int degree = 2; degree <= 600; ++degree) {
    int target = 0;
    std::size_t length = 0;
    file >> target >> length;
    REQUIRE(target == degree - 1);
    CAPTURE(degree);
    const Plan plan = best_plan(degree, costs);
    check_plan(plan, degree, costs);
    CHECK(plan.optimal);
    CHECK(plan.steps.size() == length);
  }
}

TEST_CASE("past the cap on states, the best plan so far is returned unproved") {
  const Costs costs{426, 66, {1298, 1310, 1323, 1336, 1349, 1362}};
  const Plan proved = best_plan(571, costs);
  const Plan quick = quick_plan(571, costs);
  REQUIRE(proved.optimal);
  for (const std::size_t max_states : {0U, 1U, 1000U}) {
    CAPTURE(max_states);
    const Plan capped = best_plan(571, costs, {max_states});
    check_plan(capped, 571, costs);
    CHECK_FALSE(capped.optimal);
    CHECK(capped.cost <= quick.cost);
    CHECK(capped.states_expanded <= quick.states_expanded + max_states + 1);
  }
  CHECK(best_plan(571, costs, {std::numeric_limits<std::size_t>::max()}).steps == proved.steps);
}

TEST_CASE("large degrees get a plan near the lower bound, and the same one each time") {
  const Costs costs{91.3, 27.9, {201.1, 203.4, 202.8, 206.5, 207.2, 211.9, 211.4, 215.3}};
  for (const int degree : {1024, 2048, 3001, 4096, max_degree}) {
    CAPTURE(degree);
    const Plan plan = best_plan(degree, costs, {20'000});
    check_plan(plan, degree, costs);
    CHECK(plan.cost < 1.25 * cost_lower_bound(degree, costs));
    CHECK(best_plan(degree, costs, {20'000}).steps == plan.steps);
  }
}

TEST_CASE("extreme costs are searched correctly") {
  constexpr double huge = std::numeric_limits<double>::max();
  const auto optimum = [](int degree, const Costs& costs) {
    const Plan plan = best_plan(degree, costs);
    check_plan(plan, degree, costs);
    CHECK(plan.optimal);
    return plan.cost;
  };
  CHECK(optimum(571, {0, 0, {0, 0}}) == 0);
  CHECK(optimum(571, {0, 1, {}}) == 570);  // every chain squares at least m - 1 times
  CHECK(optimum(100, {0, 1, {0}}) == 1);   // 98 lookups in the table for shift 1
  CHECK(optimum(129, {5, 2, {huge, huge}}) == 7 * 5 + 128 * 2);
  CHECK(optimum(9, {5, 2, std::vector<double>(1000, 1)}) == 3 * (5 + 1) + 2);
}

TEST_CASE("bad arguments to a search are rejected by name") {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  const auto rejects = [](int degree, const Costs& costs, const std::string& cause) {
    check_rejects([&] { cost_lower_bound(degree, costs); }, cause);
    check_rejects([&] { quick_plan(degree, costs); }, cause);
    check_rejects([&] { best_plan(degree, costs); }, cause);
  };
  for (const int degree : {std::numeric_limits<int>::min(), 0, 1, max_degree + 1}) {
    rejects(degree, {1, 1, {}}, "degree " + std::to_string(degree));
  }
  rejects(8, {-1, 1, {}}, "multiply cost is negative");
  rejects(8, {nan, 1, {}}, "multiply cost is not finite");
  rejects(8, {1, -1, {}}, "square cost is negative");
  rejects(8, {1, infinity, {}}, "square cost is not finite");
  rejects(8, {1, 1, {1, -1}}, "lookup cost is negative");
  rejects(8, {1, 1, {nan}}, "lookup cost is not finite");
  rejects(8, {1e308, 1, {}}, "too large");
}

TEST_CASE("a chain's lookups are priced by its number of tables") {
  const std::vector<Step> steps{{2, 1, squarings}, {4, 2, table}, {6, 4, table}, {8, 2, table}};
  const Costs costs{100, 7, {10, 20, 30}};
  CHECK(table_shifts(steps) == std::vector{2, 4});
  CHECK(step_cost({6, 4, squarings}, costs, 0) == 128);
  CHECK(step_cost({6, 4, table}, costs, 3) == 130);
  CHECK(chain_cost(steps, costs) == 107 + 3 * 120 + 7);
  CHECK(chain_cost({}, costs) == 7);
  check_rejects([&] { step_cost({6, 4, table}, costs, 0); }, "no tables");
  check_rejects([&] { chain_cost(steps, {100, 7, {10}}); }, "too many tables");
}

TEST_CASE("validate_chain names each fault") {
  const auto rejects = [](const std::vector<Step>& steps, int degree, const std::string& cause) {
    check_rejects([&] { validate_chain(steps, degree, 1); }, cause);
  };
  CHECK_NOTHROW(validate_chain({}, 2, 0));
  CHECK_NOTHROW(validate_chain({{2, 1, squarings}, {3, 2, table}, {5, 2, table}}, 6, 1));

  rejects({}, 1, "degree 1");
  rejects({}, 3, "ends at 1");
  rejects({{2, 1}, {4, 2}}, 4, "ends at 4");
  rejects({{2, 1}, {2, 1}}, 3, "step 2 of the chain: sum 2 does not rise");
  rejects({{2, 1}, {4, 2}, {3, 1}}, 4, "sum 3 does not rise");
  rejects({{2, 0}}, 3, "shift 0");
  rejects({{2, 2}}, 3, "shift 2");
  rejects({{2, std::numeric_limits<int>::min()}}, 3, "shift -");
  rejects({{2, 1}, {4, 3}}, 5, "shift 3");
  rejects({{2, 1}, {4, 1}}, 5, "addend 3");
  rejects({{2, 1, static_cast<Method>(2)}}, 3, "unknown method");
  rejects({{2, 1, table}, {4, 2, table}}, 5, "too many tables");
}
