// How a debugger gets from any instruction of emitted code to the caller's frame.
#pragma once

#include <cstddef>
#include <cstdint>

namespace gfjit::jit {

// As in DWARF, whose numbers the registers have. A routine's frame address is the stack pointer
// that its caller had just before the call.
struct UnwindRule {
  enum class Kind : std::uint8_t {
    frame_address,  // it is now the register plus `bytes`
    saved           // the caller's value of the register now lies `bytes` below it
  };

  std::size_t offset = 0;  // of the first instruction for which the rule holds
  Kind kind = Kind::frame_address;
  std::uint8_t reg = 0;
  int bytes = 0;
};

namespace dwarf {
inline constexpr std::uint8_t x86_rbp = 6;
inline constexpr std::uint8_t x86_rsp = 7;
inline constexpr std::uint8_t x86_return_address = 16;
inline constexpr std::uint8_t arm_return_address = 30;
inline constexpr std::uint8_t arm_sp = 31;
inline constexpr std::uint8_t arm_v0 = 64;
}  // namespace dwarf

}  // namespace gfjit::jit
