// The AArch64 back end.
#pragma once

#include "jit/encoding/encoder.hpp"

namespace gfjit::jit::aarch64 {

RegisterRules rules_for(const Target& target);
EncodedProgram encode_program(const Program& program, const Target& target, std::string* listing);

}  // namespace gfjit::jit::aarch64
