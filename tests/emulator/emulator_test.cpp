// The emulator's own rules. Each expectation is also put to the host's CPU, if it has the target.
#include "emulator/emulator.hpp"

#include <array>
#include <random>
#include <string>

#include "jit/host/code_memory.hpp"
#include "support/catch.hpp"

// The machine code of a function, from Intel's syntax.
#define ASSEMBLE(text)                                                              \
  [] {                                                                              \
    const std::uint8_t* begin = nullptr;                                            \
    const std::uint8_t* end = nullptr;                                              \
    asm(".pushsection .rodata\n.intel_syntax noprefix\n8: " text                    \
        "\nret\n9:\n.att_syntax\n.popsection\nlea 8b(%%rip), %0\nlea 9b(%%rip), %1" \
        : "=r"(begin), "=r"(end));                                                  \
    return Code(begin, end);                                                        \
  }()

namespace gfjit::test::emulator {
namespace {

using jit::Isa;
using Code = std::span<const std::uint8_t>;
using Words = std::array<std::uint64_t, 8>;

constexpr jit::Target sse{Isa::sse};
constexpr jit::Target avx2{Isa::avx2};
constexpr jit::Target avx512{Isa::avx512, true, false};

// The code gets the address of `input` in rdi, and changes it in place.
Words emulated(const jit::Target& target, Code code, const Words& input) {
  alignas(64) Words words = input;
  Emulator(code, target).call({address_of(&words)});
  if (jit::choose_target(target).target == target) {
    alignas(64) Words native = input;
    reinterpret_cast<void (*)(Words*)>(jit::CodeMemory(code).address())(&native);
    CHECK(words == native);
  }
  return words;
}

constexpr Words counting{1, 2, 3, 4, 5, 6, 7, 8};

bool faults(const jit::Target& target, Code code, const std::string& cause) {
  alignas(64) Words words{};
  try {
    Emulator(code, target).call({address_of(&words)});
  } catch (const Fault& fault) {
    UNSCOPED_INFO(fault.what());
    return std::string(fault.what()).find(cause) != std::string::npos;
  }
  return false;
}

TEST_CASE("legacy SSE keeps the upper lanes, while VEX and EVEX clear them") {
  CHECK(emulated(avx2, ASSEMBLE("vmovups ymm0, [rdi]; movq xmm0, [rdi+56]; vmovups [rdi], ymm0"),
                 counting) == Words{8, 0, 3, 4, 5, 6, 7, 8});
  CHECK(emulated(avx2, ASSEMBLE("vmovups ymm0, [rdi]; vpsllq xmm0, xmm0, 4; vmovups [rdi], ymm0"),
                 counting) == Words{16, 32, 0, 0, 5, 6, 7, 8});
  CHECK(emulated(avx512,
                 ASSEMBLE("vmovups zmm20, [rdi]; vpsllq ymm20, ymm20, 4; vmovups [rdi], zmm20"),
                 counting) == Words{16, 32, 48, 64, 0, 0, 0, 0});
  CHECK(emulated(avx512,
                 ASSEMBLE("vmovups zmm15, [rdi]; vmovups zmm16, zmm15; vzeroupper;"
                          "vpxorq zmm0, zmm15, zmm16; vmovups [rdi], zmm0"),
                 counting) == Words{0, 0, 3, 4, 5, 6, 7, 8});
}

TEST_CASE("masks merge or clear elements, and spare memory") {
  CHECK(emulated(avx512,
                 ASSEMBLE("mov eax, 0x85; kmovq k1, rax; vmovups zmm0, [rdi];"
                          "vpsllq ymm0%{k1%}, ymm0, 4; vmovups [rdi], zmm0"),
                 counting) == Words{16, 2, 48, 4, 0, 0, 0, 0});
  CHECK(emulated(avx512,
                 ASSEMBLE("mov eax, 0x85; kmovq k7, rax; vmovups zmm0, [rdi];"
                          "vpsllq zmm0%{k7%}%{z%}, zmm0, 4; vmovups [rdi], zmm0"),
                 counting) == Words{16, 0, 48, 0, 0, 0, 0, 128});
  CHECK(emulated(avx512,
                 ASSEMBLE("mov eax, 0x101; kmovq k1, rax; vmovdqu8 zmm0%{k1%}%{z%}, [rdi+48];"
                          "vmovdqu8 [rdi+1]%{k1%}, zmm0"),
                 counting) == Words{0x701, 0x802, 3, 4, 5, 6, 7, 8});
  CHECK(emulated(avx512,
                 ASSEMBLE("mov eax, 0; kmovq k1, rax; vmovdqu8 zmm0%{k1%}%{z%}, [rax];"
                          "vmovdqu8 [rax]%{k1%}, zmm0; vmovups [rdi], zmm0"),
                 counting) == Words{});
}

TEST_CASE("a broadcast repeats one element") {
  CHECK(emulated(avx512,
                 ASSEMBLE("vmovups zmm0, [rdi]; vpandq zmm0, zmm0, [rdi+40]%{1to8%};"
                          "vmovups [rdi], zmm0"),
                 counting) == Words{0, 2, 2, 4, 4, 6, 6, 0});
}

TEST_CASE("integer results and flags equal the host's") {
  // Each cmovb and adc shows the carry before it.
  const Code code = ASSEMBLE(
      "mov rax, [rdi]; mov rcx, [rdi+8]; add rax, rcx; adc [rdi+16], rcx; cmovb rax, [rdi+24];"
      "sub eax, ecx; dec rcx; adc [rdi+24], rax; sub rcx, [rdi+32]; cmovb eax, ecx;"
      "adc [rdi+32], rax; and rcx, -64; adc dword ptr [rdi+40], -3; adc [rdi+48], rcx;"
      "ror rax, 13; ror ecx, 37; imul edx, ecx, -77; imul rdx, rax; lea eax, [rdx+4*rcx-9];"
      "mov [rdi], rax; mov [rdi+8], rdx");
  if (jit::choose_target(sse).target != sse) SKIP_TEST("this host runs no emitted code");
  std::mt19937_64 rng(1);
  for (int i = 0; i < 300; ++i) {
    Words input;
    for (std::uint64_t& word : input) word = rng() % 2 == 0 ? rng() : rng() % 3 - 1;
    emulated(sse, code, input);
  }
}

TEST_CASE("a call gets six arguments, and garbage in all else") {
  const Code digits = ASSEMBLE(
      "lea rax, [rsi+8*rdi]; lea rax, [rdx+8*rax]; lea rax, [rcx+8*rax]; lea rax, [r8+8*rax];"
      "lea rax, [r9+8*rax]");
  CHECK(Emulator(digits, sse).call({1, 2, 3, 4, 5, 6}) == 0123456);
  for (const Code code :
       {ASSEMBLE("mov rax, rsi"), ASSEMBLE("vmovq rax, xmm31"), ASSEMBLE("kmovq rax, k3"),
        ASSEMBLE("mov rax, [rsp-64]"), ASSEMBLE("sub rsp, 9000; pop rax; add rsp, 8992")}) {
    Emulator emulator(code, avx512);
    const std::uint64_t first = emulator.call({0});
    CHECK(emulator.call({0}) != first);
  }
}

TEST_CASE("a misaligned operand faults only where the CPU would") {
  CHECK(faults(sse, ASSEMBLE("pxor xmm0, [rdi+8]"), "misaligned"));
  CHECK(faults(sse, ASSEMBLE("movaps [rdi+8], xmm0"), "misaligned"));
  CHECK(faults(avx2, ASSEMBLE("vmovaps ymm0, [rdi+16]"), "misaligned"));
  CHECK(faults(avx512, ASSEMBLE("vmovaps ymm16, [rdi+16]"), "misaligned"));
  CHECK(emulated(avx2,
                 ASSEMBLE("movups xmm0, [rdi+8]; vpxor xmm0, xmm0, [rdi+24]; movups [rdi+8], xmm0"),
                 counting) == Words{1, 6, 6, 4, 5, 6, 7, 8});
}

TEST_CASE("an instruction beyond the target faults") {
  CHECK(faults(sse, ASSEMBLE("vpxor xmm0, xmm0, xmm0"), "lacks AVX"));
  CHECK(faults(sse, ASSEMBLE("rorx rax, rax, 1"), "lacks BMI2"));
  CHECK(faults(avx2, ASSEMBLE("vpclmulqdq ymm0, ymm0, ymm0, 0"), "lacks VPCLMULQDQ"));
  CHECK(faults(avx2, ASSEMBLE("vgf2p8affineqb xmm0, xmm0, xmm0, 0"), "lacks AVX_GFNI"));
  CHECK(faults(avx2, ASSEMBLE("vmovups xmm16, xmm0"), "lacks AVX512F"));
  CHECK(faults(avx512, ASSEMBLE("vgf2p8affineqb zmm0, zmm0, zmm0, 0"), "lacks AVX512_GFNI"));
}

TEST_CASE("what is unknown or breaks the ABI faults") {
  CHECK(faults(sse, ASSEMBLE("endbr64; sqrtps xmm0, xmm1"),
               "unknown instruction, at offset 4: sqrtps xmm0, xmm1"));
  CHECK(faults(sse, ASSEMBLE(".byte 6"), "invalid instruction"));
  CHECK(faults(sse, ASSEMBLE("psllq xmm0, xmm1"), "unknown form"));
  CHECK(faults(sse, ASSEMBLE("imul rcx"), "unknown form"));
  CHECK(faults(sse, ASSEMBLE("mov ah, 1"), "unknown kind of register"));
  CHECK(faults(sse, ASSEMBLE("mov rax, fs:[rdi]"), "unknown prefix"));
  CHECK(faults(sse, ASSEMBLE("add rax, 1; ror rax, 3; adc rax, rax"), "unknown flag"));
  CHECK(faults(sse, ASSEMBLE("mov ebx, 1"), "not preserved"));
  CHECK(faults(sse, ASSEMBLE("push rdi"), "control left the code"));
  CHECK(faults(sse, ASSEMBLE("sub rsp, 0x1000000"), "rsp left the stack"));
}

}  // namespace
}  // namespace gfjit::test::emulator
