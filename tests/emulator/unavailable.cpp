// Takes the emulator's place in a build that lacks Zydis or SIMDe, so that the other tests link.
#include "emulator/emulator.hpp"

namespace gfjit::test::emulator {

class Emulator::Process {};

bool is_available() { return false; }

Emulator::Emulator(std::span<const std::uint8_t> /*code*/, const jit::Target& /*target*/) {
  throw Fault("the emulator needs Zydis 4 and SIMDe");
}

Emulator::~Emulator() = default;

std::uint64_t Emulator::call(std::initializer_list<std::uint64_t> /*arguments*/,
                             std::size_t /*entry*/) {
  return 0;
}

}  // namespace gfjit::test::emulator
