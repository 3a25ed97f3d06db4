#include <algorithm>
#include <bit>
#include <utility>

#include "jit/binary/rough_costs.hpp"
#include "profile/profile.hpp"

namespace gfjit::profile {
namespace {

constexpr double call_cycles = 20;

// A chain has about one step for each bit of the degree, and few steps share a table.
std::size_t useful_tables(int degree) {
  return std::bit_width(static_cast<std::size_t>(degree)) + 2;
}

}  // namespace

Profile estimate_profile(const Problem& problem, const jit::Variant& variant,
                         std::size_t least_tables) {
  const field::BinaryField& field = problem.field;
  Profile profile;
  profile.variant = variant;
  profile.cycle = nominal_cycle_ns;
  profile.overhead = call_cycles * nominal_cycle_ns;
  profile.multiply = jit::rough_multiply_cycles(field, problem.target) * nominal_cycle_ns;
  profile.square = jit::rough_square_cycles(field, problem.target) * nominal_cycle_ns;

  std::size_t smallest = SIZE_MAX;
  for (const jit::MapShape& shape : jit::map_shapes(field, problem.target)) {
    MapCosts map{shape, jit::layout_of(shape, field, variant, problem.target), {}};
    if (problem.constant_time && !map.layout.is_constant_time()) continue;
    if (shape.reduces_first && map.layout.input_bits == variant.working_bits) continue;
    const std::size_t bytes = map.layout.bytes();
    smallest = std::min(smallest, bytes);
    const double cycles = jit::rough_map_cycles(map.layout, field, problem.target);
    for (std::size_t n = 1; n <= std::min(problem.allowance / bytes,
                                          std::max(useful_tables(field.degree()), least_tables));
         ++n) {
      map.by_table_count.push_back((cycles + jit::cache_miss_cycles(map.layout, n * bytes)) *
                                   nominal_cycle_ns);
    }
    if (map.by_table_count.size() >= least_tables) profile.maps.push_back(std::move(map));
  }
  if (const jit::Variant compact = jit::VariantSpace(field, problem.target).fully_reducing(variant);
      profile.maps.empty() && compact != variant) {
    Profile with_smaller_maps = estimate_profile(problem, compact, least_tables);
    if (!with_smaller_maps.maps.empty()) return with_smaller_maps;
  }
  if (profile.maps.empty()) {
    profile.skipped.push_back("all tables: the smallest for a chain with this arithmetic takes " +
                              std::to_string(smallest) + " bytes, and the budget holds " +
                              std::to_string(problem.allowance));
  }
  rank_maps(profile, problem);
  return profile;
}

Profile estimate_profile(const Problem& problem, std::size_t least_tables) {
  return estimate_profile(problem, jit::VariantSpace(problem.field, problem.target).first(),
                          least_tables);
}

}  // namespace gfjit::profile
