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
    case Kind::invert_byte:
      return 3 * profile.cycle;
  }
  return 0;
}

}  // namespace

double map_ns(const field::MapLayout& layout, std::size_t all_table_bytes, const Profile& profile,
              const Problem& problem) {
  const auto rough = [&](const field::MapLayout& of) {
    return jit::rough_map_cycles(of, problem.field, problem.target);
  };
  if (profile.is_estimate || profile.maps.empty()) {
    const std::size_t bytes = std::max(all_table_bytes, layout.bytes());
    return (rough(layout) + jit::cache_miss_cycles(layout, bytes)) * profile.cycle;
  }
  const MapCosts& map = *std::ranges::min_element(profile.maps, {}, [&](const MapCosts& known) {
    return std::tuple(
        known.layout.method != layout.method, known.layout.block_bits != layout.block_bits,
        known.layout.chunks() != layout.chunks(), known.layout.join_lanes != layout.join_lanes);
  });
  const std::vector<double>& costs = map.by_table_count;
  const double index =
      std::clamp(static_cast<double>(all_table_bytes) / static_cast<double>(map.layout.bytes()) - 1,
                 0.0, static_cast<double>(costs.size() - 1));
  const double below = std::floor(index);
  const double cost = std::lerp(costs[static_cast<std::size_t>(below)],
                                costs[static_cast<std::size_t>(std::ceil(index))], index - below);
  return cost * rough(layout) / rough(map.layout);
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
    if (operation.kind == Kind::add && paths[operation.b].ns > path.ns) path = paths[operation.b];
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
