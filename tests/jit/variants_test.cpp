// Forces every way of computing on every target, and compares with the reference arithmetic.
#include <map>
#include <random>
#include <vector>

#include "field/names/modulus.hpp"
#include "jit/binary/map_space.hpp"
#include "support/catch.hpp"
#include "support/processors.hpp"
#include "support/thinning.hpp"

namespace gfjit::test {
namespace {

using field::BinaryField;
using field::Formula;
using field::MapLayout;
using field::Polynomial;

constexpr int thinning = 12;

// Sparse moduli with low and high middle terms, on both sides of each byte, word and vector size.
std::vector<BinaryField> varied_fields(std::mt19937_64& rng) {
  std::vector<BinaryField> fields;
  for (const char* name : {"2",       "aes",   "15,14",   "33",    "63,62",  "64",    "65",
                           "127,63",  "ghash", "polyval", "B-163", "193,15", "B-233", "233,159",
                           "239,158", "256",   "B-283",   "B-409", "521",    "B-571"}) {
    fields.emplace_back(field::parse_modulus(name));
  }
  for (const int degree : {7, 61, 128, 190, 331})
    fields.emplace_back(random_dense_modulus(rng, degree));
  return fields;
}

// Each length with each reduction and width. The other choices meet these only through the bits
// that they hand on, so they take turns.
std::vector<jit::Variant> every_variant(const BinaryField& field, const jit::Target& target) {
  const jit::VariantSpace space(field, target);
  std::vector<jit::Variant> variants;
  for (const bool prepares : {false, true}) {
    for (const int working_bits : prepares ? space.prepared_bits : space.working_bits) {
      for (const int vector_bytes : space.vector_bytes) {
        for (std::size_t i = 0;
             i < std::max(space.reductions.size(), space.schoolbook_words.size()); ++i) {
          const std::size_t turn = variants.size();
          variants.push_back(
              {.vector_bytes = vector_bytes,
               .working_bits = working_bits,
               .schoolbook_words =
                   space.schoolbook_words[(i + turn / 5) % space.schoolbook_words.size()],
               .after_product = space.reductions[i % space.reductions.size()],
               .after_square = space.reductions[i % space.reductions.size()],
               .prepares = prepares,
               .squares_by_gfni = space.can_square_by_gfni && turn % 3 == 0,
               .reorders = turn % 7 < 3});
        }
      }
    }
  }
  return variants;
}

// One random element of a long field already tests many words.
std::vector<Polynomial> samples(const BinaryField& field, std::mt19937_64& rng) {
  return sample_elements(rng, field.degree(), field.words() > 16 ? 1 : 6);
}

// (a^2 * a)^4 * (a^2 * a) feeds each operation with both reduced and unreduced values.
void check_arithmetic(const BinaryField& field, const Processor& processor,
                      const jit::Variant& variant, std::mt19937_64& rng) {
  if (is_thinned_out(rng, thinning)) return;
  INFO(field.modulus().to_string() << " on " << describe(processor) << ": " << variant.describe());
  Formula formula;
  const Formula::Ref cube = formula.multiply(formula.square(Formula::input, 1), Formula::input);
  formula.multiply(formula.square(cube, 2), cube);
  ProcessorKernel kernel(formula, field, processor, variant);
  for (const Polynomial& a : samples(field, rng)) {
    const Polynomial expected_cube = field.multiply(field.square(a), a);
    REQUIRE(kernel(a).to_hex() ==
            field.multiply(field.frobenius(expected_cube, 2), expected_cube).to_hex());
  }
}

void check_map(const BinaryField& field, const Processor& processor, const jit::Variant& variant,
               const MapLayout& layout, std::mt19937_64& rng) {
  if (is_thinned_out(rng, thinning)) return;
  INFO(field.modulus().to_string()
       << " on " << describe(processor) << ": " << layout.describe() << "; " << variant.describe());
  const int power = field.degree() / 2;
  Formula formula;
  formula.map(formula.multiply(formula.map(Formula::input, {power}, layout), Formula::input),
              {power}, layout);
  ProcessorKernel kernel(formula, field, processor, variant);
  for (const Polynomial& a : samples(field, rng)) {
    REQUIRE(kernel(a).to_hex() ==
            field.frobenius(field.multiply(field.frobenius(a, power), a), power).to_hex());
  }
}

// The one with the most chunks, whose table is the smallest.
void check_one_map_of_each_method(const BinaryField& field, const Processor& processor,
                                  const jit::Variant& variant, std::mt19937_64& rng) {
  const jit::Target& target = processor.target;
  std::map<field::MapMethod, jit::MapShape> shapes;
  for (const jit::MapShape& shape : jit::map_shapes(field, target)) {
    if (shape.block_bits <= 4) shapes[shape.method] = shape;
  }
  for (const auto& entry : shapes)
    check_map(field, processor, variant, jit::layout_of(entry.second, field, variant, target), rng);
}

TEST_CASE("every x86 target is run, on the host or emulated") {
  if (!emulator::is_available()) SKIP_TEST("the emulator needs Zydis 4 and SIMDe");
  const auto is_x86 = [](const jit::Target& target) { return target.isa != jit::Isa::neon; };
  CHECK(std::ranges::count_if(processors(), is_x86, &Processor::target) ==
        std::ranges::count_if(all_targets, is_x86));
}

TEST_CASE("every variant multiplies and squares like the reference") {
  std::mt19937_64 rng(1);
  for (const BinaryField& field : varied_fields(rng)) {
    for (const Processor& processor : processors()) {
      const jit::Target& target = processor.target;
      for (const jit::Variant& variant : every_variant(field, target))
        check_arithmetic(field, processor, variant, rng);
    }
  }
}

TEST_CASE("subroutines and loops compute the same as inline code") {
  std::mt19937_64 rng(2);
  for (const BinaryField& field : varied_fields(rng)) {
    for (const Processor& processor : processors()) {
      const jit::Target& target = processor.target;
      jit::Variant variant = jit::VariantSpace(field, target).first();
      for (const int limit : {0, 100'000}) {
        variant.inline_limit = limit;
        check_arithmetic(field, processor, variant, rng);
        check_one_map_of_each_method(field, processor, variant, rng);
      }
    }
  }
}

TEST_CASE("values that outgrow the registers pass through memory") {
  std::mt19937_64 rng(3);
  const std::vector fields{BinaryField(field::parse_modulus("1279")),
                           BinaryField(field::parse_modulus("4096")),
                           BinaryField(random_dense_modulus(rng, 2203))};
  for (const BinaryField& field : fields) {
    for (const Processor& processor : processors()) {
      const jit::Target& target = processor.target;
      const jit::VariantSpace space(field, target);
      jit::Variant variant = space.first();
      check_one_map_of_each_method(field, processor, variant, rng);
      for (const jit::Reduction reduction : space.reductions) {
        variant.after_product = variant.after_square = reduction;
        check_arithmetic(field, processor, variant, rng);
      }
    }
  }
}

TEST_CASE("every shape of map is applied like the reference") {
  std::mt19937_64 rng(4);
  for (const BinaryField& field : varied_fields(rng)) {
    for (const Processor& processor : processors()) {
      const jit::Target& target = processor.target;
      const std::vector<jit::Variant> variants = every_variant(field, target);
      for (const jit::MapShape& shape : jit::map_shapes(field, target)) {
        // Long blocks differ from short ones in their fields alone, which few chunks show.
        if (shape.block_bits > 6 && shape.chunks > 3) continue;
        const jit::Variant& variant = variants[rng() % variants.size()];
        const MapLayout layout = jit::layout_of(shape, field, variant, target);
        // Long elements take most of the time, so the emulator runs a sample of their shapes.
        Processor ways = processor;
        if (field.words() > 2 &&
            rng() % (shape.method == field::MapMethod::bit_matrix ? 2 : 8) != 0)
          ways.is_emulated = false;
        if (layout.bytes() <= 4 << 20 && (ways.is_native || ways.is_emulated))
          check_map(field, ways, variant, layout, rng);
      }
    }
  }
}

TEST_CASE("reversals and constants equal the reference") {
  std::mt19937_64 rng(6);
  for (const BinaryField& field : varied_fields(rng)) {
    const auto reversed = [&](const Polynomial& a) {
      std::vector<int> exponents = a.exponents();
      for (int& exponent : exponents) exponent = field.degree() - 1 - exponent;
      return Polynomial::from_exponents(exponents);
    };
    for (const Processor& processor : processors()) {
      const std::vector<jit::Variant> variants = every_variant(field, processor.target);
      for (int trial = 0; trial < 4; ++trial) {
        if (is_thinned_out(rng, thinning)) continue;
        const jit::Variant& variant = variants[rng() % variants.size()];
        INFO(field.modulus().to_string()
             << " on " << describe(processor) << ": " << variant.describe());
        // From a whole element down to a quarter of one.
        const Polynomial c = random_polynomial(rng, (field.degree() + trial) / (trial + 1));
        Formula formula;
        const Formula::Ref mirrored = formula.reverse(Formula::input);
        formula.reverse(formula.multiply(mirrored, formula.constant(c)));
        ProcessorKernel kernel(formula, field, processor, variant);
        for (const Polynomial& a : sample_elements(rng, field.degree(), 4))
          REQUIRE(kernel(a).to_hex() == reversed(field.multiply(reversed(a), c)).to_hex());
      }
    }
  }
}

TEST_CASE("a product of two inputs equals the reference") {
  std::mt19937_64 rng(5);
  Formula formula(2);
  formula.multiply(Formula::input, Formula::input + 1);
  for (const BinaryField& field : varied_fields(rng)) {
    for (const Processor& processor : processors()) {
      const jit::Target& target = processor.target;
      ProcessorKernel kernel(formula, field, processor, jit::VariantSpace(field, target).first());
      const Polynomial a = random_polynomial(rng, field.degree());
      const Polynomial b = random_polynomial(rng, field.degree());
      INFO(field.modulus().to_string() << " on " << describe(processor));
      REQUIRE(kernel(a, b).to_hex() == field.multiply(a, b).to_hex());
    }
  }
}

}  // namespace
}  // namespace gfjit::test
