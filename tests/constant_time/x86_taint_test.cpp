// The analysis itself: it must find each kind of leak, and walk the path that the CPU takes.
#include "constant_time/taint.hpp"

#include <ucontext.h>

#include <atomic>
#include <csignal>
#include <cstdint>
#include <vector>

#include "field/names/modulus.hpp"
#include "jit/module.hpp"
#include "support/catch.hpp"

namespace gfjit::test {
namespace {

// Assembles a function of one word into read-only data, and analyses it. It may use one label.
#define FINDING_IN(text)                                                      \
  [] {                                                                        \
    const void* entry = nullptr;                                              \
    asm(".pushsection .rodata\n.Lentry%=:\n.intel_syntax noprefix\n" text     \
        "\nret\n.fill 15\n.att_syntax\n.popsection\nlea .Lentry%=(%%rip), %0" \
        : "=r"(entry));                                                       \
    return analyse(entry, 1).finding;                                         \
  }()
#define LABEL " .Llabel%= "

TEST_CASE("the analysis finds a branch on a secret") {
  const std::vector findings{
      FINDING_IN("mov rax, [rsi]; test al, 1; jz" LABEL "; nop;" LABEL ":"),
      FINDING_IN("cmp qword ptr [rdx], 0; jnz" LABEL ";" LABEL ":"),
      FINDING_IN("vmovq xmm0, [rsi]; vmovq rcx, xmm0;" LABEL ": dec rcx; jnz" LABEL),
      FINDING_IN("mov ecx, 1; dec ecx; mov rax, [rsi]; shr rax, 1; jz" LABEL ";" LABEL ":"),
      FINDING_IN("mov rax, [rsi]; jmp rax"),
      FINDING_IN("mov rax, [rsi]; mov [rsp], al"),
      FINDING_IN("test esi, 8; jz" LABEL ";" LABEL ":")};
  CHECK(findings == std::vector(findings.size(), Finding::secret_branch));
}

TEST_CASE("the analysis finds a secret address") {
  const std::vector findings{
      FINDING_IN("movzx eax, byte ptr [rsi]; pxor xmm0, [rsi + rax]"),
      FINDING_IN("mov rax, [rsi]; and eax, 8; mov [rsp + rax - 16], rdi"),
      FINDING_IN("mov rax, [rsi]; push rax; pop rcx; lea rcx, [rsi + 2 * rcx]; mov eax, [rcx]"),
      FINDING_IN("mov [rsp - 16], rsi; movups xmm0, [rsi]; movups [rsp - 31], xmm0;"
                 "mov rax, [rsp - 16]; mov eax, [rax]"),
      FINDING_IN("mov [rsp - 16], rsi; mov al, [rsi]; mov [rsp - 9], al;"
                 "mov rax, [rsp - 16]; mov eax, [rax]"),
      FINDING_IN("mov rax, [rsi]; mov al, 0; mov eax, [rsi + rax]"),
      FINDING_IN("mov rax, rsi; mov ah, [rsi]; mov eax, [rax]"),
      FINDING_IN("mov edx, 0; mov eax, 8; imul qword ptr [rsi]; mov eax, [rsi + rdx]"),
      FINDING_IN("mov eax, 0; vpextrq rax, xmm17, 1; mov eax, [rsi + rax]"),
      FINDING_IN("mov rax, [rsi]; kmovq k1, rax; vmovdqu8 zmm0%{k1%}, [rsi]"),
      FINDING_IN("mov rbp, [rsi]; leave")};
  CHECK(findings == std::vector(findings.size(), Finding::secret_address));
}

TEST_CASE("the analysis refuses instructions whose time may vary") {
  const std::vector findings{FINDING_IN("div qword ptr [rsi]"),
                             FINDING_IN("mulpd xmm0, xmm1"),
                             FINDING_IN("rep movsb"),
                             FINDING_IN("vpgatherqq ymm0, [rsi + ymm1], ymm2"),
                             FINDING_IN("vmovups zmm0%{k1%}, [rsi]"),
                             FINDING_IN("mov rax, fs:[0]"),
                             FINDING_IN(".byte 6")};
  CHECK(findings == std::vector(findings.size(), Finding::unlisted_instruction));
}

TEST_CASE("the analysis refuses a store that it cannot follow") {
  const std::vector findings{FINDING_IN("mov [rsi], rax"), FINDING_IN("movups [rdi], xmm0"),
                             FINDING_IN("mov [rip], al")};
  CHECK(findings == std::vector(findings.size(), Finding::stray_store));
}

TEST_CASE("the analysis accepts counted loops, spilled pointers and secret shuffles") {
  const std::vector findings{
      FINDING_IN("mov dword ptr [rsp - 4], 9;" LABEL ": dec dword ptr [rsp - 4]; jnz" LABEL),
      FINDING_IN("mov [rsp - 16], rsi; movups [rsp - 32], xmm0; mov [rsp - 8], rax;"
                 "mov rax, [rsp - 16]; mov rax, [rax]; mov [rdi], rax"),
      FINDING_IN("vmovq xmm0, [rsi]; vpermb zmm1, zmm0, zmm2; pshufb xmm1, xmm0")};
  CHECK(findings == std::vector(findings.size(), Finding::none));
}

struct Trace {
  std::uintptr_t entry = 0;
  std::size_t bytes = 0;
  std::atomic<std::size_t> steps = 0;
} trace;

void count_step(int, siginfo_t*, void* context) {
  const greg_t next = static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_RIP];
  if (static_cast<std::uintptr_t>(next) - trace.entry < trace.bytes) ++trace.steps;
}

// While the trap flag is set, the CPU raises SIGTRAP after each instruction.
void toggle_trap_flag() {
  asm volatile("sub $128, %%rsp; pushfq; xorq $0x100, (%%rsp); popfq; add $128, %%rsp" ::
                   : "cc", "memory");
}

std::size_t steps_on_cpu(const CompiledFormula& kernel, std::vector<std::uint64_t> element) {
  const jit::UnaryFunction function = kernel.unary();
  trace.entry = reinterpret_cast<std::uintptr_t>(function);
  trace.bytes = kernel.kernel().size.instructions;
  trace.steps = 0;
  struct sigaction counting = {};
  struct sigaction previous = {};
  counting.sa_sigaction = count_step;
  counting.sa_flags = SA_SIGINFO;
  sigaction(SIGTRAP, &counting, &previous);
  toggle_trap_flag();
  function(element.data(), element.data());
  toggle_trap_flag();
  sigaction(SIGTRAP, &previous, nullptr);
  return trace.steps;
}

TEST_CASE("the analysis takes as many steps as the CPU, through calls and loops") {
  const jit::Target target = jit::choose_target().target;
  if (target.isa == jit::Isa::portable) SKIP_TEST("this host runs no emitted code");
  const field::BinaryField field(field::parse_modulus("B-163"));
  field::Formula formula;
  const auto product = formula.multiply(formula.square(field::Formula::input, 37), 0);
  formula.multiply(formula.square(product, 11), product);
  jit::Variant variant = jit::VariantSpace(field, target).first();
  variant.inline_limit = 0;
  const CompiledFormula kernel(formula, field, target, variant);

  const Verdict verdict = analyse(reinterpret_cast<const void*>(kernel.unary()), field.words());
  REQUIRE(verdict.finding == Finding::none);
  CHECK(verdict.steps == steps_on_cpu(kernel, {0, 0, 0}));
  CHECK(verdict.steps == steps_on_cpu(kernel, {0x0123456789abcdef, ~std::uint64_t{0}, 5}));
}

}  // namespace
}  // namespace gfjit::test
