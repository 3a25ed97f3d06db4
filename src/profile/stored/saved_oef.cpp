#include "profile/stored/saved_oef.hpp"

#include <algorithm>

#include "profile/stored/saved_parts.hpp"

namespace gfjit::profile {
namespace {

constexpr int oef_format_version = 3;

std::string residue_list(const field::Coefficients& residues) {
  std::string text;
  for (const std::uint64_t residue : residues) text += ' ' + std::to_string(residue);
  return '[' + text.substr(1) + ']';
}

// In plain decimal, so that the stored form does not follow how dumps spell a field.
Json oef_key_json(const field::OddField& whole, const HostKey& key) {
  const field::Oef& field = whole.oef;
  std::string text = "p=" + std::to_string(field.base.p) + ",m=" + std::to_string(field.degree);
  text += field.is_binomial() ? ",w=" + std::to_string(field.binomial_w())
                              : ",f=" + residue_list(field.modulus);
  if (whole.is_quadratic()) text += ",n=" + residue_list(whole.n);
  return key_json(text, key);
}

Json oef_variant_json(const jit::OefVariant& variant) {
  return Json::object({{"folds", variant.folds},
                       {"scales_first", variant.scales_first},
                       {"karatsuba_above", variant.karatsuba_above}});
}

jit::OefVariant read_oef_variant(const Json& json, const field::Oef& field) {
  return {json["folds"].boolean(), json["scales_first"].boolean(),
          json["karatsuba_above"].integer(0, field.degree)};
}

Json lanes_json(const jit::ResidueVariant& variant) {
  return Json::object(
      {{"reduction", name_in(jit::ResidueVariant::reduction_names, variant.reduction)},
       {"multiplies_52", variant.multiplies_52},
       {"scales_first", variant.scales_first}});
}

jit::ResidueVariant read_lanes(const Json& json, const field::Oef& field,
                               const jit::Target& target) {
  for (const jit::ResidueVariant& variant : jit::residue_variants(field, target)) {
    if (lanes_json(variant).canonical() == json.canonical()) return variant;
  }
  throw Rejection(Rejection::Kind::stale, "this release has no such lanes");
}

Json descent_json(const OefDescent& descent) {
  return Json::object(
      {{"index", descent.index}, {"chain", Json::array(descent.chain, [](const search::Step& step) {
                                    return Json::object({{"sum", step.sum}, {"shift", step.shift}});
                                  })}});
}

OefRecipe read_oef_recipe(const Json& plan, const field::Oef& field) {
  OefRecipe recipe{read_oef_variant(plan["multiply"], field),
                   read_oef_variant(plan["square"], field),
                   read_oef_variant(plan["inversion"], field),
                   {}};
  for (const Json& stored : plan["descents"].items()) {
    OefDescent& descent =
        recipe.descents.emplace_back(OefDescent{stored["index"].integer(2, field.degree)});
    for (const Json& step : stored["chain"].items())
      descent.chain.push_back(
          {step["sum"].integer(1, field.degree), step["shift"].integer(1, field.degree)});
  }
  const auto& names = field::inverse_method_names;
  const auto* const method = std::ranges::find(names, plan["inverse"].string());
  if (method == names.end())
    throw Rejection(Rejection::Kind::stale, "this release has no such inverse in GF(p)");
  recipe.inverse = static_cast<field::InverseMethod>(method - names.begin());
  recipe.optimal = plan["optimal"].boolean();
  return recipe;
}

}  // namespace

std::string write_saved(const OefDecision& decision, const field::OddField& field,
                        const HostKey& key) {
  const OefRecipe& recipe = decision.recipe;
  const Json trials = Json::array(decision.trials, [](const OefDecision::Trial& trial) {
    return Json::object({{"operation", trial.operation},
                         {"method", trial.method},
                         {"ns", rounded(trial.ns)},
                         {"won", trial.won}});
  });
  Json document = start_document(oef_format_version, oef_key_json(field, key));
  document.add("measurements", Json::object({{"effort", name_of(decision.effort)},
                                             {"cycle_ns", rounded(decision.cycle_ns)},
                                             {"multiply_ns", rounded(decision.multiply_ns)},
                                             {"square_ns", rounded(decision.square_ns)},
                                             {"invert_ns", rounded(decision.invert_ns)},
                                             {"trials", trials}}));
  document.add("plan",
               Json::object({{"multiply", oef_variant_json(recipe.multiply)},
                             {"square", oef_variant_json(recipe.square)},
                             {"inversion", oef_variant_json(recipe.inversion)},
                             {"descents", Json::array(recipe.descents, descent_json)},
                             {"inverse", name_in(field::inverse_method_names, recipe.inverse)},
                             {"optimal", recipe.optimal}}));
  if (recipe.lanes) document.add("lanes", lanes_json(*recipe.lanes));
  return finish_document(std::move(document));
}

OefDecision read_saved(std::string_view text, const field::OddField& field, const HostKey& key) {
  try {
    const Json document = open_document(text);
    check_key(document["key"], oef_key_json(field, key));
    const Json& times = document["measurements"];
    OefDecision decision{read_oef_recipe(document["plan"], field.oef),
                         read_effort(times["effort"]),
                         read_ns(times["cycle_ns"]),
                         read_ns(times["multiply_ns"]),
                         read_ns(times["square_ns"]),
                         read_ns(times["invert_ns"])};
    for (const Json& trial : times["trials"].items())
      decision.trials.push_back({trial["operation"].string(), trial["method"].string(),
                                 read_ns(trial["ns"]), trial["won"].boolean()});
    if (document.has("lanes"))
      decision.recipe.lanes = read_lanes(document["lanes"], field.oef, key.target);
    check_effort(document["key"], decision.effort, key);
    return decision;
  } catch (const JsonError& error) {
    throw Rejection(Rejection::Kind::damaged, error.what());
  }
}

}  // namespace gfjit::profile
