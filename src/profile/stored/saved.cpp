#include "profile/stored/saved.hpp"

#include "profile/stored/saved_parts.hpp"

namespace gfjit::profile {
namespace {

// It adds the ways to invert, and to apply a table, that versions 1 and 2 cannot name.
constexpr int written_version = 4;

// As "sqrt,solve".
std::string names_of(OperationSet operations) {
  std::string names;
  for (std::size_t i = 0; i < operation_names.size(); ++i) {
    if (operations.has(static_cast<Operation>(i)))
      names.append(names.empty() ? "" : ",").append(operation_names[i]);
  }
  return names;
}

Json with_second_version(Json json, OperationSet operations, bool is_quadratic) {
  json.add("operations", names_of(operations));
  json.add("quadratic", is_quadratic);
  return json;
}

Json binary_key_json(const Key& key) { return key_json("0x" + key.modulus.to_hex(), key.host); }

}  // namespace

std::string write_saved(const Saved& saved, const Key& key) {
  Json plan = recipe_json(saved.recipe);
  plan.add("mirror", key.problem.is_mirror);
  plan.add("optimal", saved.optimal);
  plan.add("measured_ns", saved.measured_ns ? Json(*saved.measured_ns) : Json());
  if (saved.predicted_ns) plan.add("predicted_ns", *saved.predicted_ns);
  Json document = start_document(
      written_version, with_second_version(binary_key_json(key), key.operations, key.is_quadratic));
  document.add("measurements", profile_json(saved.profile));
  document.add("plan", plan);
  if (saved.best_chain) document.add("best_chain", recipe_json(*saved.best_chain));
  if (key.operations.bits != 0)
    document.add("operations", operations_json(saved.operations.value()));
  return finish_document(std::move(document));
}

Saved read_saved(std::string_view text, Key key) {
  try {
    const Json document = open_document(text);
    const bool is_first = document["version"].integer(1, INT32_MAX) == 1;
    const Json stored_key =
        is_first ? with_second_version(document["key"], {}, false) : document["key"];
    if (key.takes_bare_field && stored_key.has("operations") &&
        stored_key["operations"].string().empty())
      key.operations = {};
    check_key(stored_key,
              with_second_version(binary_key_json(key), key.operations, key.is_quadratic));
    const Json& plan = document["plan"];
    if (plan["mirror"].boolean() != key.problem.is_mirror)
      throw Rejection(Rejection::Kind::stale,
                      "this release works in another representation of the field");
    const Offer offer(key.problem);
    Saved saved{read_profile(document["measurements"], offer), read_recipe(plan, offer),
                plan["optimal"].boolean(), std::nullopt};
    if (!plan["measured_ns"].is_null()) saved.measured_ns = read_ns(plan["measured_ns"]);
    if (plan.has("predicted_ns")) saved.predicted_ns = read_ns(plan["predicted_ns"]);
    if (document.has("best_chain")) saved.best_chain = read_recipe(document["best_chain"], offer);
    if (key.operations.bits != 0) {
      const Problem plain(field::BinaryField(key.modulus), key.problem.target);
      saved.operations = read_operations(document["operations"], Offer(plain));
    }
    check_effort(document["key"], saved.profile.effort, key.host);
    return saved;
  } catch (const JsonError& error) {
    throw Rejection(Rejection::Kind::damaged, error.what());
  }
}

}  // namespace gfjit::profile
