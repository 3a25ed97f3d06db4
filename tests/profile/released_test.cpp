// Profiles as each released version of the format has them. Never change or remove those files.
#include <nlohmann/json.hpp>

#include "field/modulus.hpp"
#include "profile/saved.hpp"
#include "runtime/operations.hpp"
#include "support/catch.hpp"
#include "support/folder.hpp"
#include "support/planning.hpp"
#include "support/processors.hpp"

namespace gfjit::test {
namespace {

// Nothing if this host can neither run nor emulate it.
std::optional<Processor> processor_for(const nlohmann::json& key) {
  for (const Processor& processor : processors()) {
    const jit::Target& target = processor.target;
    if (key["isa"] == jit::name_of(target.isa) && key["vpclmulqdq"] == target.wide_clmul &&
        key["gfni"] == target.gfni)
      return processor;
  }
  return std::nullopt;
}

TEST_CASE("every released profile opens whole, and its plan inverts") {
  std::mt19937_64 rng(1);
  int opened = 0;
  for (const auto& entry : std::filesystem::directory_iterator(GFJIT_RELEASED_PROFILES)) {
    INFO(entry.path());
    const std::string text = contents_of(entry.path());
    const nlohmann::json document = nlohmann::json::parse(text);
    const nlohmann::json& stored = document["key"];
    const std::optional<Processor> processor = processor_for(stored);
    if (!processor) {
      WARN("SKIPPED: no emulator for " << entry.path());
      continue;
    }
    const field::BinaryField field(field::parse_modulus(stored["modulus"].get<std::string>()));
    const profile::Setting setting =
        setting_for(field, processor->target, stored["budget_bytes"], stored["constant_time"]);
    profile::Key key{
        field.modulus(),
        setting,
        {stored["cpu"], setting.target, setting.budget_bytes, setting.price_ns_per_kib,
         setting.constant_time, setting.pages,
         stored["effort"] == "estimate" ? profile::Effort::estimate : profile::Effort::measure}};
    for (std::size_t i = 0; i < profile::operation_names.size(); ++i) {
      if (stored.value("operations", "").find(profile::operation_names[i]) != std::string::npos)
        key.operations.bits |= 1U << i;
    }
    key.is_quadratic = stored.value("quadratic", false);
    const profile::Saved saved = read_saved(text, key);
    CHECK(nlohmann::json::parse(write_saved(saved, key)) == document);

    runtime::PlanBuilder builder(setting, saved.profile);
    const runtime::Plan plan = builder.build(saved.recipe);
    CHECK(builder.allows(plan));
    ProcessorKernel invert(plan.formula, setting.field, *processor, saved.recipe.variant);
    for (const field::Polynomial& a : sample_elements(rng, field.degree(), 3))
      CHECK(invert(a).to_hex() == field.invert(a).to_hex());
    if (saved.operations) {
      // The same decisions must still make kernels, within the budget.
      runtime::Request request("0x" + field.modulus().to_hex(), {.is_quadratic = key.is_quadratic});
      request.setting = setting;
      const runtime::Decision decision{
          .profile = saved.profile, .plan = plan, .operations = *saved.operations};
      CHECK(plan_kernels(request, decision).size() > 6);
      if (processor->is_native) CHECK_NOTHROW(runtime::Operations(request, decision));
    }
    ++opened;
  }
  CHECK(opened > 0);
}

}  // namespace
}  // namespace gfjit::test
