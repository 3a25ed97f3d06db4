// The x86-64 back end.
#pragma once

#include "jit/encoding/encoder.hpp"

namespace gfjit::jit::x86_64 {

RegisterRules rules_for(const Program& program, const Target& target);
EncodedProgram encode_program(const Program& program, const Target& target, std::string* listing);

}  // namespace gfjit::jit::x86_64
