#include "runtime/oef/oef_tuning.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <stdexcept>

#include "runtime/oef/lane_trials.hpp"
#include "search/search.hpp"

namespace gfjit::runtime {
namespace {

using field::InverseMethod;
using profile::Effort;
using profile::OefDescent;

class OefTuner {
 public:
  OefTuner(const field::Oef& field, const MaybeStep& step, const Request& request,
           std::size_t allowance)
      : request_(request),
        field_(field),
        step_(step),
        allowance_(allowance),
        is_portable_(request.target.isa == jit::Isa::portable),
        ranker_(request, field.degree, request.effort == Effort::estimate ? usual_cycle_ns : 0),
        operands_((step ? 4 : 2) * field.words()) {
    request.direct(ranker_);
    decision_.effort = request.effort;
    decision_.cycle_ns = ranker_.stopwatch.cycle_ns();
    std::mt19937_64 random(field.binomial_w());
    for (std::vector<std::uint64_t>* words : {&operands_, &noise_})
      std::ranges::generate(*words, [&] { return random() % field.base.p; });
  }

  profile::OefDecision run(const Draft& chain) {
    profile::OefRecipe& recipe = decision_.recipe;
    const std::vector<jit::OefVariant> plain =
        is_portable_ ? std::vector<jit::OefVariant>(1) : jit::schoolbook_variants(field_);
    const field::Formula product = binary_formula(field::Formula::Kind::multiply, step_);
    recipe.multiply = best_variant("multiply", product, plain, decision_.multiply_ns);
    if (!is_portable_ && field_.degree > 1) {
      std::vector variants{recipe.multiply};
      for (const int length : jit::karatsuba_lengths(field_))
        variants.push_back(
            {recipe.multiply.folds, !field_.is_binomial() && recipe.multiply.scales_first, length});
      recipe.multiply = best_variant("multiply", product, variants, decision_.multiply_ns);
    }
    recipe.square = best_variant("square", square_formula(step_), plain, decision_.square_ns);

    recipe.optimal = !chain;
    recipe.descents =
        chain && field_.degree > 1
            ? std::vector<OefDescent>{{field_.degree, search::resolve_draft(*chain, field_.degree)}}
            : best_descents();
    const field::Formula inversion = tower_inversion(field_.degree, recipe.descents, step_);
    std::vector<jit::OefVariant> variants = plain;
    if (recipe.multiply.karatsuba_above != 0) variants.push_back(recipe.multiply);
    recipe.inversion = best_variant("invert", inversion, variants, decision_.invert_ns);
    recipe.inverse = best_inverse(inversion);
    if (request_.operations.has(profile::Operation::arrays) && ranker_.is_timing()) tune_lanes();
    return decision_;
  }

 private:
  static constexpr double usual_cycle_ns = 0.3;

  // In products of GF(p), as in Bailey and Paar's section 5.2. Every Frobenius map costs the same,
  // and needs no memory.
  OefDescent searched(int index) {
    constexpr std::size_t most_maps = 8;
    const double map = index;
    const search::Plan plan =
        search::best_plan(index, {map * (index + 1), map, std::vector(most_maps, map)});
    decision_.recipe.optimal = decision_.recipe.optimal && plan.optimal;
    return {index, plan.steps};
  }

  // One descent, or one for each prime factor in any order. Beyond a size, the first has no chance
  // with a binomial, and the others have none without: a product in a subfield then saves nothing.
  std::vector<OefDescent> best_descents() {
    constexpr int largest_composite_step = 16;
    constexpr std::size_t most_orders = 6;
    if (!field_.is_binomial() && field_.degree > largest_composite_step)
      return {searched(field_.degree)};
    std::vector<int> factors = field::prime_factors(field_.degree);
    std::vector<std::vector<OefDescent>> towers;
    do {
      std::vector<OefDescent>& tower = towers.emplace_back();
      for (const int factor : factors) tower.push_back(searched(factor));
    } while (towers.size() < most_orders && std::ranges::next_permutation(factors).found);
    if (factors.size() > 1 && field_.degree <= largest_composite_step)
      towers.push_back({searched(field_.degree)});
    if (towers.size() == 1) return towers.front();
    std::vector<profile::Entrant> entrants;
    entrants.reserve(towers.size());
    for (const std::vector<OefDescent>& tower : towers)
      entrants.push_back(entrant("degrees " + outline_of(field_.degree, tower),
                                 tower_inversion(field_.degree, tower, step_),
                                 {field_, request_.target, decision_.recipe.multiply}));
    return towers[winner("invert", entrants, decision_.invert_ns)];
  }

