// Encodes programs, and keeps their machine code in executable memory.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "jit/host/code_memory.hpp"
#include "jit/host/debugger_entry.hpp"
#include "jit/host/functions.hpp"
#include "jit/host/perf_map.hpp"
#include "jit/host/target.hpp"
#include "jit/ir/program.hpp"

namespace gfjit::jit {

// What the manual promises of any kernel.
inline constexpr std::size_t most_kernel_stack_bytes = 24 << 10;

struct CodeSize {
  std::size_t instructions = 0;
  std::size_t constants = 0;

  [[nodiscard]] std::size_t bytes() const { return instructions + constants; }
};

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
  // Makes room for data among the code, and gives its offset. It is written before the next seal.
  std::size_t reserve_data(std::size_t bytes);
  void write_data(std::size_t offset, std::span<const std::byte> data);
  // Where the next program would start, after any data.
  [[nodiscard]] std::size_t next_offset() const { return sealed_bytes_ + unsealed_.size(); }
  void seal();
  // For code that is timed and dropped. Under gdb, each piece that it is told of stops the process.
  void hide_from_debugger() { is_for_debugger_ = false; }

  [[nodiscard]] virtual AnyFunction at(std::size_t offset) const;
  [[nodiscard]] CodeSize size() const { return size_; }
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
  CodeSize size_;
};

// Annotated assembly.
std::string listing(const Program& program, const Target& target);

}  // namespace gfjit::jit
