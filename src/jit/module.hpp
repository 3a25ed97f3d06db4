// Formulas in, kernels out. A kernel is one compiled function: emitted machine code or, on the
// portable target, an interpreted formula. A module holds kernels, and only it makes that choice.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "field/memory/table_arena.hpp"
#include "jit/backend.hpp"
#include "jit/code_bundle.hpp"
#include "jit/host/entry_pool.hpp"

namespace gfjit::jit {

// It can be called once its module is sealed, and lasts as long as that does.
class Kernel {
 public:
  // For a formula that takes addresses, or a lookup. `out` is an operand or is apart from both, and
  // each has room for all the formula's parts. In lanes, each is one group of elements.
  void operator()(std::uint64_t* out, const std::uint64_t* a,
                  const std::uint64_t* b = nullptr) const noexcept {
    if (function_ == nullptr) return interpreter_(out, a, b);
    if (is_in_lanes) return as<SweepFunction>()(1, out, a, b, nullptr);
    if (operands_ == 1) return as<UnaryFunction>()(out, a);
    as<BinaryFunction>()(out, a, b);
  }
  // The address of emitted code, and null for any other. The type must suit it.
  template <class Function>
  [[nodiscard]] Function as() const noexcept {
    return reinterpret_cast<Function>(function_);
  }
  // A plain pointer for any kernel. One that is interpreted takes an entry point from a limited
  // pool for it, so ask only for those that a user or a stopwatch must have.
  template <class Function>
  [[nodiscard]] Function pointer() {
    if (function_ == nullptr && !entry_) entry_.emplace(interpreter_, operands_, convention_);
    return reinterpret_cast<Function>(entry_ ? entry_->function() : function_);
  }

  // Annotated assembly, or the operations that are interpreted.
  [[nodiscard]] std::string listing() const;
  // Of emitted code, where it is the first kernel of its program.
  [[nodiscard]] Program program() const { return lower_(); }

  std::string name;
  CodeSize size;
  std::shared_ptr<const field::Formula> formula;  // if it is one
  std::span<const std::byte> tables;
  bool is_in_lanes = false;

 private:
  friend class Module;

  AnyFunction function_ = nullptr;
  std::size_t operands_ = 2;
  Convention convention_ = Convention::addresses;
  Interpreted interpreter_;
  std::optional<PooledEntry> entry_;
  // It is lowered again for a listing, which saves keeping the program.
  std::function<Program()> lower_;
  Target target_;
  std::optional<std::size_t> offset_;  // in the module's code
};

class Module {
 public:
  Module() : Module(std::make_shared<CodeBundle>()) {}
  explicit Module(std::shared_ptr<CodeBundle> code) : code_(std::move(code)) {}

  // Each `add` throws StackTooDeep, and then has added no kernel. Here `tables` already holds the
  // formula's, and outlives the module.
  Kernel& add(const Backend& backend, field::Formula formula,
              std::span<const std::byte> tables = {},
              const Signature& signature = Convention::addresses);
  // It first writes the formula's tables there.
  Kernel& add(const Backend& backend, field::Formula formula, field::TableSpace& space);
  // With an element in each lane, if the backend has lanes.
  Kernel& add_in_lanes(const Backend& backend, field::Formula formula);
  // A SweepFunction for each. They share their constants, and the first has the listing of all.
  std::vector<const Kernel*> add(const Backend& backend, std::string name,
                                 std::vector<Sweep> sweeps, int digit_bytes = word_bytes);
  // One for each of the program's kernels, in order. It gives the first, and they have no listing.
  Kernel& add(const Program& program, const Target& target);
  // Code that is no formula. On the portable target, `stand_in` takes its place.
  Kernel& add(std::string name, const Target& target, std::function<Program()> lower,
              Interpreted stand_in = {});

  // An ArrayFunction that calls it.
  Kernel& add(const Target& target, const BoundArrayFunction& bound);

  // Where the arena's tables fit one small page, they will move in among the code at the next seal,
  // and the arena then lets them go. It must last until then, and nothing writes to them later.
  void carry_if_small(field::TableArena& arena, const Target& target);

  // Makes all that was added callable. More may be added afterwards. Throws CodeRefused.
  void seal();
  void hide_from_debugger() { code_->hide_from_debugger(); }

  [[nodiscard]] const std::deque<Kernel>& kernels() const { return kernels_; }
  [[nodiscard]] CodeSize size() const { return code_->size(); }
  // The most that a call of any kernel takes.
  [[nodiscard]] std::size_t stack_bytes() const;

 private:
  // Where these tables will lie in the code, if they are carried.
  [[nodiscard]] std::optional<std::size_t> offset_of(std::span<const std::byte> tables) const;

  std::shared_ptr<CodeBundle> code_;
  std::deque<Kernel> kernels_;
  bool interprets_ = false;
  field::TableArena* carried_ = nullptr;
  std::size_t carried_offset_ = 0;  // in the code
};

}  // namespace gfjit::jit
