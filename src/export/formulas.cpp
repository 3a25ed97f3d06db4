#include "export/formulas.hpp"

#include <algorithm>

#include "export/batches.hpp"
#include "export/schedule_printer.hpp"
#include "field/formula/scratch_places.hpp"

namespace gfjit::exporting {
namespace {

using field::ArrayFormula;
using runtime::Schedule;

// One loop over the rows for all that lies between two batches of inversions.
Schedule schedule_for_c(const ArrayFormula& formula, std::size_t digit_bytes) {
  const auto inverts = [](const ArrayFormula::Node& node) {
    return node.kind == ArrayFormula::Kind::invert;
  };
  try {
    return {formula, {inverts}, digit_bytes};
  } catch (const field::FormulaTooLarge&) {
    return {formula, {}, digit_bytes};
  }
}

// Whether rows of zeros may fill the last group: they must fit the stack, and add nothing to a sum.
bool can_pad(const runtime::CompiledFormula& compiled) {
  const ArrayFormula& formula = compiled.formula;
  std::vector<bool> is_zero;
  for (const ArrayFormula::Node& node : formula.nodes) {
    const bool is_array =
        node.kind == ArrayFormula::Kind::input && formula.inputs[node.number].is_array();
    is_zero.push_back(node.is_leaf() ? is_array : node.gives_zero(is_zero));
  }
  return compiled.frame.arrays.size() * compiled.group * compiled.element_bytes <=
             runtime::most_padding_bytes &&
         std::ranges::all_of(compiled.frame.sums, [&](std::size_t entry) {
           return is_zero[formula.outputs[entry].value];
         });
}

// The function for any count. `groups` takes the whole groups, and the rest go to `rows`, or else
// are padded. `rows` may be empty only then.
std::string split_rows(Kernels& kernels, const runtime::CompiledFormula& compiled,
                       const std::string& groups, const std::string& rows, bool pads) {
  CSource& source = kernels.source;
  const ArrayFormula& formula = compiled.formula;
  const Digits digits{source, compiled.digit_bytes};
  std::string start;
  std::string between;
  std::string end;
  const auto print = [&](const ArrayFormula::Operand& operand, std::size_t index) {
    const auto fill = [&](std::string_view text) {
      return source.fill(text, {{"i", index},
                                {"digit", digits.type()},
                                {"group", compiled.group},
                                {"length", operand.is_base ? "1" : source.macro("WORDS")}});
    };
    if (operand.kind == GFJIT_OPERAND_UNIFORM) {
      start += fill(
          "  $digit uniform$i[$length];\n  from[$i] = memcpy(uniform$i, inputs[$i], sizeof "
          "uniform$i);\n");
    } else if (operand.kind == GFJIT_OPERAND_IN) {
      start += fill("  from[$i] = inputs[$i];\n");
      between += fill(pads ? "  $digit in$i[$group * $length] = {0};\n"
                             "  from[$i] = memcpy(in$i, (const $digit *)inputs[$i] + $length * "
                             "whole, $length * rest * sizeof *in$i);\n"
                           : "  from[$i] = (const $digit *)inputs[$i] + $length * whole;\n");
    } else if (operand.kind == GFJIT_OPERAND_OUT) {
      start += fill("  to[$i] = outputs[$i];\n");
      between += fill(pads ? "  $digit out$i[$group * @WORDS];\n  to[$i] = out$i;\n"
                           : "  to[$i] = ($digit *)outputs[$i] + @WORDS * whole;\n");
      if (pads)
        end.insert(0, fill("  memcpy(($digit *)outputs[$i] + @WORDS * whole, out$i, @WORDS * rest "
                           "* sizeof *out$i);\n"));
    } else {
      start += fill("  $digit shares$i[2][@WORDS];\n  to[$i] = shares$i[0];\n");
      between += fill("  to[$i] = shares$i[1];\n");
      end += source.fill(R"(  uint64_t sum$i[2][@WORDS];
  for (int i = 0; i < 2; ++i) $load(sum$i[i], shares$i[i], @WORDS);
  $add(sum$i[0], sum$i[0], sum$i[1]);
  $store(($digit *)outputs[$i], sum$i[0]);
)",
                         {{"i", index},
                          {"digit", digits.type()},
                          {"load", digits.load()},
                          {"add", kernels.kernel("add")},
                          {"store", digits.store()}});
    }
  };
  for (std::size_t i = 0; i < formula.inputs.size(); ++i) print(formula.inputs[i], i);
  for (std::size_t i = 0; i < formula.outputs.size(); ++i) print(formula.outputs[i], i);
  const std::string one_row = rows.empty() ? ""
                                           : "  if (count == 1) {\n    " + rows +
                                                 "(outputs, inputs, 1);\n    return;\n  }\n";
  return source.fill(R"(  const size_t rest = count % $group, whole = count - rest;
  if (rest == 0) {
    $groups(outputs, inputs, count);
    return;
  }
$one_row  void *to[$outputs];
  const void *from[$inputs] = {0};
$start  $groups(to, from, whole);
$between  $last;
$end)",
                     {{"group", compiled.group},
                      {"groups", groups},
                      {"one_row", one_row},
                      {"outputs", formula.outputs.size()},
                      {"inputs", std::max<std::size_t>(formula.inputs.size(), 1)},
                      {"start", start},
                      {"between", between},
                      {"last", pads ? groups + "(to, from, " + std::to_string(compiled.group) + ")"
                                    : rows + "(to, from, rest)"},
                      {"end", end}});
}

}  // namespace

