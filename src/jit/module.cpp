#include "jit/module.hpp"

#include <algorithm>
#include <iterator>
#include <stdexcept>
#include <utility>

#include "jit/binary/lowering.hpp"
#include "jit/encoding/encoder.hpp"
#include "jit/host/debug_object.hpp"

namespace gfjit::jit {

using field::Formula;

namespace {

// Operations in line share their loads and constants, which then wait on the stack. So a kernel
// that is too deep gets a second try with each as a subroutine.
template <class Use>
auto within_stack(Variant variant, Use use) {
  try {
    return use(variant);
  } catch (const StackTooDeep&) {
    variant.inline_limit = 0;
    return use(variant);
  }
}

}  // namespace

std::vector<std::size_t> CodeBundle::add(const Program& program, const Target& target) {
  EncodedProgram encoded = encode(program, target, nullptr);
  if (encoded.stack_bytes > most_stack_bytes_) throw StackTooDeep(encoded.stack_bytes);
  // A caller built with Clang's -fsanitize=function reads the bytes before a function.
  if (unsealed_.empty()) unsealed_.resize(max_vector_bytes);
  for (EncodedRoutine& routine : encoded.routines) {
    std::string name = "gfjit " + program.title + ": " + program.routines[routine.routine].name;
    unsealed_symbols_.push_back({std::move(name), unsealed_.size() + routine.offset, routine.bytes,
                                 std::move(routine.unwinding)});
  }
  // A program's length is a multiple of its alignment.
  for (std::size_t& entry : encoded.entries) entry += sealed_bytes_ + unsealed_.size();
  unsealed_.insert(unsealed_.end(), encoded.bytes.begin(), encoded.bytes.end());
  instruction_bytes_ += encoded.bytes.size() - encoded.constant_bytes;
  constant_bytes_ += encoded.constant_bytes;
  stack_bytes_ = std::max(stack_bytes_, encoded.stack_bytes);
  return std::move(encoded.entries);
}

void CodeBundle::seal() {
  if (unsealed_.empty()) return;
  Piece& piece = sealed_.try_emplace(sealed_bytes_, unsealed_).first->second;
  if (is_for_debugger_)
    piece.for_debugger.emplace(
        debug_object(piece.memory.address(), unsealed_.size(), unsealed_symbols_));
  names_.publish(piece.memory.address(), unsealed_.size(), std::exchange(unsealed_symbols_, {}));
  sealed_bytes_ += std::exchange(unsealed_, {}).size();
}

AnyFunction CodeBundle::at(std::size_t offset) const {
  if (offset >= sealed_bytes_) throw std::logic_error("a kernel is not yet sealed");
  const auto& [first, piece] = *std::prev(sealed_.upper_bound(offset));
  return reinterpret_cast<AnyFunction>(static_cast<std::byte*>(piece.memory.address()) + offset -
                                       first);
}

Kernel::Kernel(const Formula& formula, const field::BinaryField& field, const Target& target,
               const Variant& variant, const std::byte* tables, std::shared_ptr<CodeBundle> bundle,
               Convention convention) {
  if (target.isa == Isa::portable) {
    entry_ = std::make_unique<PooledEntry>(field::Interpreter(field, formula, tables),
                                           formula.operands(), convention);
    return;
  }
  const bool is_alone = !bundle;
  if (is_alone) bundle = std::make_shared<CodeBundle>();
  const std::size_t instructions_before = bundle->instruction_bytes();
  const std::size_t constants_before = bundle->constant_bytes();
  offset_ = within_stack(variant, [&](const Variant& tried) {
    return bundle->add(lower(formula, field, target, tried, tables, convention), target).front();
  });
  instruction_bytes_ = bundle->instruction_bytes() - instructions_before;
  constant_bytes_ = bundle->constant_bytes() - constants_before;
  if (is_alone) bundle->seal();
  bundle_ = std::move(bundle);
}

std::string listing(const Program& program, const Target& target) {
  std::string text;
  encode(program, target, &text);
  return text;
}

std::string listing(const Formula& formula, const field::BinaryField& field, const Target& target,
                    const Variant& variant, const std::byte* tables) {
  if (target.isa == Isa::portable) return listing(formula);
  return within_stack(variant, [&](const Variant& tried) {
    std::string text;
    const EncodedProgram encoded =
        encode(lower(formula, field, target, tried, tables), target, &text);
    if (encoded.stack_bytes > most_kernel_stack_bytes) throw StackTooDeep(encoded.stack_bytes);
    return text;
  });
}

std::string listing(const Formula& formula) {
  std::string text = "; the portable path interprets this formula\n";
  for (Formula::Ref ref = 0; ref < formula.operations().size(); ++ref)
    text += "; " + formula.describe(ref) + "\n";
  return text;
}

}  // namespace gfjit::jit
