// Describes the operations beside inversion.
#include <span>

#include "runtime/report/dump.hpp"

namespace gfjit::runtime {
namespace {

struct OperationRow {
  std::string name;
  bool is_named;
  std::string method;
  std::size_t table_bytes;
};

bool was_named(const CompiledField& compiled, const PlannedKernel& kernel) {
  return kernel.tuned_by && compiled.request.settings.operations.has(*kernel.tuned_by);
}

std::vector<OperationRow> operation_rows(const CompiledField& compiled) {
  const bool is_emitted = compiled.request.problem.target.isa != jit::Isa::portable;
  std::vector<OperationRow> rows;
  for (const PlannedKernel& kernel : std::span(compiled.operations.planned()).subspan(1)) {
    const bool is_product = is_emitted && kernel.tuned_by == profile::Operation::multiply;
    rows.push_back({kernel.name, was_named(compiled, kernel),
                    is_product ? kernel.variant.describe() : describe_tables(kernel.formula),
                    kernel.formula.table_bytes()});
  }
  const std::optional<jit::SweepVariant>& arrays = compiled.decision.operations.arrays;
  rows.push_back({"arrays", compiled.request.settings.operations.has(profile::Operation::arrays),
                  arrays ? arrays->describe() : "one element at a time", 0});
  return rows;
}

}  // namespace

std::vector<std::string> operation_lines(const CompiledField& compiled) {
  std::vector<std::string> lines;
  for (const OperationRow& row : operation_rows(compiled)) {
    if (row.is_named)
      lines.push_back(row.name + ": " + row.method +
                      (row.table_bytes > 0 ? ", " + size_of(row.table_bytes) : ""));
  }
  return lines;
}

profile::Json operation_list(const CompiledField& compiled) {
  return profile::Json::array(operation_rows(compiled), [](const OperationRow& row) {
    return profile::Json::object({{"name", row.name},
                                  {"named", row.is_named},
                                  {"method", row.method},
                                  {"table_bytes", row.table_bytes}});
  });
}

std::string operation_listings(const CompiledField& compiled) {
  const Request& request = compiled.request;
  const jit::Target& target = request.problem.target;
  std::string text;
  for (const PlannedKernel& kernel : compiled.operations.planned()) {
    if (!text.empty() && !was_named(compiled, kernel)) continue;
    if (!text.empty()) text += "\n; " + kernel.name + "\n";
    text += jit::listing(kernel.formula, kernel.field, target, kernel.variant,
                         compiled.operations.pages().bytes().subspan(kernel.table_offset).data());
  }
  if (const auto& arrays = compiled.decision.operations.arrays;
      arrays && request.settings.operations.has(profile::Operation::arrays)) {
    text +=
        "\n; arrays\n" + jit::listing(jit::lower(array_sweeps(request.shape().parts, true),
                                                 request.field, target, *arrays, jit::word_bytes),
                                      target);
  }
  return text;
}

}  // namespace gfjit::runtime
