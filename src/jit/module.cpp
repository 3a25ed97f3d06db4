#include "jit/module.hpp"

#include <numeric>
#include <utility>

#include "field/formula/interpreter.hpp"

namespace gfjit::jit {

static_assert(field::Interpreter::stack_bytes <= most_kernel_stack_bytes);

std::string Kernel::listing() const {
  if (lower_) return jit::listing(lower_(), target_);
  std::string text = "; the portable path interprets this formula\n";
  for (field::Formula::Ref ref = 0; formula && ref < formula->operations().size(); ++ref)
    text += "; " + formula->describe(ref) + "\n";
  return text;
}

Kernel& Module::add(const Program& program, const Target& target) {
  const CodeSize before = size();
  const std::size_t first = kernels_.size();
  for (const std::size_t offset : code_->add(program, target))
    kernels_.emplace_back().offset_ = offset;
  Kernel& kernel = kernels_.at(first);
  kernel.size = {size().instructions - before.instructions, size().constants - before.constants};
  return kernel;
}

Kernel& Module::add(std::string name, const Target& target, std::function<Program()> lower,
                    Interpreted stand_in) {
  const bool emits = target.isa != Isa::portable;
  Kernel& first = emits ? add(lower(), target) : kernels_.emplace_back();
  first.name = std::move(name);
  first.target_ = target;
  first.interpreter_ = std::move(stand_in);
  if (emits) first.lower_ = std::move(lower);
  return first;
}

Kernel& Module::add(const Backend& backend, field::Formula formula,
                    std::span<const std::byte> tables, const Signature& signature) {
  formula.forget_columns();
  const auto kept = std::make_shared<const field::Formula>(std::move(formula));
  std::optional<std::int64_t> distance;
  if (const std::optional<std::size_t> offset = offset_of(tables))
    distance = -static_cast<std::int64_t>(code_->next_offset() - *offset);
  Kernel* kernel = nullptr;
  for (std::shared_ptr<const Backend> by = backend.copy(); kernel == nullptr;) {
    try {
      kernel = &add(
          kept->name, by->target,
          [=] {
            Program program = by->lower(*kept, tables.data(), signature);
            program.tables_offset = distance;
            return program;
          },
          by->emits_code() ? Interpreted() : by->interpret(*kept, tables.data()));
    } catch (const StackTooDeep&) {
      by = by->with_less_stack();
      if (!by) throw;
    }
  }
  interprets_ = interprets_ || !backend.emits_code();
  kernel->formula = kept;
  kernel->tables = tables;
  kernel->operands_ = kept->operands();
  kernel->convention_ = signature.convention;
  return *kernel;
}

Kernel& Module::add(const Backend& backend, field::Formula formula, field::TableSpace& space) {
  const std::span tables = space.take(backend.table_bytes(formula));
  backend.write_tables(formula, tables);
  return add(backend, std::move(formula), tables);
}

Kernel& Module::add_in_lanes(const Backend& backend, field::Formula formula) {
  if (backend.lanes(word_bytes) == 0) return add(backend, std::move(formula));
  Sweep sweep{"formula", formula, {{Sweep::Access::sliced, {}, formula.results()}}};
  for (std::size_t operand = 0; operand < formula.operands(); ++operand) {
    std::vector<field::Formula::Ref> parts(formula.parts());
    std::iota(parts.begin(), parts.end(), operand * parts.size());
    sweep.operands.push_back({Sweep::Access::sliced, std::move(parts)});
  }
  add(backend, formula.name + ", in lanes", {sweep});
  Kernel& kernel = kernels_.back();
  kernel.formula = std::make_shared<const field::Formula>(std::move(formula));
  kernel.is_in_lanes = true;
  return kernel;
}

std::vector<const Kernel*> Module::add(const Backend& backend, std::string name,
                                       std::vector<Sweep> sweeps, int digit_bytes) {
  const std::size_t first = kernels_.size();
  add(std::move(name), backend.target, [by = backend.copy(), all = std::move(sweeps), digit_bytes] {
    return by->lower_sweeps(all, digit_bytes);
  });
  std::vector<const Kernel*> added(kernels_.size() - first);
  for (std::size_t i = 0; i < added.size(); ++i) added[i] = &kernels_[first + i];
  return added;
}

Kernel& Module::add(const Target& target, const BoundArrayFunction& bound) {
  Kernel& kernel = add("entry", target, [=] {
    Program program;
    program.title = "formula";
    Builder code(program, target);
    const auto [outputs, inputs, count] = code.integer_parameters<3>();
    const auto address = [&](auto* pointer) {
      return code.emit(Op::integer, 0, {}, reinterpret_cast<std::uintptr_t>(pointer));
    };
    Routine routine = code.finish(
        "entry", {outputs, inputs, count, address(bound.context), address(bound.function)},
        Routine::Kind::forwarder);
    program.routines.push_back(std::move(routine));
    return program;
  });
  if (target.isa == Isa::portable) kernel.entry_.emplace(bound);
  return kernel;
}

void Module::carry_if_small(field::TableArena& arena, const Target& target) {
  if (!arena.pages().is_in_heap() || target.isa == Isa::portable) return;
  carried_offset_ = code_->reserve_data(arena.pages().size());
  carried_ = &arena;
}

std::optional<std::size_t> Module::offset_of(std::span<const std::byte> tables) const {
  if (carried_ == nullptr || tables.empty()) return std::nullopt;
  return carried_offset_ +
         static_cast<std::size_t>(tables.data() - carried_->pages().bytes().data());
}

void Module::seal() {
  if (carried_ != nullptr) code_->write_data(carried_offset_, carried_->pages().bytes());
  code_->seal();
  for (Kernel& kernel : kernels_) {
    if (kernel.offset_) kernel.function_ = code_->at(*kernel.offset_);
    if (const std::optional<std::size_t> offset = offset_of(kernel.tables))
      kernel.tables = {reinterpret_cast<const std::byte*>(code_->at(*offset)),
                       kernel.tables.size()};
  }
  if (carried_ != nullptr) std::exchange(carried_, nullptr)->release();
}

std::size_t Module::stack_bytes() const {
  return interprets_ ? field::Interpreter::stack_bytes : code_->stack_bytes();
}

}  // namespace gfjit::jit
