#include "profile/stored/saved_parts.hpp"

#include <algorithm>
#include <optional>

#include "field/excerpt.hpp"

namespace gfjit::profile {
namespace {

constexpr Names<3> efforts{"estimate", "measure", "thorough"};
constexpr Names<5> reductions{"shifts", "folds", "barrett", "barrett_shifts", "lane_products"};
constexpr Names<3> map_methods{"table", "masks", "gfni"};
constexpr std::string_view by_squarings = "squarings";
constexpr int largest_number = 1 << 20;

[[noreturn]] void reject_as_stale(const std::string& what) {
  throw Rejection(Rejection::Kind::stale, "this release does not offer " + what);
}

template <class Enum, std::size_t count>
std::optional<Enum> find_name(const Names<count>& names, const Json& json) {
  const auto* found = std::ranges::find(names, json.string());
  if (found == names.end()) return std::nullopt;
  return static_cast<Enum>(found - names.begin());
}

template <class Enum, std::size_t count>
Enum read_name(const Names<count>& names, const Json& json) {
  const std::optional<Enum> value = find_name<Enum>(names, json);
  if (!value) reject_as_stale(field::quote_excerpt(json.string()));
  return *value;
}

int read_count(const Json& json) { return json.integer(0, largest_number); }

// Profiles before version 4 lack it.
bool read_later_flag(const Json& json, const char* name) {
  return json.has(name) && json[name].boolean();
}

Json variant_json(const jit::Variant& variant) {
  return Json::object({{"vector_bytes", variant.vector_bytes},
                       {"working_bits", variant.working_bits},
                       {"schoolbook_words", variant.schoolbook_words},
                       {"after_product", name_in(reductions, variant.after_product)},
                       {"after_square", name_in(reductions, variant.after_square)},
                       {"prepares", variant.prepares},
                       {"squares_by_gfni", variant.squares_by_gfni},
                       {"squarings_at_once", variant.squarings_at_once},
                       {"reorders", variant.reorders},
                       {"inline_limit", variant.inline_limit}});
}

jit::Variant read_variant(const Json& json, const Offer& offer) {
  const jit::Variant variant{
      .vector_bytes = read_count(json["vector_bytes"]),
      .working_bits = read_count(json["working_bits"]),
      .schoolbook_words = read_count(json["schoolbook_words"]),
      .after_product = read_name<jit::Reduction>(reductions, json["after_product"]),
      .after_square = read_name<jit::Reduction>(reductions, json["after_square"]),
      .prepares = json["prepares"].boolean(),
      .squares_by_gfni = json["squares_by_gfni"].boolean(),
      .squarings_at_once =
          json.has("squarings_at_once") ? read_count(json["squarings_at_once"]) : 1,
      .reorders = json["reorders"].boolean(),
      .inline_limit = read_count(json["inline_limit"])};
  if (!offer.variants.contains(variant)) reject_as_stale("its arithmetic: " + variant.describe());
  return variant;
}

void add_shape(Json& json, const jit::MapShape& shape) {
  json.add("method", name_in(map_methods, shape.method));
  json.add("block_bits", shape.block_bits);
  json.add("chunks", shape.chunks);
  json.add("premultiplies", shape.premultiplies);
  json.add("pairs_rows", shape.pairs_rows);
  json.add("reduces_first", shape.reduces_first);
}

std::optional<jit::MapShape> find_shape(const Json& json, const Offer& offer) {
  const auto method = find_name<field::MapMethod>(map_methods, json["method"]);
  if (!method) return std::nullopt;
  const jit::MapShape shape{*method,
                            read_count(json["block_bits"]),
                            read_count(json["chunks"]),
                            json["premultiplies"].boolean(),
                            read_later_flag(json, "pairs_rows"),
                            read_later_flag(json, "reduces_first")};
  if (std::ranges::find(offer.shapes, shape) == offer.shapes.end()) return std::nullopt;
  return shape;
}

Json with_conjugation(Json json, const Conjugation& conjugation) {
  if (!conjugation.map) {
    json.add("method", by_squarings);
    return json;
  }
  add_shape(json, *conjugation.map);
  json.add("restricted", conjugation.is_restricted);
  return json;
}

Conjugation read_conjugation(const Json& json, const Offer& offer) {
  if (json["method"].string() == by_squarings) return {};
  const std::optional<jit::MapShape> shape = find_shape(json, offer);
  if (!shape) reject_as_stale("one of its maps");
  return {shape, json["restricted"].boolean()};
}

Json map_json(const MapCosts& map) {
  Json json = Json::object();
  add_shape(json, map.shape);
  json.add("ns", Json::array(map.by_table_count));
  json.add("timed", Json::array(map.timed_counts));
  return json;
}

MapCosts read_map(const Json& json, const jit::MapShape& shape, const jit::Variant& variant,
                  const Problem& problem) {
  MapCosts map{shape, jit::layout_of(shape, problem.field, variant, problem.target), {}};
  for (const Json& ns : json["ns"].items()) map.by_table_count.push_back(read_ns(ns));
  for (const Json& count : json["timed"].items())
    map.timed_counts.insert(static_cast<std::size_t>(count.integer(1, largest_number)));
  return map;
}

}  // namespace

std::string_view name_of(Effort effort) { return name_in(efforts, effort); }

Effort read_effort(const Json& json) { return read_name<Effort>(efforts, json); }

double read_ns(const Json& json) { return json.number(0, 1e15); }

Json profile_json(const Profile& profile) {
  return Json::object({{"effort", name_of(profile.effort)},
                       {"estimated", profile.is_estimate},
                       {"arithmetic", variant_json(profile.variant)},
                       {"cycle_ns", profile.cycle},
                       {"call_ns", profile.overhead},
                       {"multiply_ns", profile.multiply},
                       {"square_ns", profile.square},
                       {"lone_multiply_ns", profile.lone_multiply},
                       {"lone_square_ns", profile.lone_square},
                       {"division_ns", profile.division},
                       {"exposed", profile.overlap.exposed},
                       {"exposed_products", profile.exposed_products},
                       {"lead_ns", profile.overlap.lead},
                       {"maps", Json::array(profile.maps, map_json)}});
}

Profile read_profile(const Json& json, const Offer& offer) {
  Profile profile;
  profile.effort = read_effort(json["effort"]);
  profile.is_estimate = json["estimated"].boolean();
  profile.variant = read_variant(json["arithmetic"], offer);
  profile.cycle = json["cycle_ns"].number(1e-6, 1e15);
  profile.overhead = read_ns(json["call_ns"]);
  profile.multiply = read_ns(json["multiply_ns"]);
  profile.square = read_ns(json["square_ns"]);
  profile.lone_multiply = read_ns(json["lone_multiply_ns"]);
  profile.lone_square = read_ns(json["lone_square_ns"]);
  if (json.has("division_ns")) profile.division = read_ns(json["division_ns"]);
  profile.overlap = {json["exposed"].number(0, 1), read_ns(json["lead_ns"])};
  profile.exposed_products = json["exposed_products"].number(0, 1);
  for (const Json& stored : json["maps"].items()) {
    const std::optional<jit::MapShape> shape = find_shape(stored, offer);
    if (!shape) continue;
    MapCosts map = read_map(stored, *shape, profile.variant, offer.problem);
    const bool is_allowed = map.layout.is_constant_time() || !offer.problem.constant_time;
    if (is_allowed) profile.maps.push_back(std::move(map));
  }
  profile.limit_to(offer.problem.allowance);
  return profile;
}

Json recipe_json(const Recipe& recipe) {
  const auto descent_json = [](const Descent& descent) {
    return Json::array(descent,
                       [](const Conjugation& by) { return with_conjugation(Json::object(), by); });
  };
  const auto step_json = [](const ChainStep& step) {
    return with_conjugation(
        Json::object(
            {{"sum", step.sum}, {"shift", step.shift}, {"shifted_is_late", step.shifted_is_late}}),
        step.by);
  };
  return Json::object({{"arithmetic", variant_json(recipe.variant)},
                       {"descents", Json::array(recipe.descents, descent_json)},
                       {"inverts_byte", recipe.ending == Ending::tower},
                       {"division_steps", recipe.ending == Ending::division_steps},
                       {"squares_early", recipe.squares_early},
                       {"chain", Json::array(recipe.chain, step_json)}});
}

Recipe read_recipe(const Json& json, const Offer& offer) {
  Recipe recipe{.variant = read_variant(json["arithmetic"], offer),
                .squares_early = read_later_flag(json, "squares_early")};
  if (json["inverts_byte"].boolean()) recipe.ending = Ending::tower;
  if (read_later_flag(json, "division_steps")) recipe.ending = Ending::division_steps;
  for (const Json& stored : json["descents"].items()) {
    Descent& descent = recipe.descents.emplace_back();
    for (const Json& by : stored.items()) descent.push_back(read_conjugation(by, offer));
  }
  for (const Json& step : json["chain"].items()) {
    recipe.chain.push_back({read_count(step["sum"]), read_count(step["shift"]),
                            read_conjugation(step, offer), step["shifted_is_late"].boolean()});
  }
  return recipe;
}

Json operations_json(const OperationsRecipe& recipe) {
  Json json = Json::object(
      {{"multiply", variant_json(recipe.multiply)}, {"square", variant_json(recipe.square)}});
  json.add("arrays", recipe.arrays
                         ? Json::object({{"vector_bytes", recipe.arrays->vector_bytes},
                                         {"schoolbook_words", recipe.arrays->schoolbook_words},
                                         {"shifted_terms", recipe.arrays->shifted_terms},
                                         {"folds", recipe.arrays->folds}})
                         : Json());
  for (const Operation operation : linear_operations) {
    Json linear;
    if (const auto& [map, multi_squarings] = recipe[operation]; map) {
      linear = Json::object({{"multi_squarings", multi_squarings}});
      add_shape(linear, *map);
    }
    json.add(name_in(operation_names, operation), std::move(linear));
  }
  return json;
}

OperationsRecipe read_operations(const Json& json, const Offer& offer) {
  const Problem& problem = offer.problem;
  OperationsRecipe recipe{read_variant(json["multiply"], offer),
                          read_variant(json["square"], offer)};
  if (recipe.square != offer.variants.fully_reducing(recipe.square))
    reject_as_stale("its squaring: " + recipe.square.describe());
  if (const Json& arrays = json["arrays"]; !arrays.is_null()) {
    const jit::SweepVariant variant{read_count(arrays["vector_bytes"]),
                                    read_count(arrays["schoolbook_words"]),
                                    read_count(arrays["shifted_terms"]), arrays["folds"].boolean()};
    if (std::ranges::count(jit::sweep_variants(problem.field, problem.target), variant) == 0)
      reject_as_stale("its arrays: " + variant.describe());
    recipe.arrays = variant;
  }
  for (const Operation operation : linear_operations) {
    const Json& linear = json[name_in(operation_names, operation)];
    if (linear.is_null()) continue;
    recipe[operation] = {find_shape(linear, offer), read_count(linear["multi_squarings"])};
    if (!recipe[operation].map) reject_as_stale("one of its maps");
  }
  return recipe;
}

}  // namespace gfjit::profile
