// The taint analysis, on all the code that a formula emits.
#include <set>

#include "constant_time/taint.hpp"
#include "field/arrays/formula_parser.hpp"
#include "jit/encoding/encoder.hpp"
#include "runtime/arrays/matrices.hpp"
#include "runtime/arrays/simplifier.hpp"
#include "runtime/binary/default_recipes.hpp"
#include "runtime/calls/batch_inversion.hpp"
#include "runtime/oef/oef_planner.hpp"
#include "support/catch.hpp"
#include "support/kernels.hpp"
#include "support/planning.hpp"
#include "support/thinning.hpp"

namespace gfjit::test {
namespace {

// It analyses each kernel, and notes its name. None can be run.
class AnalysingBundle : public jit::CodeBundle {
 public:
  std::vector<std::size_t> add(const jit::Program& program, const jit::Target& target) override {
    const jit::EncodedProgram code = encode(program, target, nullptr);
    for (const jit::EncodedRoutine& encoded : code.routines) {
      const jit::Routine& routine = program.routines[encoded.routine];
      if (routine.kind != jit::Routine::Kind::kernel) continue;
      const Argument extent = routine.name == "part of a group"
                                  ? Argument{Argument::Kind::counts, 7}
                                  : Argument{Argument::Kind::count, 3};
      const Argument written{.value = 1 << 20, .before = 1 << 19};
      const bool is_batch = routine.name == "gather" || routine.name == "scatter";
      const Verdict verdict = analyse(
          &code.bytes[encoded.offset],
          is_batch ? std::vector{extent, written, {}, {}, written}
                   : std::vector{{Argument::Kind::table, 1 << 20}, {Argument::Kind::table}, extent},
          target.isa);
      INFO(routine.name << ": " << verdict.instruction);
      CHECK(verdict.finding == Finding::none);
      names.insert(routine.name);
    }
    return code.entries;
  }

  std::set<std::string> names;
};

std::set<std::string> analyse_formulas(const runtime::Arithmetic& field,
                                       const jit::Backend& backend) {
  const auto bundle = std::make_shared<AnalysingBundle>();
  jit::Module code(bundle);
  const runtime::BatchKernels batch(field, backend, code);
  std::vector<std::uint64_t> entries(field.shape.words() * 3 * 9);
  for (std::size_t i = 0; i < std::size_t{3} * 9; ++i) entries[i * field.shape.words()] = i % 7;
  for (const int bytes : {1, 2, 4, 8}) {
    if (!field.allows_digits(static_cast<std::size_t>(bytes))) continue;
    CAPTURE(bytes);
    const auto compile = [&](field::ArrayFormula formula) {
      const runtime::CompiledFormula compiled(std::move(formula), field, backend, code, bytes,
                                              {true, true});
      CHECK(compiled.notes.empty());
    };
    for (const char* text : {"in a, b; uniform r; out y; sum s; y = a + r*(b - a); s = y*y",
                             "in a, b; out y; sum s; y = frob(a, -1)/frob(b, 6); s = a*b + 1"}) {
      INFO(text);
      compile(simplified(field::parse_formula(text, field.shape, field.characteristic), field));
    }
    if (!field.is_binary())
      compile(field::parse_formula("in base k; uniform base r; in a; out y; y = a*r - a*k",
                                   field.shape, field.characteristic));
    compile(matrix_formula(field, backend.target, bytes, entries.data(), 3, 9));
  }
  return bundle->names;
}

TEST_CASE("formulas and matrices are constant time on every target, and store only to outputs") {
  std::mt19937_64 rng(1);
  for (const char* name : {"3", "aes", "12", "13", "16", "32", "ghash", "127,63", "B-283"}) {
    const auto on = binary_field(name, by_estimate({}, 0, 0, name == std::string("127,63")));
    const field::BinaryField& field = on->planner_as<runtime::BinaryPlanner>()->field;
    for (const jit::Target& target : std::span(all_targets).subspan(1)) {
      if (is_thinned_out(rng, 10)) continue;
      INFO(name << " on " << describe(target));
      const profile::OperationsRecipe usual =
          runtime::default_recipes({field, target}, std::nullopt);
      const std::set<std::string> names = analyse_formulas(
          on->arithmetic, jit::BinaryBackend(field, target, usual.square, usual.arrays));
      const bool has_masks = target.has_masked_accesses() && on->arithmetic.shape.words() <= 2;
      CHECK(names.size() == (has_masks ? 5 : 4));
    }
  }
}

TEST_CASE("formulas over odd primes are constant time on every target, in every variant") {
  std::mt19937_64 rng(2);
  for (const char* name : {"mersenne31", "babybear^4", "p=2^32-5", "p=2^45-55", "goldilocks^2"}) {
    const auto planner = std::make_shared<runtime::OefPlanner>(name, by_estimate({}));
    const auto on = init_field(planner);
    for (const jit::Isa isa : {jit::Isa::avx2, jit::Isa::avx512, jit::Isa::neon}) {
      jit::OefBackend backend(planner->field, {isa, isa == jit::Isa::avx512});
      for (const jit::ResidueVariant& variant : residue_variants(planner->field, backend.target)) {
        if (is_thinned_out(rng, 10)) continue;
        INFO(name << " on " << describe(backend.target) << ": " << variant.describe());
        backend.in_lanes = variant;
        CHECK(analyse_formulas(on->arithmetic, backend).size() ==
              (isa == jit::Isa::avx512 ? 5 : 4));
      }
    }
  }
}

}  // namespace
}  // namespace gfjit::test
