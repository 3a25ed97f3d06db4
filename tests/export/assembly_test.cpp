// The assembly as assemblers and linkers see it.
#include <regex>

#include "export/shell.hpp"
#include "field/arrays/formula_parser.hpp"
#include "jit/encoding/source_file.hpp"
#include "runtime/arrays/compiled_formula.hpp"
#include "runtime/arrays/simplifier.hpp"
#include "runtime/calls/batch_inversion.hpp"
#include "runtime/extend/planners.hpp"
#include "runtime/init/compiled_field.hpp"
#include "support/kernels.hpp"
#include "support/planning.hpp"
#include "support/refusal.hpp"
#include "support/thinning.hpp"

namespace gfjit::test {
namespace {

// Each program goes into a file of assembly, and its instructions into a string as the JIT has
// them.
class PrintingBundle : public jit::CodeBundle {
 public:
  explicit PrintingBundle(const jit::Target& target) : file(target, "x") {}

  std::vector<std::size_t> add(const jit::Program& given, const jit::Target& target) override {
    jit::Program program = given;
    program.is_for_linker = true;
    const jit::EncodedProgram code = encode(program, target, nullptr);
    for (const jit::EncodedRoutine& routine : code.routines)
      bytes.append(reinterpret_cast<const char*>(&code.bytes[routine.offset]), routine.bytes);
    std::vector<std::string> entries;
    while (entries.size() < code.entries.size())
      entries.push_back("entry" + std::to_string(count_++));
    file.add(given, entries, std::as_bytes(std::span("a table")));
    return code.entries;
  }

  jit::SourceFile file;
  std::string bytes;

