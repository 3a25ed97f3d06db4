// Formulas in lanes on every target, whatever this host has, and in every variant, against NTL and
// FLINT.
#include "field/arrays/formula_parser.hpp"
#include "field/names/modulus.hpp"
#include "runtime/arrays/compiled_formula.hpp"
#include "runtime/arrays/simplifier.hpp"
#include "runtime/calls/batch_inversion.hpp"
#include "runtime/oef/oef_planner.hpp"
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
  const Expression k = script.in("k", !reference.is_binary());
  const Expression y =
      script.out("y", a * r + frob(b, 5) * script.constant(reference.random(rng)) + b);
  script.out("z",
             (reference.is_binary() ? square_root(a) : a * b - k * a) / (y + script.constant(1)));
  script.out("d", a - script.uniform("c", !reference.is_binary()) * (b - a));
  script.sum("s", a * b + y * y);
  return script;
}

void check_on(const Processor& processor, const runtime::CompiledField& on,
              const jit::Backend& backend, const Script& script, const Answers& answers, int bytes,
              std::mt19937_64& rng) {
  static const runtime::CompiledFormula* current = nullptr;
  INFO("in digits of " << bytes << ":\n" << script.text());
  runtime::Arithmetic field = on.arithmetic;
  jit::Module code = module_on(processor);
  const runtime::BatchKernels batch(field, backend, code);
  // The emulator lacks the integer instructions of single rows over an odd prime.
  runtime::CompiledFormula compiled(
      simplified(field::parse_formula(script.text(), field.shape, field.characteristic), field),
      field, backend, code, bytes, {.fuses_rows = field.is_binary(), .masks_groups = true});
  code.seal();
  batch.bind(field);
  compiled.bind();
  CHECK(compiled.notes.empty());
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

void check_on(const Processor& processor, const runtime::CompiledField& on, std::size_t variant,
              const Script& script, const Answers& answers, int bytes, std::mt19937_64& rng) {
  const jit::BinaryBackend backend =
      backend_on(on.planner_as<runtime::BinaryPlanner>()->field, processor, variant);
  INFO(backend.sweep_variant.value().describe());
  check_on(processor, on, backend, script, answers, bytes, rng);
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

// The first prime from there down, with the first modulus of that degree that the library takes.
std::shared_ptr<runtime::OefPlanner> odd_field(std::uint64_t from, int degree) {
  while (!field::is_prime(from)) --from;
  return std::make_shared<runtime::OefPlanner>(
      "GF(" + std::to_string(from) + "^" + std::to_string(degree) + ")",
      by_estimate(plainest_target));
}

void check_residues(const std::shared_ptr<runtime::OefPlanner>& planner, bool emulates,
                    std::mt19937_64& rng) {
  INFO(planner->name());
  const ReferenceField reference(planner->whole);
  const auto on = init_field(planner);
  const Script script =
      rng() % 3 == 0 ? random_formula(reference, rng, {4, 3, 0}) : busy_formula(reference, rng);
  const Answers answers = script.answers(11, rng);
  for (Processor processor : processors()) {
    // Only the width of a vector and IFMA matter to these lanes.
    if (processor.target.gfni || processor.target.eor3 ||
        (processor.target.isa == jit::Isa::avx2 && processor.target.wide_clmul))
      continue;
    if (emulates && emulator::is_available() && processor.target.isa != jit::Isa::neon)
      processor.is_native = false;
    jit::OefBackend backend(planner->field, processor.target);
    for (const jit::ResidueVariant& variant : residue_variants(planner->field, processor.target)) {
      if (is_thinned_out(rng, 10)) continue;
      INFO(describe(processor) << ": " << variant.describe());
      backend.in_lanes = variant;
      for (const std::uint32_t bits : reference.widths())
        check_on(processor, *on, backend, script, answers, static_cast<int>(bits / 8), rng);
    }
  }
}

TEST_CASE("formulas in lanes equal FLINT's for primes of every size, in every variant") {
  std::mt19937_64 rng(4);
  for (int bits = 2; bits <= 64; ++bits) {
    const std::uint64_t greatest = UINT64_MAX >> (64 - bits);
    const std::uint64_t any = greatest - rng() % (greatest / 2);
    const std::uint64_t least = bits < 10 ? greatest : greatest / 2 + 300;
    for (const std::uint64_t from : {greatest, any, least})
      check_residues(
          odd_field(from, from == greatest ? 1 + bits % 2 : 1 + static_cast<int>(rng() % 5)), false,
          rng);
  }
  for (const int degree : {8, 15, 16}) {
    for (const std::uint64_t from : {std::uint64_t{UINT32_MAX}, std::uint64_t{INT32_MAX}})
      check_residues(odd_field(from, degree), false, rng);
  }
  for (const char* name :
       {"babybear^4", "goldilocks^2", "mersenne31", "qm31", "goldilocks, u^2 = 7"})
    check_residues(std::make_shared<runtime::OefPlanner>(name, by_estimate(plainest_target)), true,
                   rng);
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