std::string define_plain_formula(Kernels& kernels, const std::string& name,
                                 const runtime::CompiledFormula& compiled) {
  const Digits digits{kernels.source, compiled.digit_bytes};
  const std::size_t block_rows = plain_block_rows(compiled.formula.words);
  Schedule schedule = schedule_for_c(compiled.formula, digits.bytes);
  if (schedule.steps.size() > 1) schedule.block_rows = std::min(schedule.block_rows, block_rows);
  return define_schedule({compiled.formula, schedule, digits, kernels,
                          [&] { return batch_inversion(kernels, digits, block_rows); }},
                         kernels.key("formula_" + name));
}

std::string define_tuned_formula(TunedKernels& kernels, const std::string& name,
                                 const runtime::CompiledFormula& on_host) {
  const Digits digits{kernels.source, on_host.digit_bytes};
  const runtime::CompiledFormula compiled(on_host.formula, on_host.arithmetic,
                                          *kernels.planner.backend(), kernels.code,
                                          static_cast<int>(digits.bytes), {.fuses_rows = true});
  int parts = 0;
  const auto define = [&](const Schedule& schedule, std::size_t group, const std::string& kind) {
    const auto link = [&](const jit::Kernel& kernel) {
      return kernels
          .link(kernel, {"part_" + std::to_string(++parts) + "_of_" + name},
                std::string("void *const *outputs, const void *const *inputs") +
                    (group == 0 ? "" : ", size_t groups"))
          .front();
    };
    return define_schedule({compiled.formula, schedule, digits, kernels,
                            [&] { return tuned_batch_inversion(kernels, digits); }, link, group},
                           kernels.key(kind + name));
  };
  const bool is_fused =
      std::ranges::any_of(compiled.by_rows.steps,
                          [](const runtime::ArrayStep& step) { return step.kernel != nullptr; });
  const bool pads = compiled.in_lanes && can_pad(compiled);
  std::string rows;
  if (is_fused || !pads)
    rows = define(is_fused ? compiled.by_rows : schedule_for_c(compiled.formula, digits.bytes), 0,
                  "rows_of_");
  if (!compiled.in_lanes) return rows;
  const std::string groups = define(*compiled.in_lanes, compiled.group, "groups_of_");
  return kernels.source.define(kernels.key("formula_" + name), [&](const std::string& self) {
    return std::string("\n/* The formula for any count. The rows after the last whole group ") +
           (pads ? "are padded with zeros" : "go one at a time") + ". */\nstatic void " + self +
           "(" + array_parameters + ") {\n" + split_rows(kernels, compiled, groups, rows, pads) +
           "}\n";
  });
}

}  // namespace gfjit::exporting
