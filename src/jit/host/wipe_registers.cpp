#include "jit/host/wipe_registers.hpp"

#include "jit/host/host_cpu.hpp"

// On Linux x18 is one more scratch register, unless it points to a shadow call stack. No macro
// tells of -ffixed-x18, so the build does.
#if !defined(GFJIT_RESERVES_X18) && defined(__has_feature)
#if __has_feature(shadow_call_stack)
#define GFJIT_RESERVES_X18
#endif
#endif

namespace gfjit::jit {

// It is a function of its own, so that the compiler keeps nothing in these registers.
[[gnu::noinline]] void clear_scratch_registers() noexcept {
#if defined(__x86_64__)
  // The C library uses them, whatever the target.
  const VectorRegisters vectors = host_vector_registers();
  if (vectors.are_thirty_two) {
    asm volatile(
        ".irp i, 16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
        "vpxorq %%xmm\\i, %%xmm\\i, %%xmm\\i\n"
        ".endr\n"
        ".irp i, 0,1,2,3,4,5,6,7\n"
        "kxorw %%k\\i, %%k\\i, %%k\\i\n"
        ".endr" ::);
  }
  if (vectors.are_wide) asm volatile("vzeroupper");
  asm volatile(
      ".irp i, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n"
      "pxor %%xmm\\i, %%xmm\\i\n"
      ".endr\n"
      ".irp name, eax,ecx,edx,esi,edi,r8d,r9d,r10d,r11d\n"
      "xor %%\\name, %%\\name\n"
      ".endr" ::
          : "rax", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "xmm0", "xmm1", "xmm2",
            "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12",
            "xmm13", "xmm14", "xmm15", "cc");
#elif defined(__aarch64__)
  // The caller keeps the low words of v8 to v15, and a move of one clears the high word.
  asm volatile(
      ".irp i, 0,1,2,3,4,5,6,7,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
      "movi v\\i\\().16b, 0\n"
      ".endr\n"
      ".irp i, 8,9,10,11,12,13,14,15\n"
      "fmov d\\i, d\\i\n"
      ".endr\n"
      ".irp i, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17\n"
      "mov x\\i, 0\n"
      ".endr" ::
          : "x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11", "x12", "x13",
            "x14", "x15", "x16", "x17", "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v16",
            "v17", "v18", "v19", "v20", "v21", "v22", "v23", "v24", "v25", "v26", "v27", "v28",
            "v29", "v30", "v31");
#ifndef GFJIT_RESERVES_X18
  asm volatile("mov x18, 0" ::: "x18");
#endif
#endif
}

}  // namespace gfjit::jit
