// The operations' formulas on every target, whatever this host has, against NTL.
#include <map>

#include "field/names/modulus.hpp"
#include "runtime/binary/default_recipes.hpp"
#include "runtime/binary/operation_formulas.hpp"
#include "runtime/binary/operations_tuning.hpp"
#include "runtime/init/compiled_field.hpp"
#include "support/ntl_field.hpp"
#include "support/planning.hpp"
#include "support/processors.hpp"
#include "support/thinning.hpp"

namespace gfjit::test {
namespace {

using field::BinaryField;

std::vector<BinaryField> fields_of_each_shape(std::mt19937_64& rng) {
  std::vector<BinaryField> fields;
  for (const char* name : {"3", "aes", "13", "16", "31", "64", "65", "127,63", "127,126", "polyval",
                           "B-163", "193,15", "239,158", "B-283", "B-571"})
    fields.emplace_back(field::parse_modulus(name));
  for (const int degree : {8, 32, 190}) fields.emplace_back(random_dense_modulus(rng, degree));
  return fields;
}

void check_formulas(const BinaryField& field, const Processor& processor, bool is_quadratic,
                    std::mt19937_64& rng) {
  const jit::Target& target = processor.target;
  const NtlField ntl(field.modulus(), is_quadratic);
  const profile::Problem problem{field, target};
  const runtime::OperationFormulas formulas(problem, ntl.shape.parts);
  const profile::OperationsRecipe usual = runtime::default_recipes(problem, std::nullopt);
  std::vector<jit::MapShape> shapes = jit::map_shapes(field, target);
  std::erase_if(shapes, [](const jit::MapShape& shape) { return shape.block_bits > 6; });
  const jit::MapShape split = any_of(shapes, rng);
  std::erase_if(shapes, [](const jit::MapShape& shape) { return shape.chunks > 1; });
  const jit::MapShape whole = any_of(shapes, rng);

  const auto check = [&](const char* name, const field::Formula& formula,
                         const jit::Variant& variant, auto is_right) {
    INFO(name);
    ProcessorKernel kernel(formula, field, processor, variant);
    const Words b = ntl.random(rng);
    for (const Words& a : {ntl.samples(rng, 0)[2], ntl.random(rng)})
      REQUIRE(is_right(a, b, formula.operands() == 2 ? kernel(a, b) : kernel(a)));
  };
  using In = const Words&;
  check("add", formulas.add(), usual.square,
        [&](In a, In b, In sum) { return sum == ntl.add(a, b); });
  check("multiply", formulas.multiply(), usual.multiply,
        [&](In a, In b, In product) { return product == ntl.multiply(a, b); });
  check("square", formulas.square(), usual.square,
        [&](In a, In, In square) { return square == ntl.multiply(a, a); });
  for (const profile::LinearRecipe& recipe : {profile::LinearRecipe{}, {split, 1}}) {
    check("square root", formulas.square_root(recipe), usual.square,
          [&](In a, In, In root) { return ntl.multiply(root, root) == a; });
  }
  for (const profile::LinearRecipe& recipe : {profile::LinearRecipe{}, {whole}, {split, 2}}) {
    check("quadratic root", formulas.quadratic_root(recipe), usual.square, [&](In c, In, In root) {
      if (ntl.shape.degree() % 2 == 1) return root == ntl.half_trace(c);
      return ntl.trace(c) == 1 || ntl.add(ntl.multiply(root, root), root) == c;
    });
  }
  if (!is_quadratic || field.words() > 3) return;
  const profile::Problem inverting = problem_for(field, target, 64 << 10);
  const runtime::Plan plan =
      Planner({inverting.field, target, inverting.budget_bytes}).candidates().front();
  ProcessorKernel invert(runtime::quadratic_inversion(plan.formula, inverting), inverting.field,
                         processor, plan.recipe.variant);
  for (const Words& a : ntl.samples(rng, 1)) REQUIRE(invert(a) == ntl.invert(a));
}

TEST_CASE("the operations' formulas equal NTL's on every target") {
  std::mt19937_64 rng(1);
  for (const BinaryField& field : fields_of_each_shape(rng)) {
    for (const Processor& processor : processors()) {
      for (const bool is_quadratic : {false, true}) {
        if ((is_quadratic && field.degree() % 2 == 0) || is_thinned_out(rng, 20)) continue;
        INFO(field.modulus().to_string()
             << " on " << describe(processor) << (is_quadratic ? ", extended" : ""));
        check_formulas(field, processor, is_quadratic, rng);
      }
    }
  }
}

// Each kernel against its like on this host's lowest target, which the other tests compare with
// NTL.
void check_planned_kernels(const BinaryField& field, const Processor& processor,
                           std::mt19937_64& rng) {
  const auto operations = static_cast<std::uint32_t>(rng() % 4);
  const runtime::Options options = by_estimate(plainest_target, 256 << 10, operations,
                                               field.degree() % 2 == 1 && rng() % 3 == 0);
  const auto known = binary_field("0x" + field.modulus().to_hex(), options);
  const runtime::Arithmetic& expected = known->arithmetic;
  const NtlField source(field.modulus(), options.is_quadratic);

  runtime::BinaryPlanner other("0x" + field.modulus().to_hex(), options);
  other.request.target = other.problem.target = processor.target;
  Planner planner(other.problem);
  planner.profile = estimate_profile(planner.problem,
                                     any_variant({planner.problem.field, processor.target}, rng));
  other.decision = {planner.profile, planner.candidates().front()};
  INFO(other.decision.plan.recipe.variant.describe());
  other.tune_the_rest(other.request, other.problem.allowance);
  const Words b = source.random(rng);
  Words a = source.random(rng);
  a = source.add(source.multiply(a, a), a);  // so that it has a quadratic root
  for (const runtime::PlannedKernel& planned : other.kernels()) {
    const auto& backend = dynamic_cast<const jit::BinaryBackend&>(*planned.backend);
    INFO(planned.formula.name);
    ProcessorKernel kernel(planned.formula, backend.field, processor, backend.variant);
    const bool is_binary = planned.formula.operands() == 2;
    Words result = is_binary ? kernel(a, b) : kernel(a);
    Words wanted = a;
    if (is_binary) {
      (planned.formula.name == "add" ? expected.add : expected.multiply)(wanted.data(), a.data(),
                                                                         b.data());
    } else {
      const std::map<std::string, jit::UnaryFunction> unary{
          {"invert", expected.invert},
          {"square", expected.square},
          {"square root", expected.square_root},
          {"quadratic root", expected.quadratic_root}};
      unary.at(planned.formula.name)(wanted.data(), a.data());
    }
    if (planned.formula.name == "quadratic root") result[0] ^= (result[0] ^ wanted[0]) & 1;
    REQUIRE(result == wanted);
    if (planned.bind_on_words) REQUIRE(kernel.on_words(a[0], b[0]) == wanted[0]);
  }
}

TEST_CASE(
    "the kernels that init plans are right on emulated targets, whatever the inversion's "
    "arithmetic") {
  std::mt19937_64 rng(3);
  int checked = 0;
  for (int degree = 2; degree < 1300; degree += 1 + degree / 6) {
    const BinaryField field(rng() % 4 == 0 ? random_dense_modulus(rng, degree)
                                           : field::low_weight_modulus(degree));
    for (const Processor& processor : processors()) {
      if (!processor.is_emulated || rng() % 2 == 0 || is_thinned_out(rng, 10)) continue;
      INFO(field.modulus().to_string().substr(0, 60) << " on " << describe(processor));
      check_planned_kernels(field, processor, rng);
      ++checked;
    }
  }
  if (checked == 0) SKIP_TEST("there is no emulator");
}

}  // namespace
}  // namespace gfjit::test
