// Exports against NTL and FLINT, as several compilers build them for several machines.
#include <cstdlib>
#include <gfjit/gfjit.hpp>

#include "export/sample.hpp"
#include "runtime/handle.hpp"
#include "support/refusal.hpp"
#include "support/thinning.hpp"

namespace gfjit::test {
namespace {

constexpr std::uint32_t no_extras =
    GFJIT_FEATURE_VPCLMULQDQ | GFJIT_FEATURE_GFNI | GFJIT_FEATURE_EOR3;

std::vector<Sample::Cap> host_caps() {
  return {{GFJIT_ISA_BEST}, {plainest_isa, no_extras}, {isas.back(), no_extras}};
}

bool host_has_tuned_code() {
  return gfjit_isa_in_use(Field("3", estimating()).get()) != GFJIT_ISA_PORTABLE;
}

std::size_t all_if_tuned(const Sample& sample) {
  return host_has_tuned_code() ? sample.names.size() : 0;
}

TEST_CASE("a sample is right from GCC, and takes the plain C on a CPU that lacks its needs") {
  if (tool("gcc").empty() || is_sanitized) SKIP_TEST("it needs GCC, and no sanitizer");
  Sample sample(1, host_caps());
  sample.build("gcc -std=c99 -O2");
  CHECK(sample.check("") == all_if_tuned(sample));
#ifdef __x86_64__
  if (tool("qemu-x86_64").empty()) SKIP_TEST("the older CPUs need QEMU");
  std::size_t in_sse = 0;
  for (const std::string& name : sample.names)
    in_sse +=
        contents_of(sample.folder.path(name + ".h")).find("AVX") == std::string::npos ? 1U : 0U;
  CHECK(sample.check("qemu-x86_64 -cpu Nehalem") == 0);
  CHECK(sample.check("qemu-x86_64 -cpu Westmere") == in_sse);
  // The CPU has AVX2, and the system would not save its registers.
  CHECK(sample.check("qemu-x86_64 -cpu max,-xsave") == in_sse);
  CHECK(sample.check("qemu-x86_64 -cpu max") >= in_sse);
#endif
}

TEST_CASE("a sample is right from Clang, in its tuned code and its plain C") {
  if (clang().empty()) SKIP_TEST("it needs Clang");
  std::vector<Sample::Cap> caps = host_caps();
  caps.insert(caps.end(), 3, {GFJIT_ISA_PORTABLE});
  Sample sample(is_sanitized ? 3 : 2, caps);
  sample.build(clang() +
               (is_sanitized
                    ? " -std=c99 -O0 -fsanitize=address,undefined -fno-sanitize-recover=all"
                    : " -std=c99 -O2"));
  CHECK((sample.check("") > 0) == host_has_tuned_code());
}

TEST_CASE("a sample is right as C++, and for size without wide integers or vectors") {
  if (tool("g++").empty() || is_sanitized) SKIP_TEST("it needs GCC, and no sanitizer");
  Sample sample(4, host_caps());
  sample.build("g++ -std=c++11 -O0", "c++");
  CHECK(sample.check("") == all_if_tuned(sample));
  sample.build("gcc -std=c99 -Os -U__SIZEOF_INT128__ -U__SSE2__ -U__ELF__ -Wa,--noexecstack");
  CHECK(sample.check("") == 0);
}

TEST_CASE("a sample is right on AArch64, with and without EOR3") {
  if (arm_gcc().empty() || is_sanitized)
    SKIP_TEST("it needs GCC and QEMU for AArch64, and no sanitizer");
  Sample sample(5, {{GFJIT_ISA_NEON}, {GFJIT_ISA_NEON, GFJIT_FEATURE_EOR3}});
  sample.build(arm_gcc() + " -std=c99 -O1 -static -mbranch-protection=standard");
  CHECK(sample.check("qemu-aarch64 -cpu max,pauth-impdef=on") == sample.names.size());
  CHECK(sample.check("qemu-aarch64 -cpu cortex-a72") == sample.names.size() / 2);
}

// For scripts/matrix.
TEST_CASE("a sample is right on the machine that the environment names", "[.foreign]") {
  const char* const compiler = std::getenv("EXPORT_CC");
  const char* const launcher = std::getenv("EXPORT_LAUNCHER");
  const char* const seed = std::getenv("EXPORT_SEED");
  REQUIRE((compiler != nullptr && launcher != nullptr && seed != nullptr));
  Sample sample(static_cast<unsigned>(std::stoul(seed)),
                {{GFJIT_ISA_AVX512}, {GFJIT_ISA_NEON}, {GFJIT_ISA_SSE}});
  sample.build(compiler + std::string(" -std=c99"));
  sample.check(launcher);
}

// To valgrind every operand is undefined, so it reports any branch or address that depends on one.
std::string leaks_of(Sample& sample, const std::string& compiler, std::size_t tuned) {
  sample.build(compiler + " -std=c99 -DUNDER_VALGRIND");
  const std::string log = sample.folder.path("log");
  CHECK(sample.check("valgrind --quiet --log-file='" + log + "'") == tuned);
  return contents_of(log);
}

bool lacks_valgrind() { return tool("valgrind").empty() || tool("gcc").empty() || is_sanitized; }

TEST_CASE("with constant time, the plain C has no branch or address that depends on an element") {
  if (lacks_valgrind()) SKIP_TEST("it needs valgrind and GCC, and no sanitizer");
  Sample sample(6, {{GFJIT_ISA_PORTABLE}}, true);
  CHECK(leaks_of(sample, "gcc -O2", 0).empty());
  // This takes the forms that a 32-bit machine gets.
  CHECK(leaks_of(sample, "gcc -O2 -U__SIZEOF_INT128__ -U__SSE2__", 0).empty());
  if (clang().empty()) SKIP_TEST("the rest needs Clang");
  CHECK(leaks_of(sample, clang() + " -O2", 0).empty());
}

TEST_CASE("with constant time, nor has the tuned code, and without it valgrind sees the lookups") {
  if (lacks_valgrind()) SKIP_TEST("it needs valgrind and GCC, and no sanitizer");
  // Valgrind has none of the newer instructions.
  Sample sample(7, {{plainest_isa, no_extras}, {isas.back(), no_extras}}, true, 3);
  CHECK(leaks_of(sample, "gcc -O2", all_if_tuned(sample)).empty());
  Sample control(7, {{GFJIT_ISA_PORTABLE}}, false, 2);
  CHECK(contains(leaks_of(control, "gcc -O0", 0), "uninitialised"));
}

}  // namespace
}  // namespace gfjit::test
