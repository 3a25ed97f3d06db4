// The C ABI of frontiers.
#include <gfjit/gfjit.h>

#include <algorithm>
#include <deque>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "runtime/api/c_boundary.hpp"
#include "runtime/binary/frontier.hpp"

using namespace gfjit;
using namespace gfjit::runtime;

struct gfjit_frontier {
  explicit gfjit_frontier(Tradeoffs found) : tradeoffs(std::move(found)) {
    for (const Plan& plan : tradeoffs.frontier.plans) {
      const auto& tables = plan.formula.tables();
      const auto largest = std::ranges::max_element(
          tables, {}, [](const auto& table) { return table.layout.bytes(); });
      points.push_back({.table_bytes = plan.formula.table_bytes(),
                        .budget_bytes = field::least_budget(plan.formula.table_bytes()),
                        .predicted_ns = plan.predicted_ns + tradeoffs.profile.overhead,
                        .measured_ns = tradeoffs.measured_ns[points.size()].value_or(0),
                        .tables = static_cast<std::uint32_t>(tables.size()),
                        .constant_time = plan.formula.is_constant_time() ? 1U : 0U,
                        .family = keep(tables.empty() ? "no tables" : largest->layout.family()),
                        .layout = keep(plan.describe_tables()),
                        .outline = keep(plan.outline())});
    }
  }

  const char* keep(std::string text) { return texts.emplace_back(std::move(text)).c_str(); }

  Tradeoffs tradeoffs;
  std::deque<std::string> texts;  // which never move
  std::vector<gfjit_tradeoff> points;
};

gfjit_status gfjit_frontier_init(gfjit_frontier** frontier, const gfjit_field* field,
                                 gfjit_progress_fn progress, void* context) {
  return hand_out(frontier, "frontier", [&] {
    require(field, "field");
    const auto report = [&](const char* stage, std::size_t done, std::size_t total) {
      if (progress != nullptr && progress(stage, done, total, context) != 0)
        throw Failure(GFJIT_ERROR_CANCELLED, "the callback 'progress' cancelled the frontier");
    };
    return new gfjit_frontier(find_tradeoffs(
        *field->binary("the frontier of time and memory").planner_as<BinaryPlanner>(), report));
  });
}

void gfjit_frontier_free(gfjit_frontier* frontier) {
  const DeferredCancellation deferred;
  delete frontier;
}

size_t gfjit_frontier_size(const gfjit_frontier* frontier) {
  return frontier == nullptr ? 0 : frontier->points.size();
}

const gfjit_tradeoff* gfjit_frontier_point(const gfjit_frontier* frontier, size_t index) {
  return index < gfjit_frontier_size(frontier) ? &frontier->points[index] : nullptr;
}

gfjit_status gfjit_init_from_frontier(gfjit_field** field, const gfjit_frontier* frontier,
                                      size_t index, size_t budget_bytes) {
  return hand_out(field, "field", [&] {
    require(frontier, "frontier");
    if (index >= frontier->points.size()) {
      throw std::invalid_argument("there is no point " + std::to_string(index) +
                                  ": the frontier has " + std::to_string(frontier->points.size()));
    }
    const auto planner = planner_at(frontier->tradeoffs, index, budget_bytes);
    const Request& request = planner->request;
    return new gfjit_field(std::make_unique<CompiledField>(
        planner, field::TableArena(request.budget_bytes, request.pages)));
  });
}
