// The measurements, laid out as Table 1 and Figure 2 of Maitin-Shepard, "Optimal
// software-implemented Itoh-Tsujii inversion for GF(2^m)".
#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <tuple>

#include "runtime/binary/binary_planner.hpp"

namespace gfjit::runtime {
namespace {

using profile::MapCosts;
using profile::Profile;

constexpr std::size_t most_columns = 8;

std::string arithmetic_rows(const Profile& profile) {
  const auto cell = [&](double ns) {
    return ns > 0 ? fmt::format("{:>10.1f}{:>8.0f}", ns, ns / profile.cycle)
                  : fmt::format("{:>10}{:>8}", "-", "-");
  };
  std::string text =
      fmt::format("{:<12}{:>18}{:>18}\n{:<12}{:>10}{:>8}{:>10}{:>8}\n", "", "independent",
                  "fitted jointly", "", "ns", "cycles", "ns", "cycles");
  text +=
      fmt::format("{:<12}{}{}\n", "multiply", cell(profile.lone_multiply), cell(profile.multiply));
  text += fmt::format("{:<12}{}{}\n", "square", cell(profile.lone_square), cell(profile.square));
  if (profile.division > 0) text += fmt::format("{:<12}{}\n", "division", cell(profile.division));
  return text + fmt::format("{:<12}{}\n", "empty call", cell(profile.overhead));
}

std::string map_row(const MapCosts& map, const Profile& profile, std::size_t columns) {
  const field::MapLayout& layout = map.layout;
  const char* joins = map.shape.reduces_first  ? "reduced"
                      : layout.chunks() == 1   ? ""
                      : layout.pairs_rows      ? "in pairs"
                      : layout.join_lanes == 0 ? "plain"
                                               : "premult.";
  std::string text = fmt::format("{:<19}{:>6}  {:<8}{:>10.1f}", layout.family(), layout.chunks(),
                                 joins, static_cast<double>(layout.bytes()) / 1024);
  for (std::size_t n = 1; n <= std::min(columns, map.by_table_count.size()); ++n) {
    text += fmt::format(
        "{:>7}",
        fmt::format("{}{:.0f}", !profile.is_estimate && map.timed_counts.contains(n) ? "" : "~",
                    map.by_table_count[n - 1] / profile.cycle));
  }
  return text + "\n";
}

std::string map_rows(const Profile& profile) {
  if (profile.maps.empty()) return "The budget holds no table.\n";
  std::vector<MapCosts> maps = profile.maps;
  std::ranges::sort(maps, {}, [](const MapCosts& map) {
    return std::tuple(map.shape.method, map.shape.block_bits, map.shape.chunks,
                      map.shape.premultiplies, map.shape.pairs_rows);
  });
  std::size_t columns = 0;
  for (const MapCosts& map : maps)
    columns = std::clamp(map.by_table_count.size(), columns, most_columns);
  std::string text = fmt::format(
      "Cycles for one multi-squaring, with n tables in use; ~ marks an estimate.\n\n"
      "{:<19}{:>6}  {:<8}{:>10}",
      "map", "chunks", "joins", "KiB each");
  for (std::size_t n = 1; n <= columns; ++n) text += fmt::format("{:>7}", fmt::format("n={}", n));
  text += "\n";
  for (const MapCosts& map : maps) text += map_row(map, profile, columns);
  return text;
}

}  // namespace

std::string BinaryPlanner::measurements(const Report& report) const {
  const Profile& profile = decision.profile;
  const jit::Target& target = request.target;
  std::string text = fmt::format("{} for {}\non {}, {} target\n",
                                 profile.is_estimate ? "Estimates" : "Measurements", report.title,
                                 jit::cpu_model(), jit::name_of(target.isa));
  if (target.isa != jit::Isa::portable)
    text += fmt::format("with {}\n", profile.variant.describe());
  text += fmt::format("A cycle is {:.4f} ns.\n\n{}\n{}\n", profile.cycle, arithmetic_rows(profile),
                      map_rows(profile));
  const Plan& plan = decision.plan;
  return text + fmt::format("{:<8}{}\n{:<8}{}\n{:<8}{}\n", "plan", plan.outline(), "tables",
                            plan.describe_tables(), "time", times_of(report));
}

}  // namespace gfjit::runtime
