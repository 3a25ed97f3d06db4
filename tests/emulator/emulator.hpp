// Runs emitted x86-64 code on a CPU that the host need not be, in this process's own memory.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <stdexcept>

#include "jit/host/target.hpp"

namespace gfjit::test::emulator {

// The code did what the CPU or the ABI forbids, or what the emulator does not know.
class Fault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// False in a build without Zydis or SIMDe, where making an Emulator throws.
bool is_available();

inline std::uint64_t address_of(const void* pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer);
}

class Emulator {
 public:
  // `code` is position-independent. The CPU has no more than `target`.
  Emulator(std::span<const std::uint8_t> code, const jit::Target& target);
  ~Emulator();

  // With up to six arguments, and garbage in the stack and in every other register. Gives rax.
  std::uint64_t call(std::initializer_list<std::uint64_t> arguments, std::size_t entry = 0);

 private:
  class Process;
  std::unique_ptr<Process> process_;
};

}  // namespace gfjit::test::emulator
