#include "jit/host/host_cpu.hpp"

#ifdef __AARCH64EL__
#include <sys/auxv.h>

#include "field/memory/kernel_file.hpp"
#else
#include <array>
#include <atomic>
#include <new>

#include "field/memory/process_lock.hpp"
#include "jit/host/asmjit.hpp"
#endif

namespace gfjit::jit {

#ifdef __AARCH64EL__
// Always the first core's, since a thread may move between cores of different kinds.
std::string cpu_model() {
  field::KernelFile file("/sys/devices/system/cpu/cpu0/regs/identification/midr_el1");
  const std::optional<std::string_view> line = file.next("");
  return line ? "AArch64, MIDR " + std::string(line->substr(0, line->find('\n'))) : "AArch64";
}

Target host_target() {
  const unsigned long features = getauxval(AT_HWCAP);
  if ((features & HWCAP_ASIMD) == 0 || (features & HWCAP_PMULL) == 0) return {};
  return {.isa = Isa::neon, .eor3 = (features & HWCAP_SHA3) != 0};
}
#else
namespace {

// asmjit is asked once. Its first calls race with each other, and version 1.9 has a constructor
// that erases the answer, which in a static build can run after an init.
const asmjit::CpuInfo& host_cpu() noexcept {
  alignas(asmjit::CpuInfo) static constinit std::array<std::byte, sizeof(asmjit::CpuInfo)> room{};
  static constinit std::atomic<const asmjit::CpuInfo*> kept = nullptr;
  static constinit std::atomic<pid_t> holder = 0;
  if (kept == nullptr) {
    const field::ProcessLock lock(holder);
    if (kept == nullptr) kept = new (room.data()) asmjit::CpuInfo(asmjit::CpuInfo::host());
  }
  return *kept;
}

}  // namespace

#ifdef __x86_64__
VectorRegisters host_vector_registers() noexcept {
  using X86 = asmjit::CpuFeatures::X86;
  const asmjit::CpuFeatures& cpu = host_cpu().features();
  return {.are_wide = cpu.has(X86::kAVX), .are_thirty_two = cpu.has(X86::kAVX512_VL)};
}
#endif

std::string cpu_model() {
  const asmjit::CpuInfo& cpu = host_cpu();
  std::string model = std::string(cpu.brand()) + ", family " +
                      std::to_string(cpu.GFJIT_ASMJIT_NAME(familyId, family_id)()) + ", model " +
                      std::to_string(cpu.GFJIT_ASMJIT_NAME(modelId, model_id)());
  // A hypervisor may make up any name.
  std::erase_if(model, [](char c) { return c < ' ' || c > '~'; });
  return model;
}

Target host_target() {
#ifdef __x86_64__
  using X86 = asmjit::CpuFeatures::X86;
  const auto has = [&cpu = host_cpu().features()](auto... features) {
    return (cpu.has(features) && ...);
  };
  if (!has(X86::kSSE4_1, X86::kSSSE3, X86::kPCLMULQDQ)) return {};
  if (!has(X86::kAVX2, X86::kBMI, X86::kBMI2)) return {Isa::sse};
  const bool has_avx512 = has(X86::kAVX512_F, X86::kAVX512_BW, X86::kAVX512_DQ, X86::kAVX512_VL,
                              X86::kAVX512_VBMI, X86::kAVX512_IFMA, X86::kVPCLMULQDQ);
  return {has_avx512 ? Isa::avx512 : Isa::avx2, has(X86::kVPCLMULQDQ), has(X86::kGFNI)};
#else
  return {};
#endif
}
#endif

}  // namespace gfjit::jit
