// Formulas in, function pointers out: emitted code, or the interpreter on the portable target.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "field/formula/formula.hpp"
#include "field/formula/interpreter.hpp"
#include "jit/binary/variant.hpp"
#include "jit/host/code_memory.hpp"
#include "jit/host/debugger_entry.hpp"
#include "jit/host/entry_pool.hpp"
#include "jit/host/perf_map.hpp"
#include "jit/host/target.hpp"
#include "jit/ir/program.hpp"

namespace gfjit::jit {

// What the manual promises of any kernel.
inline constexpr std::size_t most_kernel_stack_bytes = 24 << 10;
static_assert(field::Interpreter::stack_bytes <= most_kernel_stack_bytes);

// A race drops such a kernel, and a saved plan is made afresh. Anywhere else the portable path
// takes over, as for any code that is refused.
class StackTooDeep : public CodeRefused {
 public:
  explicit StackTooDeep(std::size_t bytes)
      : CodeRefused("emitted code would take " + std::to_string(bytes) +
                    " bytes of stack, and the limit is " +
                    std::to_string(most_kernel_stack_bytes)) {}
};

// The code of several kernels. Each `seal` maps those that were added since the last, which then
// have addresses. Tests put an emulator in its place.
class CodeBundle {
 public:
  explicit CodeBundle(std::size_t most_stack_bytes = most_kernel_stack_bytes)
      : most_stack_bytes_(most_stack_bytes) {}
  CodeBundle(const CodeBundle&) = delete;
  CodeBundle& operator=(const CodeBundle&) = delete;
  virtual ~CodeBundle() = default;

  // Gives the offsets of the program's kernels. Throws StackTooDeep.
  virtual std::vector<std::size_t> add(const Program& program, const Target& target);
  void seal();
  // For code that is timed and dropped. Under gdb, each piece that it is told of stops the process.
  void hide_from_debugger() { is_for_debugger_ = false; }

  [[nodiscard]] virtual AnyFunction at(std::size_t offset) const;
  [[nodiscard]] std::size_t instruction_bytes() const { return instruction_bytes_; }
  [[nodiscard]] std::size_t constant_bytes() const { return constant_bytes_; }
  // The most that a call of any takes.
  [[nodiscard]] std::size_t stack_bytes() const { return stack_bytes_; }

 private:
  struct Piece {
    explicit Piece(std::span<const std::uint8_t> code) : memory(code) {}

    CodeMemory memory;
    std::optional<DebuggerEntry> for_debugger;
  };

  PerfMap names_;  // it outlives the code
  std::size_t most_stack_bytes_;
  std::size_t stack_bytes_ = 0;
  bool is_for_debugger_ = true;
  std::vector<std::uint8_t> unsealed_;
  std::vector<CodeSymbol> unsealed_symbols_;
  std::map<std::size_t, Piece> sealed_;  // by their first offset
  std::size_t sealed_bytes_ = 0;
  std::size_t instruction_bytes_ = 0;
  std::size_t constant_bytes_ = 0;
};

class Kernel {
 public:
  // `tables` is the memory that holds the formula's tables, and outlives the kernel. Without a
  // bundle, it makes and seals one of its own.
  Kernel(const field::Formula& formula, const field::BinaryField& field, const Target& target,
         const Variant& variant, const std::byte* tables = nullptr,
         std::shared_ptr<CodeBundle> bundle = {}, Convention convention = Convention::addresses);

  // The type must suit the formula's operands and the convention.
  template <class Function>
  [[nodiscard]] Function as() const {
    return reinterpret_cast<Function>(entry_ ? entry_->function() : bundle_->at(offset_));
  }
  [[nodiscard]] UnaryFunction unary() const { return as<UnaryFunction>(); }
  [[nodiscard]] BinaryFunction binary() const { return as<BinaryFunction>(); }
  // Both are zero on the portable target.
  [[nodiscard]] std::size_t instruction_bytes() const { return instruction_bytes_; }
  [[nodiscard]] std::size_t constant_bytes() const { return constant_bytes_; }

 private:
  std::shared_ptr<const CodeBundle> bundle_;
  std::size_t offset_ = 0;
  std::unique_ptr<PooledEntry> entry_;

  std::size_t instruction_bytes_ = 0;
  std::size_t constant_bytes_ = 0;
};

// The most stack that a call of any of a field's kernels takes. `code` holds those that are
// emitted.
inline std::size_t kernel_stack_bytes(const Target& target, const CodeBundle& code) {
  return target.isa == Isa::portable ? field::Interpreter::stack_bytes : code.stack_bytes();
}

std::string listing(const Program& program, const Target& target);
// Its operations, for the portable target.
std::string listing(const field::Formula& formula);
// The kernel's annotated assembly, or on the portable target its operations.
std::string listing(const field::Formula& formula, const field::BinaryField& field,
                    const Target& target, const Variant& variant, const std::byte* tables);

}  // namespace gfjit::jit
