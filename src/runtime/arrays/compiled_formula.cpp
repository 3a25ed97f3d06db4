#include "runtime/arrays/compiled_formula.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "field/formula/scratch_places.hpp"
#include "runtime/arrays/segment_formula.hpp"

namespace gfjit::runtime {
namespace {

using field::ArrayFormula;

// These bound the time and memory of compiling. Each is in rough instructions.
constexpr std::size_t most_code_in_lanes = 1 << 21;
constexpr std::size_t most_code_in_rows = 1 << 17;
constexpr std::size_t most_code_masked = 1 << 13;

// A longer kernel for one row would keep its operands on the stack.
constexpr std::size_t most_nodes_in_row = 64;
constexpr std::size_t least_nodes_in_segment = 4;

// A padded group costs about as much as this many rows.
constexpr std::size_t rows_for_padding = 2;

std::size_t rough_code_size(const ArrayFormula& formula, const Schedule& schedule,
                            bool is_in_bytes) {
  // A longer product is a subroutine.
  const std::size_t product = 16 * formula.words * std::min<std::size_t>(formula.words, 4);
  std::size_t size = 0;
  for (const ArrayStep& step : schedule.steps) {
    for (const ArrayFormula::Ref ref : step.nodes) {
      const ArrayFormula::Node& node = formula.nodes[ref];
      const bool multiplies = node.kind == ArrayFormula::Kind::multiply;
      if (node.kind == ArrayFormula::Kind::add || node.kind == ArrayFormula::Kind::subtract) {
        size += 2 * formula.words;
      } else if (multiplies && formula.nodes[node.b].kind == ArrayFormula::Kind::constant) {
        size += formula.words <= 2 ? product / 4 : product;
      } else if (!is_in_bytes) {
        size += product;
      } else {
        size += multiplies ? 4 * product : 16 * product;
      }
    }
  }
  return size;
}

// The padding of a group is zeros in every array that the segment reads. `is_zero` is by node.
bool sums_padding(const ArrayFormula& formula, const ArrayStep& segment,
                  std::vector<bool>& is_zero) {
  for (const ArrayPlace& place : segment.reads) is_zero[place.value] = place.is_array;
  for (const ArrayFormula::Ref ref : segment.nodes)
    is_zero[ref] = formula.nodes[ref].gives_zero(is_zero);
  return std::ranges::any_of(segment.writes, [&](const ArrayPlace& place) {
    return !place.is_array && !is_zero[place.value];
  });
}

// Inversions go in batches. A long run of squarings is quicker by the field's tables, if it has
// any.
decltype(Schedule::Cuts::stands_alone) barriers_in_words(const Arithmetic& field) {
  constexpr std::size_t longest_run = 16;
  const std::size_t degree =
      field.is_binary() && !field.frobenius_ladder.empty() ? field.shape.degree() : 0;
  return [degree](const ArrayFormula::Node& node) {
    return node.kind == ArrayFormula::Kind::invert ||
           (node.kind == ArrayFormula::Kind::frobenius && node.number > longest_run &&
            node.number + 1 < degree);
  };
}

// The schedule's step, if it has exactly one.
const ArrayStep* only_step(const Schedule& schedule) {
  return schedule.once.empty() && schedule.steps.size() == 1 ? schedule.steps.data() : nullptr;
}

}  // namespace

CompiledFormula::CompiledFormula(ArrayFormula simple, const Arithmetic& field,
                                 const jit::Backend& backend, jit::Module& code, int bytes_of_digit,
                                 Extras extras)
    : formula(std::move(simple)),
      arithmetic(field),
      digit_bytes(static_cast<std::size_t>(bytes_of_digit)),
      element_bytes(formula.words * digit_bytes),
      by_rows(formula, {}, digit_bytes) {
  // Calls of the field's kernels always serve, so only they must keep to the limit on live values.
  const auto attempt = [&](const char* otherwise, auto work) {
    try {
      work();
    } catch (const jit::StackTooDeep& fault) {
      notes.push_back(std::string(fault.what()) + ", so " + otherwise);
    } catch (const field::FormulaTooLarge& fault) {
      notes.push_back(std::string(fault.what()) + ", so " + otherwise);
    }
  };
  if (backend.lanes(bytes_of_digit) > 0)
    attempt("it runs one row at a time", [&] { add_lanes(backend, code, extras.masks_groups); });
  // A group of bytes takes no longer than one row would.
  if (extras.fuses_rows && backend.emits_code() &&
      !(in_lanes && jit::has_byte_lanes(bytes_of_digit)))
    attempt("a single row calls the field's kernels", [&] { fuse_rows(backend, code); });
  lay_out_frame();
}

void CompiledFormula::lay_out_frame() {
  frame.outputs = formula.outputs.size();
  frame.inputs = formula.inputs.size();
  frame.entries = frame.outputs + frame.inputs +
                  std::max(by_rows.temporaries.size(), in_lanes ? in_lanes->temporaries.size() : 0);
  frame.bytes = frame.entries * sizeof(void*) + by_rows.held_bytes;
  for (std::uint32_t entry = 0; entry < frame.outputs + frame.inputs; ++entry) {
    const auto input = static_cast<std::uint32_t>(entry - frame.outputs);
    const ArrayFormula::Operand& operand =
        entry < frame.outputs ? formula.outputs[entry] : formula.inputs[input];
    const auto digits = static_cast<std::uint32_t>(operand.is_base ? 1 : formula.words);
    if (operand.is_array()) frame.arrays.push_back({operand.value, entry, digits, true});
    if (operand.kind == GFJIT_OPERAND_UNIFORM)
      frame.uniforms.push_back({operand.value, input, digits});
    if (operand.kind == GFJIT_OPERAND_SUM) frame.sums.push_back(entry);
  }
}

void CompiledFormula::fuse_rows(const jit::Backend& backend, jit::Module& code) {
  if (rough_code_size(formula, by_rows, false) > most_code_in_rows)
    throw field::FormulaTooLarge("the code for one row would be too long");
  Schedule fused(formula,
                 {barriers_in_words(arithmetic), formula.is_matrix ? SIZE_MAX : most_nodes_in_row},
                 digit_bytes);
  SegmentWriter writer(formula, arithmetic, backend, static_cast<int>(digit_bytes));
  for (ArrayStep& step : fused.steps) {
    if (step.kind != ArrayStep::Kind::segment) continue;
    jit::Kernel& kernel = code.add(backend, writer.formula(step), {}, writer.signature(step));
    kernel.name = "one row";
    step.kernel = &kernel;
  }
  by_rows = std::move(fused);
}

// Shorter segments have fewer uniforms and sums each, and so take less stack.
void CompiledFormula::add_lanes(const jit::Backend& backend, jit::Module& code, bool masks_groups) {
  for (std::size_t most_nodes = formula.nodes.size();; most_nodes /= 4) {
    try {
      return add_segments(backend, code, masks_groups, most_nodes);
    } catch (const jit::StackTooDeep&) {
      if (formula.is_matrix || most_nodes / 4 < least_nodes_in_segment) throw;
    }
  }
}

void CompiledFormula::add_segments(const jit::Backend& backend, jit::Module& code,
                                   bool masks_groups, std::size_t most_nodes) {
  const auto digit = static_cast<int>(digit_bytes);
  const bool is_in_bytes = jit::has_byte_lanes(digit);
  const std::size_t size = rough_code_size(formula, by_rows, is_in_bytes);
  if (size > most_code_in_lanes)
    throw field::FormulaTooLarge("the code for lanes would be too long");
  Schedule::Cuts cuts{barriers_in_words(arithmetic), most_nodes};
  if (is_in_bytes) cuts.stands_alone = [](const ArrayFormula::Node&) { return false; };
  Schedule schedule(formula, cuts, digit_bytes);
  if (!schedule.has(ArrayStep::Kind::segment)) return;
  const std::size_t lanes = backend.lanes(digit);
  if (schedule.block_rows < lanes)
    throw field::FormulaTooLarge("too many values wait for an inversion");
  const std::size_t vector_bytes = backend.vector_bytes(digit);
  const auto is_residues = [&](const ArrayFormula::Operand& input) {
    return input.is_base && input.is_array() && formula.words > 1;
  };
  const bool masks = masks_groups && backend.target.has_masked_accesses() &&
                     size <= most_code_masked &&
                     lanes * element_bytes <= jit::PartialGroup().masks.size() * vector_bytes &&
                     std::ranges::none_of(formula.inputs, is_residues);

  SegmentWriter writer(formula, arithmetic, backend, digit);
  std::vector<bool> is_zero(formula.nodes.size());
  std::size_t most_operands = 0;
  bool pairs = false;
  for (ArrayStep& step : schedule.steps) {
    if (step.kind != ArrayStep::Kind::segment) continue;
    std::vector<jit::Sweep> sweeps{writer.sweep(step)};
    if (masks) {
      sweeps.push_back(sweeps[0]);
      sweeps[1].name = "part of a group";
      sweeps[1].form = jit::Sweep::Form::partial;
    }
    const std::vector<const jit::Kernel*> kernels =
        code.add(backend, "in lanes", std::move(sweeps), digit);
    step.kernel = kernels.front();
    if (masks) step.partial = kernels.back();
    pairs = sums_padding(formula, step, is_zero) || pairs;
    most_operands = std::max(most_operands, step.arrays.size());
  }

  group = lanes;
  pads_in_pairs_ = pairs && arithmetic.is_binary();
  group_bits_ = std::countr_zero(lanes);
  vector_bytes_ = vector_bytes;
  can_pad_ = (masks || most_operands * lanes * element_bytes <= most_padding_bytes) &&
             pairs == pads_in_pairs_;
  const auto has_sum = [](const ArrayStep& step) { return !step.sums.empty(); };
  if (!arithmetic.is_binary() && std::ranges::any_of(schedule.steps, has_sum))
    schedule.block_rows = std::min(schedule.block_rows, jit::most_summed_groups * lanes);
  const bool is_row_cheap = !is_in_bytes || by_rows.steps.size() == 1;
  most_single_rows_ = !masks && is_row_cheap ? std::min(rows_for_padding, lanes - 1) : 0;
  if (digit == jit::word_bytes) most_single_rows_ = std::max<std::size_t>(most_single_rows_, 1);
  in_lanes = std::move(schedule);
}

void CompiledFormula::bind() {
  if (const ArrayStep* step = only_step(by_rows); step != nullptr && step->kernel != nullptr) {
    row_ = step->kernel->as<jit::RowFunction>();
  } else {
    call_ = step;
  }
  segment_ = in_lanes ? only_step(*in_lanes) : nullptr;
  if (segment_ == nullptr) return;
  most_in_one_call_ = in_lanes.value().block_rows;
  whole_ = segment_->kernel->as<jit::GroupsFunction>();
  if (segment_->partial != nullptr && can_pad_ && !pads_in_pairs_)
    partial_ = segment_->partial->as<jit::PartialFunction>();
}

}  // namespace gfjit::runtime
