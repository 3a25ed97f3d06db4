// The stages of an init, from the inside.
#include <array>
#include <set>
#include <stdexcept>

#include "field/arrays/formula_parser.hpp"
#include "field/names/modulus.hpp"
#include "profile/statistics.hpp"
#include "profile/workloads.hpp"
#include "runtime/arrays/formula_check.hpp"
#include "runtime/extend/user_formula.hpp"
#include "runtime/init/compiled_field.hpp"
#include "search/search.hpp"
#include "support/catch.hpp"
#include "support/kernels.hpp"
#include "support/planning.hpp"
#include "support/thinning.hpp"

namespace gfjit::test {
namespace {

TEST_CASE("the self-check refuses each kernel that is wrong") {
  using runtime::Arithmetic;
  const auto compiled =
      binary_field("31", by_estimate({jit::Isa::avx2}, 1 << 20, GFJIT_OPERATION_FROBENIUS));
  const auto is_refused = [&](auto spoil) {
    Arithmetic spoilt = compiled->arithmetic;
    spoil(spoilt);
    try {
      compiled->planner->check(spoilt);
    } catch (const std::logic_error&) {
      return true;
    }
    return false;
  };
  CHECK_FALSE(is_refused([](Arithmetic&) {}));
  for (const auto kernel :
       {&Arithmetic::invert, &Arithmetic::square_root, &Arithmetic::quadratic_root})
    CHECK(is_refused([&](Arithmetic& field) { field.*kernel = field.square; }));
  CHECK(is_refused([](Arithmetic& field) { field.square = field.invert; }));
  CHECK(is_refused([](Arithmetic& field) { field.add = field.multiply; }));
  CHECK(is_refused([](Arithmetic& field) { field.multiply = field.add; }));
  CHECK(is_refused([](Arithmetic& field) { field.trace_mask[0] ^= 4; }));
  CHECK(is_refused([](Arithmetic& field) { ++field.frobenius_ladder.at(0).count; }));
}

TEST_CASE("the self-check of a formula refuses a wrong or a missing row") {
  const jit::Isa isa = GENERATE(jit::Isa::portable, jit::Isa::sse, jit::highest_isa);
  const auto on = binary_field("31", by_estimate({isa, true}, 0));
  const auto read = [&](const char* text) {
    return field::parse_formula(text, on->arithmetic.shape, 2);
  };
  for (const char* text : {"in a, b; out y; y = a/b", "in a, b; sum s; s = a*b + a"}) {
    const auto right = runtime::UserFormula::compile(*on, read(text), 4);
    const auto wrong =
        runtime::UserFormula::compile(*on, read((text + std::string("^2")).c_str()), 4);
    const auto check = [&](const runtime::ArrayCall& call) {
      check_formula(read(text), right->compiled, call);
    };
    CHECK_NOTHROW(check(right->function));
    CHECK_THROWS_AS(check(wrong->function), std::logic_error);
    CHECK_THROWS_AS(check([&](void* const* outputs, const void* const* inputs, std::size_t count) {
                      right->function(outputs, inputs, count > 1 ? count - 1 : count);
                    }),
                    std::logic_error);
  }
}

TEST_CASE("a fitted line ignores a disturbed sample") {
  const profile::Line line = profile::fit_line(std::array{1.0, 2.0, 3.0, 5.0, 7.0},
                                               std::array{13.0, 16.0, 500.0, 25.0, 31.0});
  CHECK(line.intercept == 10);
  CHECK(line.slope == 3);
  CHECK(profile::median({9, 1, 4, 2}) == 3);
}

TEST_CASE("the profile prices only tables that the setting allows") {
  const field::BinaryField field(field::parse_modulus("B-163"));
  for (const jit::Target& target : host_targets()) {
    for (const bool constant_time : {false, true}) {
      const profile::Problem problem = problem_for(field, target, 64 << 10, constant_time);
      profile::FormulaTimer timer(problem);
      for (const profile::Profile& profile :
           {profile::measure_profile(timer),
            profile::estimate_profile(problem, jit::VariantSpace(field, target).first())}) {
        CHECK(profile.multiply > 0);
        CHECK(profile.square > 0);
        REQUIRE(!profile.maps.empty());
        for (const profile::MapCosts& map : profile.maps) {
          CHECK(map.by_table_count.size() * map.layout.bytes() <= problem.budget_bytes);
          CHECK(std::ranges::is_sorted(map.by_table_count));
          CHECK((map.layout.is_constant_time() || !constant_time));
        }
      }
    }
  }
}

void check_plan(const runtime::Plan& plan, const profile::Problem& problem, std::mt19937_64& rng) {
  INFO(problem.field.modulus().to_string()
       << " on " << describe(problem.target) << ": " << plan.recipe.variant.describe());
  const CompiledFormula kernel(plan.formula, problem.field, problem.target, plan.recipe.variant);
  for (const field::Polynomial& a : sample_elements(rng, problem.field.degree(), 8)) {
    REQUIRE(run(kernel.unary(), problem.field, a).to_hex() == problem.field.invert(a).to_hex());
  }
}

TEST_CASE("norm plans invert, with every method of map") {
  std::mt19937_64 rng(1);
  std::set<std::string> ops;
  for (const int degree :
       {2, 3, 4, 6, 8, 9, 16, 24, 32, 40, 54, 64, 72, 100, 128, 162, 254, 256, 768}) {
    for (const field::Polynomial& modulus :
         {field::low_weight_modulus(degree), random_dense_modulus(rng, degree)}) {
      const field::BinaryField field(modulus);
      for (const jit::Target& target : host_targets()) {
        if (degree != 128 && is_thinned_out(rng, 4)) continue;
        Planner planner({field, target, 16 << 20});
        std::set<field::MapMethod> methods;
        for (const profile::MapCosts& map : planner.profile.maps) {
          if (!methods.insert(map.shape.method).second) continue;
          const std::vector<runtime::Plan> plans = planner.norm_plans(map);
          REQUIRE(!plans.empty());
          for (const runtime::Plan& plan : plans) {
            check_plan(plan, planner.problem, rng);
            for (const runtime::PlanStep& step : plan.steps) ops.insert(step.op);
          }
        }
      }
    }
  }
  CHECK(ops.size() == (jit::choose_target().target.gfni ? 6 : 4));
}

TEST_CASE("overlapped chains are valid, cost no more, and invert") {
  std::mt19937_64 rng(2);
  int gains = 0;
  for (const int degree : {2, 3, 12, 64, 127, 163, 239, 283}) {
    const field::BinaryField field(field::low_weight_modulus(degree));
    Planner planner({field, jit::choose_target().target, 1 << 20});
    profile::Profile& profile = planner.profile;
    profile::MapCosts map = profile.maps.front();
    profile.multiply = 25;
    profile.square = 16;
    map.by_table_count.assign(7, 60);
    const search::Costs costs = profile.costs(map);
    const search::Plan serial = search::best_plan(degree, costs);
    for (const double exposed : {0.1, 0.4, 1.0}) {
      profile.overlap = {exposed, 20};
      const search::Plan plan =
          search::overlapped_plan(degree, costs, profile.overlap, serial.steps);
      CHECK_NOTHROW(search::validate_chain(plan.steps, degree, 7));
      const double serial_cost = search::overlapped_cost(serial.steps, costs, profile.overlap);
      CHECK(plan.cost <= serial_cost);
      if (exposed == 1) CHECK(plan.cost == serial.cost);
      gains += plan.cost < serial_cost ? 1 : 0;
      check_plan(chain_plan(planner.builder, plan.steps, map), planner.problem, rng);
    }
  }
  CHECK(gains >= 6);
}

}  // namespace
}  // namespace gfjit::test
