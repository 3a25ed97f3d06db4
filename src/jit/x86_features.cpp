#include "jit/x86_features.hpp"

#include <asmjit/core.h>

namespace gfjit::jit {

std::string cpu_model() {
  const asmjit::CpuInfo& cpu = asmjit::CpuInfo::host();
  std::string model = std::string(cpu.brand()) + ", family " + std::to_string(cpu.familyId()) +
                      ", model " + std::to_string(cpu.modelId());
  // A hypervisor may make up any name.
  std::erase_if(model, [](char c) { return c < ' ' || c > '~'; });
  return model;
}

Target detect_x86() {
#if defined(__x86_64__)
  const auto& cpu = asmjit::CpuInfo::host().features().x86();
  if (!cpu.hasSSE4_1() || !cpu.hasSSSE3() || !cpu.hasPCLMULQDQ()) return {};
  if (!cpu.hasAVX2() || !cpu.hasBMI() || !cpu.hasBMI2()) return {Isa::sse};
  const bool has_avx512 = cpu.hasAVX512_F() && cpu.hasAVX512_BW() && cpu.hasAVX512_DQ() &&
                          cpu.hasAVX512_VL() && cpu.hasAVX512_VBMI() && cpu.hasVPCLMULQDQ();
  return {has_avx512 ? Isa::avx512 : Isa::avx2, cpu.hasVPCLMULQDQ(), cpu.hasGFNI()};
#else
  return {};
#endif
}

}  // namespace gfjit::jit
