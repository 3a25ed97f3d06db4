#include "runtime/init/compiled_field.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "runtime/calls/batch_inversion.hpp"
#include "runtime/request/log.hpp"

namespace gfjit::runtime {

CompiledField::CompiledField(std::shared_ptr<const FieldPlanner> decided, field::TableArena arena)
    : planner(std::move(decided)), budget(std::move(arena)), arithmetic(planner->arithmetic()) {
  const Log log;
  log.info("the plan is " + planner->summary());
  add_kernels();
  planner->check(arithmetic);
  arrays.bind_and_check();
  for (const std::string& note : notes()) log.info(note);
}

void CompiledField::add_kernels() {
  std::vector<PlannedKernel> planned = planner->kernels();
  std::size_t bytes = 0;
  for (const PlannedKernel& kernel : planned) {
    bytes += kernel.backend->table_bytes(kernel.formula);
    is_constant_time = is_constant_time && kernel.backend->is_constant_time(kernel.formula);
  }
  if (request.constant_time && !is_constant_time)
    throw std::invalid_argument("it would break constant time");
  const field::TableArena::Claim claim = budget.claim(bytes);
  budget.map();
  field::TableSpace space = budget.space_of(claim);
  // A curve writes its own tables after the field's code is sealed.
  if (claim.earlier == 0) code.carry_if_small(budget, request.target);

  std::vector<std::pair<const PlannedKernel::Bind*, jit::Kernel*>> binds;
  for (PlannedKernel& next : planned) {
    jit::Kernel& kernel = code.add(*next.backend, std::move(next.formula), space);
    binds.emplace_back(&next.bind, &kernel);
    if (next.bind_on_words)
      binds.emplace_back(&next.bind_on_words, &code.add(*next.backend, *kernel.formula,
                                                        kernel.tables, jit::Convention::words));
    if (!next.reported) continue;
    operations_.push_back(*next.reported);
    if (next.reported->is_tuned) tuned_.push_back(&kernel);
  }
  add_arrays();
  for (const auto& [bind, kernel] : binds) (*bind)(arithmetic, *kernel);
}

// It seals the code.
void CompiledField::add_arrays() {
  const std::shared_ptr<const jit::Backend> backend = planner->backend();
  arrays.compile(arithmetic, *backend, code);
  if (arrays.listed_kernel() != nullptr && request.operations.has(profile::Operation::arrays))
    tuned_.push_back(arrays.listed_kernel());
  const BatchKernels batch(arithmetic, *backend, code);
  code.seal();
  batch.bind(arithmetic);
}

std::vector<std::string> CompiledField::notes() const {
  std::vector<std::string> all = request.notes;
  std::ranges::copy(planner->notes, back_inserter(all));
  if (request.lacks_clock && planner->effort() == profile::Effort::estimate)
    all.emplace_back(profile::coarse_clock_note);
  std::ranges::copy(budget.pages().fallbacks(), back_inserter(all));
  return all;
}

Report CompiledField::report() const {
  Report report{.request = request,
                .pages = budget.pages(),
                .inversion = inversion(),
                .listed = tuned_,
                .operations = operations_,
                .table_bytes = budget.pages().size(),
                .code_bytes = code.size().bytes(),
                .stack_bytes = code.stack_bytes(),
                .is_constant_time = is_constant_time,
                .outcome = outcome,
                .notes = notes(),
                .title = planner->title(),
                .effort = planner->effort()};
  planner->describe(report);
  return report;
}

std::unique_ptr<CompiledField> init_field(const std::shared_ptr<FieldPlanner>& planner,
                                          const Start& start,
                                          std::optional<field::TableArena> arena) {
  const Request& request = planner->request;
  if (!arena) arena.emplace(request.budget_bytes, request.pages);
  std::unique_ptr<CompiledField> compiled;
  ProfileOutcome outcome;
  if (start.profile) {
    outcome = try_profile(request, start.profile, [&](std::string_view saved) {
      planner->load(arena->left(), saved);
      compiled = std::make_unique<CompiledField>(planner, *arena);
    });
  }
  if (!compiled) {
    Log().info(planner->title() + " on the " + std::string(jit::name_of(request.target.isa)) +
               " target");
    planner->tune(arena->left(), start.chain);
    compiled = std::make_unique<CompiledField>(planner, *arena);
    planner->time_inversion(compiled->arithmetic, compiled->inversion().tables);
  }
  compiled->chain = start.chain;
  compiled->outcome = std::move(outcome);
  return compiled;
}

}  // namespace gfjit::runtime