 private:
  int count_ = 0;
};

void add_field(jit::Module& code, const char* name, const jit::Target& target) {
  runtime::Options options = by_estimate({}, 64 << 10);
  const auto on_host = init_field(planner_of(name, options));
  options.target = target;
  options.is_for_model = true;
  const auto planner = planner_of(name, options);
  planner->tune(options.budget_bytes, {});
  for (const runtime::PlannedKernel& kernel : planner->kernels()) {
    if (kernel.formula.name == "invert" || kernel.formula.name == "multiply")
      code.add(*kernel.backend, kernel.formula);
  }
  const runtime::Arithmetic& field = on_host->arithmetic;
  const runtime::BatchKernels batch(field, *planner->backend(), code);
  int bytes = 1;
  while (!field.allows_digits(static_cast<std::size_t>(bytes))) bytes *= 2;
  const char* const text = "in a, b; uniform r; out y; sum s; y = a + r*(b - a)/a; s = y*y";
  const runtime::CompiledFormula formula(
      simplified(field::parse_formula(text, field.shape, field.characteristic), field), field,
      *planner->backend(), code, bytes, {.fuses_rows = true});
}

// Without addresses, padding, data, and what only a linker's code has. Later versions of LLVM swap
// operands that commute if that shortens the encoding, so those are put in its order.
constexpr const char* instructions_alone =
    R"( --no-show-raw-insn | sed -En '/constants>:$/,/^$/d; s/^ *[0-9a-f]+:\t//p' | )"
    R"(sed -E '/^adrp/{N;d}; /nop|^xchg +%ax,%ax|^bti|^\.(word|inst|\.\.)|^udf/d; s/ *(#|\/\/) .*//; )"
    R"(s/-?0x[0-9a-f]+\(%rip\)/rip/; s/(0x)?[0-9a-f]+ <.*>$/label/; )"
    R"(s/^(vp(xor|and|or|add.|mul[a-z]+|cmpeq.|minub) +)(%.mm([89]|1.)),(%.mm[0-7]),/\1\5,\3,/; )"
    R"(s/^((call|jne|b|bl|cbn?z|ldr)\s.*)0x[0-9a-f]+$/\1label/; s/\s+$//' )";

TEST_CASE(
    "GNU's and LLVM's assemblers make the JIT's own instructions of the text, on every target") {
  if (tool("x86_64-linux-gnu-objdump").empty() || arm_gcc().empty() || clang().empty())
    SKIP_TEST("it needs Clang, and GCC for x86-64 and for AArch64");
  std::mt19937_64 rng(1);
  for (const jit::Target& target : std::span(all_targets).subspan(1)) {
    if (is_thinned_out(rng, 4)) continue;
    INFO(describe(target));
    const auto bundle = std::make_shared<PrintingBundle>(target);
    jit::Module code(bundle);
    for (const char* name : {"aes", "13", "16", "32", "ghash", "B-283", "GF(251^3)", "babybear^4",
                             "p=2^45-55", "goldilocks^2"})
      add_field(code, name, target);
    const Folder folder;
    std::ignore = folder.file("code.S", bundle->file.text("NEVER"));
    std::ignore = folder.file("jit", bundle->bytes);
    const bool is_arm = target.isa == jit::Isa::neon;
    const std::string triple = is_arm ? "aarch64-linux-gnu" : "x86_64-linux-gnu";
    shell(folder, triple + "-objdump -D -b binary jit -m " + (is_arm ? "aarch64" : "i386:x86-64") +
                      instructions_alone + "> expected");
    CHECK(std::stoul(shell(folder, "wc -l < expected")) > 5000);
    const std::string compare =
        triple + "-objdump -d code.o" + instructions_alone + "| diff expected -";
    for (const std::string& compiler : {triple + "-gcc", clang() + " --target=" + triple}) {
      shell(folder, compiler + " -c code.S");
      shell(folder, compare);
    }
  }
}

std::string exported(const Folder& folder, const std::string& flags) {
  return shell(
      folder,
      "'" GFJIT_COMMAND
      "' export B-163 --effort estimate --budget 64K --formula 'f=in a; out y; y = 1/a + a' " +
          flags);
}

TEST_CASE(
    "the assembly suits a shared library, protected branches and a stack that cannot execute") {
  if (arm_gcc().empty() || tool("x86_64-linux-gnu-gcc").empty())
    SKIP_TEST("it needs GCC for x86-64 and for AArch64");
  for (const bool is_arm : {false, true}) {
    const Folder folder;
    const std::string gcc = is_arm ? arm_gcc() + " -mbranch-protection=standard"
                                   : "x86_64-linux-gnu-gcc -fcf-protection";
    exported(folder, std::string("--name own --max-isa ") + (is_arm ? "neon" : "sse"));
    exported(folder, std::string("--name other --max-isa ") + (is_arm ? "sse" : "neon"));
    shell(folder, gcc + " -fPIC -c own.c own_tuned.S other.c other_tuned.S");
    shell(folder, gcc + " -shared -nostartfiles -Wl,-z,text,--fatal-warnings *.o -o both.so");
    CHECK(contains(shell(folder, "readelf --notes both.so"), is_arm ? "BTI, PAC" : "IBT, SHSTK"));
    CHECK(std::regex_search(shell(folder, "readelf --wide --segments both.so"),
                            std::regex("GNU_STACK.* RW ")));
    CHECK(shell(folder, "readelf --wide --dyn-syms both.so | grep -c 'GLOBAL.* own_'") == "5\n");
    CHECK(shell(folder, "readelf --wide --syms other_tuned.o | grep -c other_ || true") == "0\n");
    CHECK(shell(folder, "readelf --debug-dump=frames own_tuned.o | grep -c FDE") ==
          shell(folder, "readelf --wide --syms own_tuned.o | grep -c FUNC"));
    // The tables are read-only, and as large as the header says.
    const std::string sections = shell(folder, "readelf --wide --sections own_tuned.o");
    CHECK(std::regex_search(sections, std::regex(R"(\.rodata +PROGBITS( +\w+){4} +A )")));
    CHECK(std::regex_search(sections, std::regex(R"(\.data +PROGBITS +\w+ \w+ 000000 )")));
    CHECK(
        shell(folder,
              "readelf --wide --syms own_tuned.o | awk '/_tables$/ { n += $3 } END { print n }'") ==
        shell(folder, "sed -n 's/^#define OWN_TUNED_TABLE_BYTES //p' own.h"));
  }
}

// The fault comes from a load in the kernel, or in a routine that it has called.
constexpr const char* unwinder = R"(
#include <signal.h>
#include <stdlib.h>
#include <unwind.h>
#include "gf.h"
static void *return_address;
static _Unwind_Reason_Code visit(struct _Unwind_Context *frame, void *unused) {
  if ((void *)_Unwind_GetIP(frame) == return_address) _Exit(0);
  return _URC_NO_REASON;
}
static void on_fault(int number) { _Unwind_Backtrace(visit, 0); _Exit(1); }
__attribute__((noinline)) static void call(void) {
  static uint64_t a[64 * GF_WORDS];
  void *outputs[] = {0};
  const void *inputs[] = {a};
  return_address = __builtin_return_address(0);
  gf_f(outputs, inputs, 64);
}
int main(void) { if (!gf_is_tuned()) return 2; signal(SIGSEGV, on_fault); call(); return 3; }
)";

TEST_CASE("an unwinder gets from the tuned code to its caller") {
  if (tool("gcc").empty() || arm_gcc().empty()) SKIP_TEST("it needs GCC, also for AArch64");
  const Folder folder;
  std::ignore = folder.file("main.c", unwinder);
  exported(folder, "");
  shell(folder, "gcc -O1 main.c gf.c gf_tuned.S && ./a.out");
  exported(folder, "--max-isa neon");
  shell(
      folder,
      arm_gcc() +
          " -O1 -static -mbranch-protection=standard main.c gf.c gf_tuned.S && qemu-aarch64 a.out");
}

}  // namespace
}  // namespace gfjit::test
