// What a caller can decide: a point of the frontier, a price, the effort, or the chain itself.
#include <cmath>
#include <limits>
#include <set>

#include "runtime/handle.hpp"
#include "support/inverts.hpp"
#include "support/thinning.hpp"

namespace gfjit::test {
namespace {

void check_order(const std::vector<gfjit_tradeoff>& points, std::uint64_t budget_bytes) {
  CHECK(points.front().table_bytes == 0);
  CHECK(points.back().budget_bytes <= budget_bytes);
  for (std::size_t i = 1; i < points.size(); ++i) {
    CHECK(points[i].table_bytes > points[i - 1].table_bytes);
    CHECK(points[i].predicted_ns < points[i - 1].predicted_ns);
  }
}

TEST_CASE("each point of a frontier compiles to what it says") {
  std::mt19937_64 rng(1);
  for (const char* name : {"2", "aes", "64", "127,126", "B-163"}) {
    for (gfjit_options options : on_every_target(estimating(128 << 10))) {
      if (is_thinned_out(rng, 8)) continue;
      options.constant_time = rng() % 2 == 0 ? 1 : 0;
      CAPTURE(name, options.max_isa, options.constant_time);
      const Frontier frontier(Field(name, options));
      const std::vector<gfjit_tradeoff> points = frontier.points();
      check_order(points, options.budget_bytes);
      for (std::size_t i = 0; i < points.size(); ++i) {
        const Field field = frontier.compile(i);
        check_inverts(field);
        const nlohmann::json plan = plan_of(field);
        CHECK(plan["table_bytes"] == points[i].table_bytes);
        CHECK(plan["mapped_bytes"] == points[i].budget_bytes);
        CHECK(std::abs(plan["predicted_ns"].get<double>() - points[i].predicted_ns) < 0.001);
        CHECK(points[i].measured_ns == 0);
        CHECK(field.is_constant_time() == (points[i].constant_time != 0));
        CHECK(points[i].constant_time >= options.constant_time);
      }
    }
  }
}

TEST_CASE("a measured frontier times every point, and reports its progress") {
  std::set<std::string> stages;
  const auto record = [](const char* stage, std::size_t done, std::size_t total, void* context) {
    static_cast<std::set<std::string>*>(context)->insert(done <= total ? stage : "past the end");
    return 0;
  };
  const Frontier frontier(Field("61", 64 << 10), record, &stages);
  CHECK(stages == std::set<std::string>{"profiling", "searching", "timing the points"});
  const std::vector<gfjit_tradeoff> points = frontier.points();
  check_order(points, 64 << 10);
  for (const gfjit_tradeoff& point : points) CHECK(point.measured_ns > 0);

  const Field chosen = frontier.compile(points.size() / 2);
  gfjit_options options = GFJIT_OPTIONS_INIT;
  options.budget_bytes = points[points.size() / 2].budget_bytes;
  options.require_profile = 1;
  CHECK(plan_of(Field::from_profile("61", chosen.save_profile(), options))["steps"] ==
        plan_of(chosen)["steps"]);
  CHECK(contains(refusal(GFJIT_ERROR_ARGUMENT, [&] { return frontier.compile(points.size()); }),
                 "no point"));
  CHECK(contains(refusal(GFJIT_ERROR_ARGUMENT, [&] { return frontier.compile(1, 0); }), "budget"));
  const auto cancel = [](const char*, std::size_t, std::size_t, void*) { return 1; };
  CHECK(contains(refusal(GFJIT_ERROR_CANCELLED, [&] { return Frontier(chosen, cancel); }),
                 "cancelled"));
}

TEST_CASE("the calls on frontiers accept or refuse null arguments") {
  gfjit_frontier* frontier = nullptr;
  gfjit_field* field = nullptr;
  CHECK(gfjit_frontier_init(&frontier, nullptr, nullptr, nullptr) == GFJIT_ERROR_ARGUMENT);
  CHECK(gfjit_init_from_frontier(&field, nullptr, 0, 0) == GFJIT_ERROR_ARGUMENT);
  CHECK(gfjit_frontier_size(nullptr) == 0);
  CHECK(gfjit_frontier_point(nullptr, 0) == nullptr);
  gfjit_frontier_free(nullptr);
}

// Only a few of the candidates are simulated, so an estimate may miss the best plan, and most
// easily among lookups.
TEST_CASE("a larger budget never gives a plan that is predicted to be much slower") {
  std::mt19937_64 rng(2);
  for (const char* name : {"24", "64", "127,63", "ghash", "B-163", "254"}) {
    for (gfjit_options options : on_every_target(estimating())) {
      if (is_thinned_out(rng, 10)) continue;
      options.constant_time = rng() % 3 == 0 ? 1 : 0;
      double last = HUGE_VAL;
      for (const unsigned kib : {0U, 4U, 8U, 12U, 16U, 24U, 32U, 64U, 128U, 512U, 4096U}) {
        options.budget_bytes = std::uint64_t{kib} << 10;
        CAPTURE(name, options.max_isa, options.disabled_features, options.constant_time, kib);
        const double predicted = plan_of(Field(name, options))["predicted_ns"];
        CHECK(predicted <= (options.constant_time != 0 ? 1.12 : 1.2) * last);
        last = std::min(last, predicted);
      }
    }
  }
}

TEST_CASE("in the smallest fields, two or three products beat division steps") {
  for (const char* name : {"3", "4"}) {
    for (const gfjit_options& options : on_every_target(estimating(0))) {
      CAPTURE(name, options.max_isa, options.disabled_features);
      if (options.max_isa != GFJIT_ISA_PORTABLE)
        CHECK(plan_of(Field(name, options))["algorithm"] != "division_steps");
    }
  }
}

TEST_CASE("in a long field, the costs of a chain's squarings add up to their simulated time") {
  std::vector<gfjit_step> steps;
  for (const std::uint32_t sum :
       {2U, 3U, 6U, 7U, 14U, 15U, 30U, 31U, 62U, 124U, 248U, 249U, 498U, 499U, 998U, 999U})
    steps.push_back({sum, 0, GFJIT_METHOD_SQUARINGS});
  for (const gfjit_options& options : on_every_target(estimating(0))) {
    CAPTURE(options.max_isa, options.disabled_features);
    const nlohmann::json plan = plan_of(Field::with_chain("1000", steps, options));
    double sum = 0;
    for (const nlohmann::json& step : plan["steps"]) sum += step["predicted_ns"].get<double>();
    CHECK(std::abs(sum / plan["predicted_ns"].get<double>() - 1) < 0.25);
  }
}

TEST_CASE("a price picks the point of the frontier that is cheapest with its rent") {
  gfjit_options options = estimating(1 << 20);
  const Frontier frontier(Field("B-163", options));
  std::set<std::uint64_t> sizes;
  for (const double price : {0.01, 1.0, 10.0, 100.0, 1e9}) {
    const auto total = [&](double ns, std::uint64_t bytes) {
      return ns + price * static_cast<double>(bytes) / 1024;
    };
    double least = HUGE_VAL;
    for (const gfjit_tradeoff& point : frontier.points())
      least = std::min(least, total(point.predicted_ns, point.table_bytes));
    options.price_ns_per_kib = price;
    const nlohmann::json plan = plan_of(Field("B-163", options));
    CAPTURE(price);

    CHECK(total(plan["predicted_ns"], plan["table_bytes"]) <= least + 0.01);
    sizes.insert(plan["table_bytes"].get<std::uint64_t>());
  }
  CHECK(sizes.size() >= 3);
  CHECK(sizes.contains(0));
  for (const double price : {-1.0, HUGE_VAL, std::numeric_limits<double>::quiet_NaN()}) {
    options.price_ns_per_kib = price;
    CHECK(contains(refusal(GFJIT_ERROR_ARGUMENT, [&] { return Field("aes", options); }), "price"));
  }
}

TEST_CASE("init climbs to the effort asked for, unless the time limit comes first") {
  gfjit_options options = GFJIT_OPTIONS_INIT;
  options.budget_bytes = 64 << 10;
  options.effort = GFJIT_EFFORT_THOROUGH;
  const Field thorough("48", options);
  CHECK(plan_of(thorough)["effort"] == "thorough");
  check_inverts(thorough);

  // No host measures a field this large within a millisecond.
  options.time_limit_ms = 1;
  const Field hurried("B-571", options);
  CHECK(plan_of(hurried)["effort"] == "estimate");
  CHECK(contains(hurried.dump(), "time limit"));
  check_inverts(hurried);

  // Its profile serves the same request, but none with more time.
  for (const std::uint32_t limit : {1U, 2U}) {
    options.time_limit_ms = limit;
    CHECK(Field::from_profile("B-571", hurried.save_profile(), options).profile_outcome() ==
          (limit == 1 ? GFJIT_PROFILE_USED : GFJIT_PROFILE_FOREIGN));
  }
}

TEST_CASE("a caller's chain is compiled as given") {
  const std::vector<gfjit_step> steps{
      {2, 0, GFJIT_METHOD_MAP},       {3, 2, GFJIT_METHOD_SQUARINGS}, {5, 0, GFJIT_METHOD_ANY},
      {6, 3, GFJIT_METHOD_MAP},       {12, 0, GFJIT_METHOD_ANY},      {18, 12, GFJIT_METHOD_MAP},
      {23, 0, GFJIT_METHOD_SQUARINGS}};
  std::vector<gfjit_options> all = on_every_target(estimating());
  all.push_back(GFJIT_OPTIONS_INIT);
  for (const gfjit_options& options : all) {
    const Field field = Field::with_chain("24", steps, options);
    check_inverts(field);
    const nlohmann::json plan = plan_of(field);
    CHECK(plan["optimal"] == false);
    REQUIRE(plan["steps"].size() == steps.size());
    for (std::size_t i = 0; const gfjit_step& step : steps) {
      const nlohmann::json& made = plan["steps"][i++];
      CHECK(made["sum"] == step.sum);
      if (step.shift != 0) CHECK(made["shift"] == step.shift);
      if (step.method != GFJIT_METHOD_ANY)
        CHECK((made["method"] == "squarings") == (step.method == GFJIT_METHOD_SQUARINGS));
    }
    CHECK(plan_of(Field::from_profile("24", field.save_profile(), options))["steps"] ==
          plan["steps"]);
  }
  check_inverts(Field::with_chain("2", {}, estimating()));
}

TEST_CASE("the longest chain compiles, with a table for each step") {
  std::vector<gfjit_step> steps;
  for (std::uint32_t sum = 2; steps.size() < GFJIT_MAX_STEPS; ++sum)
    steps.push_back({sum, sum - 1, GFJIT_METHOD_MAP});
  const Field field = Field::with_chain("130", steps, estimating(1 << 20));
  CHECK(plan_of(field)["tables"].size() == GFJIT_MAX_STEPS);
  check_inverts(field);
}

TEST_CASE("a chain that keeps too many values alive is refused on every target") {
  std::vector<gfjit_step> steps;
  for (std::uint32_t sum = 2; sum <= 40; ++sum) steps.push_back({sum, 0, 0});
  for (std::uint32_t shift = 39; shift > 0; --shift)
    steps.push_back({steps.back().sum + shift, shift, 0});
  for (const std::uint32_t sum : {1640U, 3280U, 4094U, 4095U}) steps.push_back({sum, 0, 0});
  for (const gfjit_options& options : on_every_target(estimating(0)))
    CHECK(contains(
        refusal(GFJIT_ERROR_ARGUMENT, [&] { return Field::with_chain("4096", steps, options); }),
        "alive"));
}

TEST_CASE("a chain's tables get the shortest values if only those fit the budget") {
  std::vector<gfjit_step> steps;
  for (const std::uint32_t sum : {2U, 3U, 5U, 7U, 14U, 15U, 29U, 58U, 116U, 232U})
    steps.push_back({sum, 0, sum > 29 ? GFJIT_METHOD_MAP : GFJIT_METHOD_ANY});
  for (const gfjit_options& options : on_every_target(estimating(4096)))
    check_inverts(Field::with_chain("B-233", steps, options));
}

TEST_CASE("a faulty chain is refused, and its fault is named") {
  const auto fault = [](const std::vector<gfjit_step>& steps) {
    return refusal(GFJIT_ERROR_ARGUMENT,
                   [&] { return Field::with_chain("7", steps, estimating(0)); });
  };
  CHECK(contains(fault({}), "6"));
  CHECK(contains(fault({{2, 0, 0}, {4, 0, 0}}), "6"));
  CHECK(contains(fault({{2, 0, 0}, {6, 0, 0}}), "step 2"));
  CHECK(contains(fault({{2, 0, 0}, {4, 0, 0}, {3, 0, 0}, {6, 0, 0}}), "step 3"));
  CHECK(contains(fault({{2, 0, 0}, {4, 0, 0}, {6, 3, 0}}), "step 3"));
  CHECK(contains(fault({{2, 0, 0}, {UINT32_MAX, 0, 0}}), "too high"));
  CHECK(contains(fault({{2, 0, 9}}), "method 9"));
  CHECK(contains(fault({{2, 0, 0}, {3, 0, 0}, {6, 0, GFJIT_METHOD_MAP}}), "budget"));
  CHECK(contains(fault(std::vector<gfjit_step>(GFJIT_MAX_STEPS + 1)), "limit"));
}

TEST_CASE("named operations give way to a chain's tables, and keep a point's constant time") {
  gfjit_options options = estimating(4096);
  options.max_isa = plainest_isa;
  options.operations = every_operation;
  const std::vector<gfjit_step> steps{{2, 0, 0},
                                      {3, 0, 0},
                                      {6, 0, 0},
                                      {7, 0, 0},
                                      {14, 0, 0},
                                      {28, 0, 0},
                                      {29, 0, 0},
                                      {58, 0, GFJIT_METHOD_MAP},
                                      {116, 0, GFJIT_METHOD_MAP},
                                      {232, 0, GFJIT_METHOD_MAP}};
  check_inverts(Field::with_chain("B-233", steps, options));

  const Field field = Frontier(Field("63", options)).compile(0, 1 << 20);
  CHECK(plan_of(field)["table_bytes"] > 0);
  CHECK(field.is_constant_time());
}

}  // namespace
}  // namespace gfjit::test
