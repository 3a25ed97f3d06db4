// Programs as one file of assembly, for the C preprocessor, a GNU or LLVM assembler and an ELF
// linker. Its code is position-independent, and its symbols are hidden.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "jit/encoding/encoder.hpp"

namespace gfjit::jit {

class SourceFile {
 public:
  // Each symbol of its own is `prefix` and then a digit.
  SourceFile(const Target& target, std::string prefix);

  // `entries` names the program's kernels, in order.
  void add(Program program, std::span<const std::string> entries,
           std::span<const std::byte> tables = {});
  // As cpu_check.
  void add_cpu_check(const std::string& entry);

  // For #if: whether the compiler's target can take this code.
  [[nodiscard]] std::string condition() const;
  // Where the condition is false, or `opt_out` is defined, it assembles to its notes alone.
  [[nodiscard]] std::string text(const std::string& opt_out) const;

 private:
  Target target_;
  std::string prefix_;
  int programs_ = 0;
  std::string code_;
  std::string data_;
};

}  // namespace gfjit::jit
