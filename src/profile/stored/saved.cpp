#include "profile/stored/saved.hpp"

#include "profile/stored/saved_parts.hpp"

namespace gfjit::profile {
namespace {

// The second version only adds members. A profile that needs none of them is written in the first,
// which every release reads.
bool needs_second_version(const Key& key) { return key.operations.bits != 0 || key.is_quadratic; }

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
  const bool is_second = needs_second_version(key);
  Json document = start_document(
      is_second ? 2 : 1,
      is_second ? with_second_version(binary_key_json(key), key.operations, key.is_quadratic)
                : binary_key_json(key));
  document.add("measurements", profile_json(saved.profile));
  document.add("plan", plan);
  if (key.operations.bits != 0)
    document.add("operations", operations_json(saved.operations.value()));
  return finish_document(std::move(document));
}

Saved read_saved(std::string_view text, Key key) {
  try {
    const Json document = open_document(text);
    const bool is_first = document["version"].integer(1, INT32_MAX) == 1;
    if (is_first && key.takes_bare_field) key.operations = {};
    check_key(is_first ? with_second_version(document["key"], {}, false) : document["key"],
              with_second_version(binary_key_json(key), key.operations, key.is_quadratic));
    const Json& plan = document["plan"];
    if (plan["mirror"].boolean() != key.problem.is_mirror)
      throw Rejection(Rejection::Kind::stale,
                      "this release works in another representation of the field");
    const Offer offer(key.problem);
    Saved saved{read_profile(document["measurements"], offer), read_recipe(plan, offer),
                plan["optimal"].boolean(), std::nullopt};
    if (!plan["measured_ns"].is_null()) saved.measured_ns = read_ns(plan["measured_ns"]);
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
