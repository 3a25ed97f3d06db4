#include "jit/encoding/encoder.hpp"

#include "jit/encoding/arm_encoder.hpp"
#include "jit/encoding/x86_encoder.hpp"

namespace gfjit::jit {

RegisterRules register_rules(const Program& program, const Target& target) {
  return target.isa == Isa::neon ? aarch64::rules_for(target) : x86_64::rules_for(program, target);
}

EncodedProgram encode(const Program& program, const Target& target, std::string* listing) {
  return target.isa == Isa::neon ? aarch64::encode_program(program, target, listing)
                                 : x86_64::encode_program(program, target, listing);
}

}  // namespace gfjit::jit
