// Shows emitted code to a debugger, by the list that GDB's manual describes in "JIT Compilation
// Interface". The list is the library's own, and nothing in the process reads it.
#pragma once

#include <cstdint>
#include <string>

namespace gfjit::jit {

// GDB fixes the layout.
struct DebuggerLink {
  DebuggerLink* next = nullptr;
  DebuggerLink* previous = nullptr;
  const char* object = nullptr;
  std::uint64_t object_bytes = 0;
};

// While it lives, a debugger or a core dump has the ELF object.
class DebuggerEntry {
 public:
  explicit DebuggerEntry(std::string object);
  DebuggerEntry(const DebuggerEntry&) = delete;
  DebuggerEntry& operator=(const DebuggerEntry&) = delete;
  ~DebuggerEntry();

 private:
  std::string object_;
  DebuggerLink link_;
};

}  // namespace gfjit::jit
