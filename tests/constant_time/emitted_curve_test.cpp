// The taint analysis, on all the code that a curve emits.
#include <map>
#include <set>

#include "constant_time/taint.hpp"
#include "curve/processor_group.hpp"
#include "support/catch.hpp"
#include "support/thinning.hpp"

namespace gfjit::test {
namespace {

using Kinds = std::set<std::string>;

// Each program has one kernel, and runs as it would otherwise.
template <class Bundle>
class Analysed : public Bundle {
 public:
  explicit Analysed(Kinds& kinds) : kinds_(kinds) {}
  std::vector<std::size_t> add(const jit::Program& program, const jit::Target& target) override {
    const std::string& name =
        std::ranges::find(program.routines, jit::Routine::Kind::kernel, &jit::Routine::kind)->name;
    const Argument count{Argument::Kind::count, 2};
    const Argument input{};
    const Argument output{.value = 1 << 20, .before = 1 << 19};
    const std::map<std::string, std::vector<Argument>> arguments{
        {"kernel", {output, input, input}},        {"formula", {count, output, input, input}},
        {"lookup", {output, input, input}},        {"stage", {count, output, input, input, output}},
        {"roots", {count, output, input, output}}, {"blake2", {count, output, input, count}}};
    const jit::EncodedProgram code = encode(program, target, nullptr);
    const Verdict verdict =
        analyse(&code.bytes[code.entries.front()], arguments.at(name), target.isa);
    INFO(name << ": " << verdict.instruction);
    CHECK(verdict.finding == Finding::none);
    kinds_.insert(name);
    // There is no emulator of AArch64, but AVX-512 has every operation of a program for it.
    return Bundle::add(program,
                       target.isa == jit::Isa::neon ? jit::Target{jit::Isa::avx512, true} : target);
  }

 private:
  Kinds& kinds_;
};

// It notes the kinds of kernel that it has seen.
std::shared_ptr<jit::CodeBundle> analysed_bundle(Kinds& kinds, const jit::Target& target) {
  if (jit::choose_target(target).target == target)
    return std::make_shared<Analysed<jit::CodeBundle>>(kinds);
  return std::make_shared<Analysed<EmulatedBundle>>(kinds);
}

TEST_CASE("a curve's formulas, roots and hashes are constant time on every target") {
  if (!emulator::is_available()) SKIP_TEST("there is no emulator");
  std::mt19937_64 rng(1);
  for (const std::string name : {"GLS254", "K-233", "B-283"}) {
    const curve::CurveField field = ProcessorCurve::field_of(name);
    for (const jit::Target& target : all_targets) {
      if (target.isa == jit::Isa::portable || is_thinned_out(rng, 8)) continue;
      INFO(name << " on " << describe(target));
      Kinds kinds;
      const auto code = analysed_bundle(kinds, target);
      const ProcessorCurve compiled(name, field, {target, true},
                                    {.constant_time = true, .code = code});
      CHECK(kinds.size() == 4);
    }
  }
}

// With these methods, all code that the group emits serves its secrets. That includes an inversion
// and multi-squarings of its own, since the field's have tables that leak.
TEST_CASE("a group's formulas, lookups, maps and inversion are constant time on every target") {
  if (!emulator::is_available()) SKIP_TEST("there is no emulator");
  std::mt19937_64 rng(2);
  const curve::Method small_naf = naf_of(2, 1);
  for (const auto& [name, teeth] : {std::pair("K-163", 4), {"K-283", 5}, {"sect193r1", 3}}) {
    const curve::Parameters parameters = curve::parse_curve(name);
    const curve::ForcedMethods combs{comb_of(teeth), comb_of(teeth + 1)};
    for (const jit::Target& target : all_targets) {
      if (target.isa == jit::Isa::portable || is_thinned_out(rng, 8)) continue;
      INFO(name << " on " << describe(target));
      Kinds kinds;
      const auto code = analysed_bundle(kinds, target);
      const ProcessorGroup made(
          parameters, {target, true},
          {combs, parameters.is_koblitz() ? curve::ForcedMethods{small_naf, small_naf} : combs}, 0,
          code);
      CHECK(kinds == Kinds{"formula", "kernel", "lookup"});
      CHECK_FALSE(made.group.extras.planner.decision.plan.formula.is_constant_time());
      CHECK(made.group.constant.powers().multi_squarings().empty() != parameters.is_koblitz());
    }
  }
}

}  // namespace
}  // namespace gfjit::test
