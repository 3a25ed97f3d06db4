// Formulas in lanes on every target, whatever this host has, and in every variant, against NTL.
#include "field/arrays/formula_parser.hpp"
#include "field/names/modulus.hpp"
#include "runtime/arrays/compiled_formula.hpp"
#include "runtime/arrays/simplifier.hpp"
#include "support/emulated_bundle.hpp"
#include "support/planning.hpp"
#include "support/thinning.hpp"
// After the others, since FLINT defines macros with short names.
#include "formula/random_formula.hpp"

namespace gfjit::test {
namespace {

// Every kind of operand and operation that lanes have.
Script busy_formula(const ReferenceField& reference, std::mt19937_64& rng) {
  Script script(reference);
  const Expression a = script.in("a");
  const Expression b = script.in("b");
  const Expression r = script.uniform("r");
  const Expression y =
      script.out("y", a * r + frob(b, 5) * script.constant(reference.random(rng)) + b);
  script.out("z", square_root(a) / (y + script.constant(1)));
  script.sum("s", a * b + y * y);
  return script;
}

void check_on(const Processor& processor, const runtime::CompiledField& on, std::size_t variant,
              const Script& script, const Answers& answers, int bytes, std::mt19937_64& rng) {
  static const runtime::CompiledFormula* current = nullptr;
  const jit::BinaryBackend backend =
      backend_on(on.planner_as<runtime::BinaryPlanner>()->field, processor, variant);
  INFO(backend.sweep_variant.value().describe() << ", in digits of " << bytes << ":\n"
                                                << script.text());
  runtime::Arithmetic field = on.arithmetic;
  jit::Module code = module_on(processor);
  const auto sweeps = code.add(backend, "batch", runtime::batch_sweeps(field.shape.parts));
  runtime::CompiledFormula compiled(
      simplified(field::parse_formula(script.text(), field.shape, 2), field), field, backend, code,
      bytes, {true, true});
  code.seal();
  field.batch_sweeps = {sweeps[0]->as<jit::SweepFunction>(), sweeps[1]->as<jit::SweepFunction>(),
                        backend.lanes(jit::word_bytes)};
  compiled.bind();
  current = &compiled;
  const auto run = [](void* const* outputs, const void* const* inputs, std::size_t count) {
    (*current)(outputs, inputs, count);
  };
  CallChecker checker(answers, rng);
  for (const std::size_t count :
       {std::size_t{1}, std::max<std::size_t>(3 * compiled.group - 1, 19)}) {
    const std::string fault =
        checker.fault_of(run, static_cast<std::uint32_t>(8 * bytes), answers.any_rows(count, rng),
                         any_aliases(answers, rng));
    if (!fault.empty()) FAIL("with a count of " << count << ", " << fault);
  }
}

void check_field(const field::Polynomial& modulus, bool is_quadratic, std::mt19937_64& rng) {
  const ReferenceField reference(modulus, is_quadratic);
  const auto on = binary_field(reference.name, by_estimate(plainest_target, 0, 0, is_quadratic));
  for (const bool is_random : {false, true}) {
    const Script script =
        is_random ? random_formula(reference, rng, {3, 2, 0}) : busy_formula(reference, rng);
    const Answers answers = script.answers(7, rng);
    for (const Processor& processor : processors()) {
      if (processor.target.isa == jit::Isa::portable || is_thinned_out(rng, 20)) continue;
      INFO(modulus.to_string() << " on " << describe(processor)
                               << (is_quadratic ? ", extended" : ""));
      for (const std::uint32_t bits : reference.widths())
        check_on(processor, *on, is_random ? rng() : 0, script, answers, static_cast<int>(bits / 8),
                 rng);
      check_on(processor, *on, rng(), script, answers, jit::word_bytes, rng);
    }
  }
}

TEST_CASE("formulas in lanes equal NTL's on every target, in their variants") {
  std::mt19937_64 rng(2);
  for (const char* name : {"3", "aes", "12", "13", "16", "31", "64", "65", "127,63", "127,126",
                           "polyval", "B-163", "193,15", "239,158", "B-283", "B-571"}) {
    const field::Polynomial modulus = field::parse_modulus(name);
    check_field(modulus, false, rng);
    if (modulus.degree() % 2 == 1 && modulus.degree() < 200) check_field(modulus, true, rng);
  }
  for (const int degree : {8, 32, 190}) check_field(random_dense_modulus(rng, degree), false, rng);
}

// Those that the host has run natively elsewhere.
TEST_CASE("the emulator runs the lanes of each width") {
  std::mt19937_64 rng(3);
  const ReferenceField reference(field::parse_modulus("6"));
  const auto on = binary_field(reference.name, by_estimate(plainest_target));
  const Script script = busy_formula(reference, rng);
  const Answers answers = script.answers(7, rng);
  if (!emulator::is_available()) SKIP_TEST("there is no emulator");
  for (const jit::Target& target : all_targets) {
    if (target.isa == jit::Isa::portable || target.isa == jit::Isa::neon) continue;
    INFO(describe(target));
    for (const int bytes : {1, 2, 4, 8})
      check_on({target, false, true}, *on, 0, script, answers, bytes, rng);
  }
}

}  // namespace
}  // namespace gfjit::test
