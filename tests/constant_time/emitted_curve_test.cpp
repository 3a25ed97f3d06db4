// The taint analysis, on all the code that a curve emits.
#include <map>
#include <set>

#include "constant_time/taint.hpp"
#include "curve/processor_curve.hpp"
#include "support/catch.hpp"
#include "support/thinning.hpp"

namespace gfjit::test {
namespace {

// Each program has one kernel, and runs as it would otherwise.
class AnalysedBundle : public EmulatedBundle {
 public:
  std::vector<std::size_t> add(const jit::Program& program, const jit::Target& target) override {
    const std::string& name =
        std::ranges::find(program.routines, jit::Routine::Kind::kernel, &jit::Routine::kind)->name;
    const Argument count{Argument::Kind::count, 2};
    const Argument input{};
    const Argument output{.value = 1 << 20, .before = 1 << 19};
    const std::map<std::string, std::vector<Argument>> arguments{
        {"kernel", {output, input}},
        {"stage", {count, output, input, input, output}},
        {"roots", {count, output, input, output}},
        {"blake2", {count, output, input, count}}};
    const jit::EncodedProgram code = encode_x86(program, target, nullptr);
    const Verdict verdict = analyse(&code.bytes[code.entries.front()], arguments.at(name));
    INFO(name << ": " << verdict.instruction);
    CHECK(verdict.finding == Finding::none);
    kinds.insert(name);
    return EmulatedBundle::add(program, target);
  }

  std::set<std::string> kinds;
};

TEST_CASE("a curve's formulas, roots and hashes are constant time on every target") {
  if (!emulator::is_available()) SKIP_TEST("there is no emulator");
  std::mt19937_64 rng(1);
  for (const std::string name : {"GLS254", "K-233", "B-283"}) {
    const runtime::CompiledField field = ProcessorCurve::field_of(name);
    for (const jit::Target& target : all_targets) {
      if (target.isa == jit::Isa::portable || is_thinned_out(rng, 8)) continue;
      INFO(name << " on " << describe(target));
      const auto code = std::make_shared<AnalysedBundle>();
      const ProcessorCurve compiled(name, field, {target, true},
                                    {.constant_time = true, .code = code});
      CHECK(code->kinds.size() == 4);
    }
  }
}

}  // namespace
}  // namespace gfjit::test
