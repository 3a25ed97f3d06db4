#include "curve/group/method.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "curve/group/comb.hpp"
#include "curve/group/interleaving.hpp"

namespace gfjit::curve {
namespace {

// Beyond this, a stream has too few columns to save any.
constexpr std::size_t most_streams = 72;

double real(std::size_t count) { return static_cast<double>(count); }

std::size_t groups_for(std::size_t records, std::size_t lanes) {
  return (records + lanes - 1) / lanes;
}

}  // namespace

std::string Method::describe() const {
  if (kind == Kind::tau_naf)
    return "tau-NAF, w = " + std::to_string(width) + ", s = " + std::to_string(streams);
  return "comb, " + std::to_string(width) + " teeth in " + std::to_string(streams) +
         (streams == 1 ? " lane" : " lanes");
}

MethodModel::MethodModel(const PointCode& code, const Scalars& scalars,
                         const runtime::FieldExtras& extras)
    : code_(code), scalars_(scalars), extras_(extras) {
  std::vector<std::pair<double*, const jit::Kernel*>> costs{
      {&ns_.add, &code.add},
      {&ns_.step, &code.step},
      {&ns_.add_in_lanes, &code.add_in_lanes},
      {&ns_.add_normalised_in_lanes, &code.add_normalised_in_lanes},
      {&ns_.step_in_lanes, &code.step_in_lanes},
      {&ns_.affine_sum, &code.affine_sum}};
  if (code.lopez_dahab) {
    costs.insert(costs.end(), {{&ns_.mixed_sum, &code.lopez_dahab->add_affine},
                               {&ns_.frobenius, &code.lopez_dahab->frobenius}});
  }
  // No formula's time depends on its operands.
  LanePoints<> sum{};
  const LanePoints<> term{};
  std::vector<const jit::Kernel*> kernels(costs.size());
  std::ranges::transform(costs, kernels.begin(), [](const auto& cost) { return cost.second; });
  for (auto cost = costs.begin();
       const double ns : extras.times_of(kernels, sum.data(), term.data()))
    *cost++->first = ns;
}

double MethodModel::score(const Method& method) const {
  // The nearest cache keeps little of a large table, and building it slows init down.
  constexpr double cycles_for_each_kib = 2;
  return method.ns + extras_.compiled.request.rent(method.table_bytes) +
         cycles_for_each_kib * extras_.profile().cycle * real(method.table_bytes) / 1024;
}

void MethodModel::keep_better(std::optional<Method>& best, const Method& method) const {
  if (!best || score(method) < score(*best)) best = method;
}

std::optional<Method> MethodModel::winner(const Finalists& finalists) const {
  std::optional<Method> best = finalists.comb;
  if (finalists.tau_naf) keep_better(best, *finalists.tau_naf);
  return best;
}

double MethodModel::power_ns(const BasePowers& powers, std::size_t count,
                             double coordinates) const {
  return code_.base.is_tau() ? coordinates * powers.raising_ns(count) : real(count) * ns_.step;
}

double MethodModel::lanes_sum_ns() const {
  double ns = 0;
  for (std::size_t sums = code_.lanes / 2; sums > 0; sums /= 2)
    ns += adds_in_lanes(code_, sums) ? ns_.add_in_lanes : real(sums) * ns_.add;
  return ns;
}

Method MethodModel::point_comb(const BasePowers& powers, std::size_t teeth) const {
  const CombShape shape(code_, scalars_, teeth);
  const std::size_t pairs = (teeth + 1) / 2;
  const std::size_t table_sums =
      groups_for(2 * pairs, shape.lanes) + groups_for(shape.entries(), shape.lanes) * (pairs - 1);
  const double look_up = extras_.estimated_ns(PointComb::lookup_for(code_, shape));
  double ns = real(teeth - 1) * power_ns(powers, shape.gap(), 2) +
              real(table_sums) * (ns_.add_in_lanes + 2 * look_up) +
              real(shape.columns - 1) * (ns_.step_in_lanes + ns_.add_in_lanes + look_up) +
              lanes_sum_ns();
  for (std::size_t sums = shape.lanes / 2; sums > 0; sums /= 2)
    ns += real(sums) * power_ns(powers, shape.gap() / (2 * sums), 3);
  return {Method::Kind::comb, static_cast<int>(teeth), shape.lanes, 0, ns};
}

Method MethodModel::fixed_comb(runtime::Secrecy secrecy, std::size_t teeth) const {
  const CombShape shape(code_, scalars_, teeth);
  const double fetch = secrecy == runtime::Secrecy::secret
                           ? extras_.estimated_ns(FixedComb::lookup_for(code_, shape))
                           : real(3 * shape.lanes * code_.words) * extras_.profile().cycle;
  return {Method::Kind::comb, static_cast<int>(teeth), shape.lanes,
          FixedComb::table_bytes(code_, shape),
          real(shape.columns - 1) * (ns_.step_in_lanes + ns_.add_normalised_in_lanes) +
              real(shape.columns) * fetch + lanes_sum_ns()};
}

// One digit in w + 1 is not zero.
double MethodModel::naf_loop_ns(int width, std::size_t streams) const {
  const std::size_t degree = code_.base.degree;
  return real(degree - (streams - 1) * (degree / streams)) * ns_.frobenius +
         real(degree) / (width + 1) * ns_.mixed_sum;
}

// From w = 3 on, every two bits of width take one more round of sums, roughly.
Method MethodModel::point_naf(const BasePowers& powers, int width, std::size_t streams) const {
  const profile::Profile& profile = extras_.profile();
  const double points = real(Interleaving::points_for(width, 1));
  const double sum = ns_.affine_sum + 3 * profile.multiply + 4 * profile.square;
  const int rounds = (width - 1) / 2;
  return {Method::Kind::tau_naf, width, streams, 0,
          rounds * extras_.planner.predicted_ns() + (points - 1) * sum +
              real(streams - 1) * power_ns(powers, code_.base.degree / streams, 2 * points) +
              naf_loop_ns(width, streams)};
}

Finalists MethodModel::for_any_point(const BasePowers& powers, runtime::Secrecy secrecy) const {
  Finalists finalists;
  for (std::size_t teeth = 2; teeth <= PointComb::most_teeth; ++teeth)
    keep_better(finalists.comb, point_comb(powers, teeth));
  if (secrecy == runtime::Secrecy::secret || !code_.base.is_tau()) return finalists;
  for (int width = narrowest_naf; width <= widest_naf; ++width) {
    for (std::size_t streams = 1;
         streams <= std::min(most_streams, code_.base.degree) &&
         Interleaving::points_for(width, streams) <= Interleaving::most_points_on_stack;
         ++streams)
      keep_better(finalists.tau_naf, point_naf(powers, width, streams));
  }
  return finalists;
}

Finalists MethodModel::for_fixed_point(runtime::Secrecy secrecy, std::size_t most_bytes) const {
  Finalists finalists;
  for (std::size_t teeth = 2; teeth <= FixedComb::most_teeth(secrecy); ++teeth) {
    const Method comb = fixed_comb(secrecy, teeth);
    if (comb.table_bytes <= most_bytes) keep_better(finalists.comb, comb);
  }
  if (secrecy == runtime::Secrecy::secret || !code_.base.is_tau()) return finalists;
  for (int width = narrowest_naf; width <= widest_naf; ++width) {
    for (std::size_t streams = 1; streams <= std::min(most_streams, code_.base.degree); ++streams) {
      const std::size_t bytes =
          Interleaving::points_for(width, streams) * 2 * code_.words * sizeof(Word);
      if (bytes > most_bytes) break;
      keep_better(finalists.tau_naf,
                  {Method::Kind::tau_naf, width, streams, bytes, naf_loop_ns(width, streams)});
    }
  }
  return finalists;
}

}  // namespace gfjit::curve
