#include "runtime/extend/staged_kernel.hpp"

#include <algorithm>
#include <numeric>

#include "jit/lanes/root_sweep.hpp"
#include "runtime/calls/batch_inversion.hpp"

namespace gfjit::runtime {
namespace {

using field::Barrier;

jit::Sweep sweep_of(const field::Stage& stage, std::size_t own_slots, std::size_t record_slots,
                    bool runs_backward) {
  using Access = jit::Sweep::Access;
  std::vector<field::Formula::Ref> slots(own_slots);
  std::iota(slots.begin(), slots.end(), 0);
  jit::Sweep sweep{
      "stage",
      stage.formula,
      {{Access::sliced, slots, stage.formula.results(), record_slots, stage.first_result}},
      runs_backward};
  if (stage.carried) {
    sweep.operands.resize(3);
    sweep.operands.push_back({Access::carried, {own_slots}, {*stage.carried}});
  }
  return sweep;
}

}  // namespace

std::size_t StageTools::root_table_bytes(const field::BinaryField& field,
                                         const jit::Target& target) {
  return jit::sweep_variants(field, target).empty() ? 0
                                                    : jit::RootSweep(field, target).table_bytes();
}

void StageTools::write_root_table(std::span<std::byte> table, const field::BinaryField& field,
                                  const jit::Target& target) {
  if (!table.empty()) jit::RootSweep(field, target).write_table(table);
}

StagedKernel::StagedKernel(const field::StagedFormula& formula, const StageTools& tools,
                           jit::Module& code, std::size_t slots)
    : arithmetic_(&tools.arithmetic),
      layout_{std::max<std::size_t>(tools.backend.lanes(jit::word_bytes), 1),
              arithmetic_->shape.part_words(), std::max(slots, formula.slots)},
      root_table_(tools.root_table.data()) {
  const jit::BinaryBackend& backend = tools.backend;
  for (const field::Stage& stage : formula.stages) {
    Step step{.runs_backward = !steps_.empty() && steps_.back().barrier == Barrier::invert_streams,
              .first_result = stage.first_result,
              .barrier = stage.barrier};
    if (stage.numerator.degree() > 0)
      step.numerator = stage.numerator.to_words(static_cast<int>(arithmetic_->shape.words()));
    step.kernel =
        tools.has_lanes()
            ? code.add(backend, "stage",
                       {sweep_of(stage, formula.slots, layout_.slots, step.runs_backward)})
                  .front()
            : &code.add(backend, stage.formula);
    if (stage.barrier == Barrier::solve_part && roots_ == nullptr) {
      roots_ =
          &code.add("roots", backend.target,
                    [backend, stride = layout_.group * layout_.record_words() * jit::word_bytes] {
                      return jit::RootSweep(backend.field, backend.target)
                          .lower(backend.sweep_variant.value().vector_bytes, stride);
                    });
      root_scratch_words_ =
          jit::RootSweep(backend.field, backend.target).scratch_bytes() / jit::word_bytes;
    }
    steps_.push_back(std::move(step));
  }
}

std::size_t StagedKernel::block() const { return jit::groups_in_block * layout_.group; }

std::size_t StagedKernel::scratch_words(std::size_t count) const {
  return layout_.group == 1 ? count * arithmetic_->shape.words() : root_scratch_words_;
}

// The streams lie in the base field, and the field's kernels may be an extension's.
void StagedKernel::invert_streams(const Step& step, std::uint64_t* streams) const {
  const std::size_t part_words = layout_.part_words;
  const std::size_t words = arithmetic_->shape.words();
  Group<std::uint64_t> whole;
  std::fill_n(whole.begin(), layout_.group * words, 0);
  for (std::size_t i = 0; i < layout_.group; ++i)
    std::copy_n(streams + i * part_words, part_words, &whole[i * words]);
  invert_batch(*arithmetic_, whole.data(), whole.data(), layout_.group);
  for (std::size_t i = 0; i < layout_.group; ++i) {
    std::uint64_t* inverse = &whole[i * words];
    if (!step.numerator.empty()) arithmetic_->multiply(inverse, inverse, step.numerator.data());
    std::copy_n(inverse, part_words, streams + i * part_words);
  }
}

void StagedKernel::invert(std::uint64_t* records, std::size_t slot, std::size_t count,
                          std::uint64_t* scratch) const {
  if (count == 1) {
    std::uint64_t* element = records + layout_.offset(0, slot);
    return arithmetic_->invert(element, element);
  }
  const std::size_t words = arithmetic_->shape.words();
  for (std::size_t i = 0; i < count; ++i)
    layout_.read(scratch + i * words, records, i, slot, words);
  invert_batch(*arithmetic_, scratch, scratch, count);
  for (std::size_t i = 0; i < count; ++i)
    layout_.write(records, i, slot, scratch + i * words, words);
}

void StagedKernel::solve(std::uint64_t* records, std::size_t slot, std::size_t count) const {
  const std::size_t words = arithmetic_->shape.words();
  for (std::size_t i = 0; i < count; ++i) {
    if (layout_.group == 1) {
      std::uint64_t* element = records + layout_.offset(i, slot);
      arithmetic_->quadratic_root(element, element);
      continue;
    }
    ElementWords element;
    layout_.read(element.data(), records, i, slot, words);
    arithmetic_->quadratic_root(element.data(), element.data());
    layout_.write(records, i, slot, element.data(), words);
  }
}

bool StagedKernel::run_steps(std::uint64_t* records, std::size_t count, std::uint64_t* scratch,
                             bool checks_divisors) const noexcept {
  Group<std::uint64_t> streams;
  for (const Step& step : steps_) {
    const std::size_t slot = step.first_result;
    if (step.barrier == Barrier::invert_streams) {
      std::fill_n(streams.begin(), layout_.group * layout_.part_words, 0);
      for (std::size_t i = 0; i < layout_.group; ++i) streams[i * layout_.part_words] = 1;
    }
    if (layout_.group == 1) {
      for (std::size_t i = 0; i < count; ++i) {
        (*step.kernel)(records + layout_.offset(i, slot), records + layout_.offset(i, 0));
      }
    } else {
      const std::size_t groups = layout_.groups_for(count);
      const std::size_t first = step.runs_backward ? (groups - 1) * layout_.group : 0;
      step.kernel->as<jit::SweepFunction>()(groups, records + layout_.offset(first, 0), nullptr,
                                            nullptr, streams.data());
    }
    if (step.barrier == Barrier::invert_streams) {
      for (std::size_t i = 0; checks_divisors && i < layout_.group; ++i) {
        if (field::mask_unless_zero(&streams[i * layout_.part_words], layout_.part_words) == 0)
          return false;
      }
      invert_streams(step, streams.data());
    }
    if (step.barrier == Barrier::invert) invert(records, slot, count, scratch);
    if (step.barrier == Barrier::solve) solve(records, slot, count);
    if (step.barrier == Barrier::solve_part) {
      roots_->as<jit::RootFunction>()((count + block() - 1) / block(),
                                      records + layout_.offset(0, slot), root_table_, scratch);
    }
  }
  return true;
}

}  // namespace gfjit::runtime
