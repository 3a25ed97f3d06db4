#include "jit/encoding/cpu_check.hpp"

#include <cstdint>
#include <string_view>
#include <vector>

#include "field/source_text.hpp"

namespace gfjit::jit {
namespace {

enum class Reported : std::uint8_t { leaf_1_ecx, leaf_7_ebx, leaf_7_ecx, hwcap };

struct CpuFeature {
  std::string_view name;
  Reported place;
  int bit;
};

std::vector<CpuFeature> needs_of(const Target& target) {
  using enum Reported;
  std::vector<CpuFeature> all;
  const auto need = [&](bool is_needed, std::initializer_list<CpuFeature> features) {
    if (is_needed) all.insert(all.end(), features);
  };
  const bool is_arm = target.isa == Isa::neon;
  need(is_arm, {{"NEON", hwcap, 1}, {"PMULL", hwcap, 4}});
  need(target.eor3, {{"SHA3", hwcap, 17}});
  need(!is_arm,
       {{"SSSE3", leaf_1_ecx, 9}, {"SSE4.1", leaf_1_ecx, 19}, {"PCLMULQDQ", leaf_1_ecx, 1}});
  need(!is_arm && target.isa != Isa::sse, {{"OSXSAVE", leaf_1_ecx, 27},
                                           {"AVX", leaf_1_ecx, 28},
                                           {"AVX2", leaf_7_ebx, 5},
                                           {"BMI1", leaf_7_ebx, 3},
                                           {"BMI2", leaf_7_ebx, 8}});
  need(target.isa == Isa::avx512, {{"AVX512F", leaf_7_ebx, 16},
                                   {"AVX512DQ", leaf_7_ebx, 17},
                                   {"AVX512IFMA", leaf_7_ebx, 21},
                                   {"AVX512BW", leaf_7_ebx, 30},
                                   {"AVX512VL", leaf_7_ebx, 31},
                                   {"AVX512VBMI", leaf_7_ecx, 1}});
  need(target.wide_clmul, {{"VPCLMULQDQ", leaf_7_ecx, 10}});
  need(target.gfni, {{"GFNI", leaf_7_ecx, 8}});
  return all;
}

std::string mask_of(const Target& target, Reported place) {
  std::uint64_t mask = 0;
  for (const CpuFeature& feature : needs_of(target))
    mask |= feature.place == place ? std::uint64_t{1} << feature.bit : 0;
  return field::hex_literal(mask);
}

std::string x86_check(const Target& target, const std::string& label) {
  const auto require = [&](const std::string& in, const std::string& mask) {
    return "  not " + in + "\n  test " + in + ", " + mask + "\n  jnz " + label + "\n";
  };
  std::string text =
      "  endbr64\n  push rbx\n  .cfi_def_cfa_offset 16\n  .cfi_offset rbx, -16\n  xor esi, esi\n"
      "  mov eax, 1\n  cpuid\n" +
      require("ecx", mask_of(target, Reported::leaf_1_ecx));
  if (target.isa != Isa::sse) {
    text += "  /* The system must save the wide registers. */\n  xor ecx, ecx\n  xgetbv\n" +
            require("eax", target.isa == Isa::avx512 ? "0xe6" : "0x6") +
            "  xor eax, eax\n  cpuid\n  cmp eax, 7\n  jb " + label +
            "\n  mov eax, 7\n  xor ecx, ecx\n  cpuid\n" +
            require("ebx", mask_of(target, Reported::leaf_7_ebx)) +
            require("ecx", mask_of(target, Reported::leaf_7_ecx));
  }
  return text + "  mov esi, 1\n" + label +
         ":\n  mov eax, esi\n  pop rbx\n  .cfi_def_cfa_offset 8\n  ret\n";
}

std::string arm_check(const Target& target) {
  return "  hint 34 /* bti c */\n"
         "#ifdef __linux__\n"
         "  sign_return_address\n"
         "  stp x29, x30, [sp, -16]!\n"
         "  .cfi_def_cfa_offset 16\n  .cfi_offset 29, -16\n  .cfi_offset 30, -8\n"
         "  mov x29, sp\n"
         "  mov x0, 16 /* AT_HWCAP */\n"
         "  bl getauxval\n"
         "  mov w1, " +
         mask_of(target, Reported::hwcap) + " & 0xffff\n  movk w1, " +
         mask_of(target, Reported::hwcap) +
         " >> 16, lsl 16\n"
         "  bics wzr, w1, w0\n"
         "  cset w0, eq\n"
         "  ldp x29, x30, [sp], 16\n"
         "  .cfi_def_cfa_offset 0\n  .cfi_restore 29\n  .cfi_restore 30\n"
         "  check_return_address\n"
         "#else /* Only the system can tell, and each is asked in its own way. */\n"
         "  mov w0, 0\n"
         "#endif\n"
         "  ret\n";
}

}  // namespace

std::string cpu_check(const Target& target, const std::string& label) {
  return target.isa == Isa::neon ? arm_check(target) : x86_check(target, label);
}

std::string features_of(const Target& target) {
  const std::vector<CpuFeature> all = needs_of(target);
  std::string text;
  for (const CpuFeature& feature : all)
    text.append(text.empty() ? "" : &feature == &all.back() ? " and " : ", ").append(feature.name);
  return text;
}

}  // namespace gfjit::jit
