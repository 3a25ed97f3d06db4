#include "profile/prediction.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "jit/binary/rough_costs.hpp"

namespace gfjit::profile {
namespace {

using field::Formula;
using Kind = Formula::Kind;

// A few instructions on each vector, as a share of a product.
constexpr double bytewise_share = 0.25;

double operation_ns(const Formula& formula, const Formula::Operation& operation,
                    const jit::Variant& variant, const Profile& profile, const Problem& problem) {
  switch (operation.kind) {
    case Kind::input:
    case Kind::constant:
    case Kind::conjugate:
    case Kind::invert:
    case Kind::invert_residue:
      return 0;
    case Kind::multiply:
      return profile.multiply;
    case Kind::square:
      return operation.count * profile.square;
    case Kind::map: {
      const Formula::Table& table = formula.tables()[operation.table];
      return map_ns(table.layout, formula.table_bytes(), profile, problem) +
             (table.map.columns.empty() ? 0 : full_reduction_ns(variant, profile, problem));
    }
    case Kind::add:
    case Kind::subtract:
      return profile.cycle;
    case Kind::reverse:
    case Kind::alternate_bits:
    case Kind::shifts:
    case Kind::parity:
    case Kind::either:
    case Kind::unless_zero:
      return bytewise_share * profile.multiply;
    case Kind::invert_modulo:
      return division_ns(operation.constant.degree(), profile, problem);
    case Kind::mix_bytes:
      return (operation.constant.weight() <= operation.count ? 2 : 9) * profile.cycle;
    case Kind::invert_bytes:
    case Kind::multiply_bytes:
      return 3 * profile.cycle;
  }
  return 0;
}

// The profile's map that is most like the layout; null if none had a trial.
const MapCosts* nearest_map(const field::MapLayout& layout, const Profile& profile) {
  if (profile.maps.empty() || profile.maps.front().timed_counts.empty()) return nullptr;
  return &*std::ranges::min_element(profile.maps, {}, [&](const MapCosts& known) {
    return std::tuple(
        known.layout.method != layout.method, known.layout.block_bits != layout.block_bits,
        known.layout.chunks() != layout.chunks(), known.layout.join_lanes != layout.join_lanes,
        known.layout.pairs_rows != layout.pairs_rows, known.layout.input_bits != layout.input_bits);
  });
}

double rough_cycles(const field::MapLayout& layout, const Problem& problem) {
  return jit::rough_map_cycles(layout, problem.field, problem.target);
}

}  // namespace

double map_ns(const field::MapLayout& layout, std::size_t all_table_bytes, const Profile& profile,
              const Problem& problem) {
  const MapCosts* nearest = nearest_map(layout, profile);
  if (nearest == nullptr) {
    const std::size_t bytes = std::max(all_table_bytes, layout.bytes());
    return (rough_cycles(layout, problem) + jit::cache_miss_cycles(layout, bytes)) * profile.cycle;
  }
  const MapCosts& map = *nearest;
  const std::vector<double>& costs = map.by_table_count;
  const double index =
      std::clamp(static_cast<double>(all_table_bytes) / static_cast<double>(map.layout.bytes()) - 1,
                 0.0, static_cast<double>(costs.size() - 1));
  const double below = std::floor(index);
  const double cost = std::lerp(costs[static_cast<std::size_t>(below)],
                                costs[static_cast<std::size_t>(std::ceil(index))], index - below);
  return cost * rough_cycles(layout, problem) / rough_cycles(map.layout, problem);
}

double unsimulated_ns(const Formula& formula, const Profile& profile, const Problem& problem) {
  double ns = 0;
  for (const Formula::Operation& operation : formula.operations()) {
    if (operation.kind != Kind::map) continue;
    const field::MapLayout& layout = formula.tables()[operation.table].layout;
    const MapCosts* known = nearest_map(layout, profile);
    if (known == nullptr || known->simulated == 0 || known->layout.method != layout.method) {
      ns += jit::cache_miss_cycles(layout, formula.table_bytes()) * profile.cycle;
    } else {
      ns += map_ns(layout, formula.table_bytes(), profile, problem) -
            known->simulated * rough_cycles(layout, problem) / rough_cycles(known->layout, problem);
    }
  }
  return ns;
}

double division_ns(int degree, const Profile& profile, const Problem& problem) {
  const double cycles = jit::rough_division_cycles(degree, problem.target);
  if (profile.division == 0) return cycles * profile.cycle;
  return profile.division * cycles /
         jit::rough_division_cycles(problem.field.degree(), problem.target);
}

// A square is mostly a reduction, which shrinks with the share of bits that it must remove.
double full_reduction_ns(const jit::Variant& variant, const Profile& profile,
                         const Problem& problem) {
  const double excess = static_cast<double>(variant.working_bits) / problem.field.degree() - 1;
  return excess == 0 ? 0 : profile.square * std::clamp(excess, 0.6, 1.5);
}

Prediction predict(const Formula& formula, const jit::Variant& variant, const Profile& profile,
                   const Problem& problem) {
  // The longest way to a value.
  struct Path {
    double ns = 0;
    double products_ns = 0;
  };
  Prediction prediction;
  std::vector<Path> paths;
  Path all;
  for (const Formula::Operation& operation : formula.operations()) {
    const double ns = operation_ns(formula, operation, variant, profile, problem);
    Path path = ns > 0 ? paths[operation.a] : Path();
    if ((operation.kind == Kind::add || operation.kind == Kind::multiply_bytes) &&
        paths[operation.b].ns > path.ns)
      path = paths[operation.b];
    if (operation.kind == Kind::multiply) {
      const Path& early = paths[operation.b];
      if (early.ns + profile.overlap.lead > path.ns)
        path = {early.ns + profile.overlap.lead, early.products_ns};
      path.products_ns += ns;
      all.products_ns += ns;
    }
    path.ns += ns;
    all.ns += ns;
    paths.push_back(path);
    prediction.operation_ns.push_back(ns);
  }
  const Path& critical = paths.back();
  prediction.ns = std::lerp(critical.ns, all.ns, profile.overlap.exposed) +
                  (profile.exposed_products - profile.overlap.exposed) *
                      (all.products_ns - critical.products_ns);
  return prediction;
}

}  // namespace gfjit::profile
