// Profiles as each released version of the format has them. Never change or remove those files.
#include <nlohmann/json.hpp>

#include "field/names/modulus.hpp"
#include "profile/stored/saved.hpp"
#include "support/catch.hpp"
#include "support/folder.hpp"
#include "support/planning.hpp"
#include "support/processors.hpp"

namespace gfjit::test {
namespace {

jit::Target target_of(const nlohmann::json& key) {
  const auto* const target = std::ranges::find_if(all_targets, [&](const jit::Target& one) {
    return key["isa"] == jit::name_of(one.isa) && key["vpclmulqdq"] == one.wide_clmul &&
           key["gfni"] == one.gfni;
  });
  REQUIRE(target != all_targets.end());
  return *target;
}

TEST_CASE("every released profile opens whole, and its plan inverts") {
  std::mt19937_64 rng(1);
  const std::vector<Processor> usable = processors();
  int opened = 0;
  std::string not_run;
  for (const auto& entry : std::filesystem::directory_iterator(GFJIT_RELEASED_PROFILES)) {
    INFO(entry.path());
    const std::string text = contents_of(entry.path());
    const nlohmann::json document = nlohmann::json::parse(text);
    const nlohmann::json& stored = document["key"];
    const field::BinaryField field(field::parse_modulus(stored["modulus"].get<std::string>()));
    const profile::Problem problem =
        problem_for(field, target_of(stored), stored["budget_bytes"], stored["constant_time"]);
    profile::Key key{
        field.modulus(),
        problem,
        {{problem},
         stored["cpu"],
         stored["effort"] == "estimate" ? profile::Effort::estimate : profile::Effort::measure}};
    for (std::size_t i = 0; i < profile::operation_names.size(); ++i) {
      if (stored.value("operations", "").find(profile::operation_names[i]) != std::string::npos)
        key.operations.bits |= 1U << i;
    }
    key.is_quadratic = stored.value("quadratic", false);
    const profile::Saved saved = read_saved(text, key);
    // The latest version only adds members.
    for (const nlohmann::json& change :
         nlohmann::json::diff(document, nlohmann::json::parse(write_saved(saved, key)))) {
      INFO(change);
      CHECK(
          (change["op"] == "add" || change["path"] == "/version" || change["path"] == "/checksum"));
    }

    runtime::PlanBuilder builder(problem, saved.profile);
    const runtime::Plan plan = builder.build(saved.recipe);
    CHECK(builder.allows(plan));
    const auto processor = std::ranges::find(usable, problem.target, &Processor::target);
    if (processor == usable.end()) {
      not_run += " " + entry.path().filename().string();
    } else {
      ProcessorKernel invert(plan.formula, problem.field, *processor, saved.recipe.variant);
      for (const field::Polynomial& a : sample_elements(rng, field.degree(), 3))
        CHECK(invert(a).to_hex() == field.invert(a).to_hex());
    }
    if (saved.operations) {
      // The same decisions must still make kernels, within the budget.
      const auto planner = std::make_shared<runtime::BinaryPlanner>(
          "0x" + field.modulus().to_hex(), by_estimate({}, 0, 0, key.is_quadratic));
      static_cast<profile::Constraints&>(planner->request) = problem;
      planner->problem = problem;
      planner->decision = {.profile = saved.profile, .plan = plan, .operations = *saved.operations};
      CHECK(planner->kernels().size() > 6);
      if (processor != usable.end() && processor->is_native)
        CHECK_NOTHROW(runtime::CompiledField(planner, {problem.budget_bytes, problem.pages}));
    }
    ++opened;
  }
  CHECK(opened > 0);
  if (!not_run.empty()) SKIP_TEST("these open, but this host cannot run them:" << not_run);
}

}  // namespace
}  // namespace gfjit::test
