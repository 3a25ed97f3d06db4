// Analyses the bytes that the generator emits. Only the tests of the public pointer need a host
// that can run them.
#include <algorithm>
#include <array>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "constant_time/plans.hpp"
#include "constant_time/taint.hpp"
#include "field/names/modulus.hpp"
#include "jit/binary/lowering.hpp"
#include "jit/binary/map_space.hpp"
#include "jit/encoding/encoder.hpp"
#include "runtime/binary/default_recipes.hpp"
#include "runtime/binary/operation_formulas.hpp"
#include "runtime/calls/batch_sweeps.hpp"
#include "runtime/handle.hpp"
#include "support/catch.hpp"
#include "support/kernels.hpp"

namespace gfjit::test {
namespace {

using field::BinaryField;
using field::Formula;
using field::MapMethod;
using jit::Isa;

#ifdef GFJIT_SANITIZE
constexpr std::size_t thinning = 8;
#else
constexpr std::size_t thinning = 1;
#endif

template <class T>
std::vector<T> thinned(const std::vector<T>& all) {
  std::vector<T> kept;
  for (std::size_t i = 0; i < all.size(); i += thinning) kept.push_back(all[i]);
  return kept;
}

constexpr std::span every_target = std::span(all_targets).subspan(1);  // but the portable one

std::vector<BinaryField> fields_named(const std::vector<const char*>& names) {
  std::vector<BinaryField> fields;
  for (const char* name : thinned(names)) fields.emplace_back(field::parse_modulus(name));
  return fields;
}

std::vector<BinaryField> varied_fields() {
  std::vector<BinaryField> fields = fields_named({"ghash", "2", "aes", "63,62", "64", "127,63",
                                                  "B-163", "B-233", "239,158", "B-283", "B-571"});
  std::mt19937_64 rng(1);
  for (const int degree : thinned(std::vector{61, 190}))
    fields.emplace_back(random_dense_modulus(rng, degree));
  return fields;
}

// The analysis must agree with the formula's claim either way, so lookups serve as the control.
void check_claim(const Verdict& verdict, bool claims_constant_time) {
  INFO("the analysis stopped at: " << verdict.instruction);
  REQUIRE(verdict.finding == (claims_constant_time ? Finding::none : Finding::secret_address));
}

void check_code(const Formula& formula, const BinaryField& field, const jit::Target& target,
                const jit::Variant& variant) {
  INFO(field.modulus().to_string() << " on " << describe(target) << ": " << variant.describe()
                                   << "; inline to " << variant.inline_limit);
  const std::byte tables{};  // only its address is used
  const jit::EncodedProgram code =
      jit::encode(jit::lower(formula, field, target, variant, &tables), target, nullptr);
  check_claim(analyse(&code.bytes[code.entries.front()],
                      field.words() * static_cast<int>(formula.parts()), target.isa),
              formula.is_constant_time());
}

TEST_CASE("products and runs of squarings are constant time in each variant, on every target") {
  std::mt19937_64 rng(2);
  Formula chain;
  const Formula::Ref cube = chain.multiply(chain.square(Formula::input, 1), Formula::input);
  chain.multiply(chain.square(cube, 20), cube);
  Formula product(2);
  product.multiply(Formula::input, Formula::input + 1);
  for (const BinaryField& field : varied_fields()) {
    for (const jit::Target& target : every_target) {
      const jit::VariantSpace space(field, target);
      for (const jit::Reduction reduction : space.reductions) {
        for (int draw = 0; draw < 4; ++draw) {
          jit::Variant variant = any_variant(space, rng);
          variant.after_product = variant.after_square = reduction;
          check_code(chain, field, target, variant);
          variant.prepares = false;
          variant.working_bits = field.degree();
          check_code(product, field, target, variant);
        }
      }
    }
  }
}

TEST_CASE("every shape of map is constant time on every target, and lookups are caught") {
  std::mt19937_64 rng(3);
  for (const BinaryField& field : varied_fields()) {
    for (const jit::Target& target : every_target) {
      const jit::VariantSpace space(field, target);
      for (const jit::MapShape& shape : jit::map_shapes(field, target)) {
        const bool looks_up = shape.method == MapMethod::lookups;
        if (looks_up && (shape.block_bits > 8 || shape.chunks > 2)) continue;
        const jit::Variant variant = any_variant(space, rng);
        const field::MapLayout layout = jit::layout_of(shape, field, variant, target);
        INFO(layout.describe());
        Formula formula;
        formula.multiply(formula.map(Formula::input, {field.degree() / 2}, layout), Formula::input);
        REQUIRE(formula.is_constant_time() == !looks_up);
        check_code(formula, field, target, variant);
      }
    }
  }
}

// Also as subroutines, which small fields would not reach by themselves.
void check_plan(Planned plan, const jit::Target& target) {
  check_code(plan.formula, plan.field, target, plan.variant);
  if (plan.field.words() > 4) return;
  plan.variant.inline_limit = 0;
  check_code(plan.formula, plan.field, target, plan.variant);
}

bool uses(const Planned& plan, Formula::Kind kind) {
  return std::ranges::count(plan.formula.operations(), kind, &Formula::Operation::kind) > 0;
}

TEST_CASE("whole inversions are constant time on every target, with tables and without") {
  for (const BinaryField& field : fields_named({"127,63", "B-233", "B-571", "1279", "4096"})) {
    for (const jit::Target& target : every_target) {
      for (const std::size_t budget_bytes : {0U, 16U << 20}) {
        const Planned plan = plan_inversion(field, target, budget_bytes, true);
        REQUIRE(plan.formula.is_constant_time());
        check_plan(plan, target);
      }
    }
  }
}

TEST_CASE("division steps are constant time on every target") {
  std::mt19937_64 rng(6);
  for (const BinaryField& field : varied_fields()) {
    Formula formula;
    formula.invert_modulo(Formula::input, field.modulus());
    for (const jit::Target& target : every_target)
      check_code(formula, field, target, any_variant({field, target}, rng));
  }
}

TEST_CASE("a whole inversion by lookup tables is caught on every target") {
  const BinaryField field(field::parse_modulus("B-233"));
  for (const jit::Target& target : every_target) {
    // Given GFNI, the planner would want no lookups.
    const Planned plan = plan_inversion(field, {target.isa, target.wide_clmul}, 1 << 20, false);
    REQUIRE_FALSE(plan.formula.is_constant_time());
    check_plan(plan, target);
  }
}

TEST_CASE("mirror plans are constant time on every target") {
  std::mt19937_64 rng(5);
  for (const BinaryField& field : fields_named({"163,160,157,156", "128,127,126,121", "127,126"})) {
    for (const jit::Target& target : every_target) {
      const Planned plan = plan_chain(field, target, 128 << 10);
      REQUIRE(uses(plan, Formula::Kind::reverse));
      REQUIRE(plan.formula.is_constant_time());
      check_plan(plan, target);

      // Without maps, a formula suits every variant.
      const Planned bare = plan_chain(field, target, 0);
      for (int draw = 0; draw < 2; ++draw)
        check_code(bare.formula, bare.field, target, any_variant({bare.field, target}, rng));
    }
  }
}

TEST_CASE("norm plans are constant time on every target, and their lookups are caught") {
  std::mt19937_64 rng(4);
  for (const jit::Target& target : every_target) {
    bool has_tower = false;
    bool has_looked_up = false;
    for (const BinaryField& field : fields_named({"ghash", "18", "64", "96", "254"})) {
      const std::vector plans = plan_norms(field, target, any_variant({field, target}, rng));
      REQUIRE_FALSE(plans.empty());
      for (const Planned& plan : plans) {
        check_plan(plan, target);
        has_tower |= uses(plan, Formula::Kind::multiply_bytes);
        has_looked_up |= !plan.formula.is_constant_time();
      }
    }
    CHECK(has_tower == target.gfni);
    CHECK(has_looked_up);
  }
}

TEST_CASE("the other operations are constant time on every target, and their lookups are caught") {
  for (const BinaryField& field : fields_named({"31", "aes", "127,63", "ghash", "B-283"})) {
    for (const jit::Target& target : every_target) {
      const profile::Problem problem{field, target};
      const profile::OperationsRecipe usual = runtime::default_recipes(problem, std::nullopt);
      const jit::MapShape blocks{target.gfni ? MapMethod::bit_matrix : MapMethod::masks};
      const jit::MapShape lookups{MapMethod::lookups, 4};
      for (std::size_t parts = 1; parts <= (field.degree() % 2 == 1 ? 2U : 1U); ++parts) {
        const runtime::OperationFormulas formulas(problem, parts,
                                                  runtime::OperationFormulas::Purpose::timing);
        check_code(formulas.multiply(), field, target, usual.multiply);
        for (const Formula& formula :
             {formulas.add(), formulas.square(), formulas.square_root({}),
              formulas.quadratic_root({}), formulas.quadratic_root({blocks, 2}),
              formulas.quadratic_root({lookups}), formulas.matrix({}, blocks)})
          check_code(formula, field, target, usual.square);
        if (parts == 1) continue;
        const Planned base = plan_inversion(field, target, 64 << 10, true);
        check_code(runtime::quadratic_inversion(base.formula, problem), field, target,
                   base.variant);
      }
      if (field.words() > 1) continue;
      const jit::Program on_words =
          jit::lower(runtime::OperationFormulas(problem, 1).multiply(), field, target,
                     usual.multiply, nullptr, jit::Convention::words);
      const jit::EncodedProgram code = encode(on_words, target, nullptr);
      check_claim(analyse(&code.bytes[code.entries.front()],
                          {{Argument::Kind::secret}, {Argument::Kind::secret}}, target.isa),
                  true);
    }
  }
}

// It also shows that each writes only where it may.
void check_sweeps(const BinaryField& field, const jit::Target& target,
                  const jit::SweepVariant& variant, std::size_t parts) {
  INFO(field.modulus().to_string() << " on " << describe(target) << ": " << variant.describe());
  CAPTURE(parts);
  const std::vector<jit::Sweep> sweeps = runtime::batch_sweeps({3, parts}, true, 8);
  const jit::EncodedProgram code =
      encode(lower(sweeps, field, target, variant, 8), target, nullptr);
  const auto part_bytes =
      static_cast<std::size_t>(variant.vector_bytes) * static_cast<std::size_t>(field.words());
  for (std::size_t i = 0; i < sweeps.size(); ++i) {
    std::vector<Argument> arguments{{Argument::Kind::count, 3}};
    for (const jit::Sweep::Operand& operand : sweeps[i].operands) {
      const std::size_t group = operand.writes.size() * part_bytes;
      const bool is_array = operand.access != jit::Sweep::Access::carried;
      arguments.push_back({.value = is_array ? 3 * group : group,
                           .before = is_array && sweeps[i].runs_backward ? 2 * group : 0});
    }
    check_claim(analyse(&code.bytes[code.entries.at(i)], arguments, target.isa), true);
  }
}

TEST_CASE("the sweeps of a batch are constant time on every target") {
  std::mt19937_64 rng(6);
  for (const BinaryField& field : varied_fields()) {
    for (const jit::Target& target : every_target) {
      const std::vector<jit::SweepVariant> variants = jit::sweep_variants(field, target);
      check_sweeps(field, target, variants.front(), 1);
      check_sweeps(field, target, any_of(variants, rng), field.degree() % 2 == 1 ? 2 : 1);
    }
  }
}

// Gives the number of kernels that leak.
int check_public_pointers(const std::vector<const char*>& names, gfjit_options options) {
  int leaky = 0;
  for (const jit::Target& target : host_targets()) {
    if (target.isa == Isa::portable) continue;
    options.max_isa = runtime::public_isa(target.isa);
    options.disabled_features =
        (target.wide_clmul ? 0 : GFJIT_FEATURE_VPCLMULQDQ) | (target.gfni ? 0 : GFJIT_FEATURE_GFNI);
    for (const char* name : thinned(names)) {
      INFO(name << " on " << describe(target));
      const Handle handle(name, options);
      const bool claims = gfjit_is_constant_time(handle.get());
      CHECK(handle.plan().at("constant_time") == claims);
      check_claim(analyse(reinterpret_cast<const void*>(gfjit_invert_fn(handle.get())),
                          static_cast<int>(gfjit_words(handle.get()))),
                  claims);
      if (!claims) ++leaky;
    }
  }
  return leaky;
}

std::vector<const char*> public_fields() {
  return {"B-233", "163,160,157,156", "aes",     "64",    "127,63", "ghash",
          "B-163", "193,15",          "239,158", "B-283", "B-409",  "B-571"};
}

bool runs_emitted_code() {
  return gfjit_isa_in_use(Handle("aes", estimating()).get()) != GFJIT_ISA_PORTABLE;
}

TEST_CASE("with constant_time, the code behind the public pointer is constant time") {
  if (!runs_emitted_code()) SKIP_TEST("this host runs no emitted code");
  gfjit_options options = estimating(128 << 10);
  options.constant_time = 1;
  CHECK(check_public_pointers(public_fields(), options) == 0);
  options.effort = GFJIT_EFFORT_MEASURE;
  CHECK(check_public_pointers({"ghash", "B-233"}, options) == 0);
}

TEST_CASE("by default, the API and the dump say truly whether the code is constant time") {
  if (!runs_emitted_code()) SKIP_TEST("this host runs no emitted code");
  CHECK(check_public_pointers(public_fields(), estimating()) > 0);
  CHECK(check_public_pointers({"B-163"}, estimating(0)) == 0);
}

}  // namespace
}  // namespace gfjit::test