  jit::OefVariant best_variant(const char* operation, const field::Formula& formula,
                               const std::vector<jit::OefVariant>& variants, double& ns) {
    std::vector<profile::Entrant> entrants;
    for (const jit::OefVariant& variant : variants) {
      const jit::OefBackend backend(field_, request_.target, variant);
      entrants.push_back(entrant(backend.describe(), formula, backend));
    }
    return variants[winner(operation, entrants, ns)];
  }

  void tune_lanes() {
    const std::vector<jit::ResidueVariant> variants =
        jit::residue_variants(field_, request_.target);
    std::vector<profile::Entrant> entrants;
    for (jit::OefBackend backend(field_, request_.target);
         const jit::ResidueVariant& variant : variants) {
      backend.in_lanes = variant;
      entrants.push_back(lane_trial(backend, decision_.cycle_ns));
    }
    double ns = 0;
    if (!variants.empty()) decision_.recipe.lanes = variants[winner("arrays", entrants, ns)];
  }

  InverseMethod best_inverse(const field::Formula& inversion) {
    if (request_.constant_time) return InverseMethod::fixed_euclid;
    std::vector methods{InverseMethod::fixed_euclid, InverseMethod::euclid};
    if (field_.base.bits <= field::ResidueInverse::most_table_bits &&
        field::ResidueInverse::table_bytes(field_.base) <= allowance_)
      methods.push_back(InverseMethod::table);
    std::vector<profile::Entrant> entrants;
    for (const InverseMethod method : methods) {
      const std::string name(field::inverse_method_names.at(static_cast<std::size_t>(method)));
      entrants.push_back(entrant("GF(p) by " + name, inversion,
                                 {field_, request_.target, decision_.recipe.inversion, method}));
    }
    return methods[winner("invert", entrants, decision_.invert_ns)];
  }

  // It runs as a dependent chain. A changing constant keeps that from a cycle that a predictor
  // would learn.
  profile::Entrant entrant(std::string name, const field::Formula& formula,
                           const jit::OefBackend& backend) {
    profile::Entrant made;
    const std::size_t bytes = made.table_bytes = backend.table_bytes(formula);
    made.leaks = !backend.is_constant_time(formula);
    made.name = std::move(name);
    made.build = [=, this](jit::Module& code) {
      if (bytes > 0) table_ = {bytes, request_.budget_bytes, request_.pages};
      field::TableSpace space(table_.bytes());
      const jit::Kernel& kernel = code.add(backend, formula, space);
      code.seal();
      return profile::Stopwatch::Runner{
          nullptr, kernel.tables, [this, &kernel, x = operands_.data()] {
            x[0] = noise_[next_ = next_ + 1 < noise_.size() ? next_ + 1 : 0];
            kernel(x, x, x + operands_.size() / 2);
          }};
    };
    // The model takes every load for a hit in the nearest cache.
    made.estimate_ns = [=, this] {
      return (backend.estimated_cycles(formula) + static_cast<double>(bytes) / (16 << 10)) *
             decision_.cycle_ns;
    };
    return made;
  }

  // Gives its place, and its time.
  std::size_t winner(const char* operation, const std::vector<profile::Entrant>& entrants,
                     double& ns) {
    const profile::Ranking ranking =
        ranker_.rank(entrants, request_.effort == Effort::thorough ? profile::thorough_care
                                                                   : profile::racing_care);
    if (!ranking.is_timed) decision_.effort = Effort::estimate;
    const std::size_t best = ranking.order.front();
    for (std::size_t i = 0; i < entrants.size(); ++i) {
      if (std::isfinite(ranking.ns[i]))
        decision_.trials.push_back({operation, entrants[i].name, ranking.ns[i], i == best});
    }
    ns = ranking.ns[best];
    return best;
  }

  const Request& request_;
  const field::Oef& field_;
  const MaybeStep& step_;
  std::size_t allowance_;
  bool is_portable_;
  field::TablePages table_;  // of the one entrant that has any
  profile::Ranker ranker_;
  std::vector<std::uint64_t> operands_;
  std::vector<std::uint64_t> noise_ = std::vector<std::uint64_t>(1021);
  std::size_t next_ = 0;
  profile::OefDecision decision_;
};

}  // namespace

profile::OefDecision tune_oef(const field::Oef& field, const MaybeStep& step,
                              const Request& request, std::size_t allowance, const Draft& chain) {
  // A faulty chain is refused before anything is timed.
  if (chain && field.degree > 1) search::resolve_draft(*chain, field.degree);
  if (chain && field.degree == 1 && !chain->empty())
    throw std::invalid_argument("an inverse in GF(p) takes no chain");
  return OefTuner(field, step, request, allowance).run(chain);
}

std::string outline_of(int degree, std::span<const OefDescent> descents) {
  std::string text = std::to_string(degree);
  for (const OefDescent& descent : descents)
    text += " > " + std::to_string(degree /= descent.index);
  return text;
}

}  // namespace gfjit::runtime
