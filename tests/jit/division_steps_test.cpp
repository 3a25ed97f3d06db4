// Emitted division steps against NTL, on every target.

#include <random>
#include <vector>

#include "field/low_weight.hpp"

#include "support/catch.hpp"
#include "support/ntl.hpp"
#include "support/processors.hpp"
#include "support/thinning.hpp"

namespace gfjit::test {
namespace {

// A short operand holds the steps back until the end, which is where a count that is too low shows.
void check_division(const field::Polynomial& modulus, const Processor& processor, int length_stride,
                    std::mt19937_64& rng) {
  const field::BinaryField field(modulus);
  const jit::Variant variant = any_variant(jit::VariantSpace(field, processor.target), rng);
  INFO(modulus.to_string() << " on " << describe(processor) << ": " << variant.describe());
  field::Formula formula;
  formula.invert_modulo(field::Formula::input, modulus);
  ProcessorKernel invert(formula, field, processor, variant);
  std::vector<field::Polynomial> operands = sample_elements(rng, field.degree(), 1);
  for (int top = 1; top < field.degree(); top += length_stride)
    operands.push_back(field::Polynomial::monomial(top) + random_polynomial(rng, top));
  for (const field::Polynomial& a : operands)
    REQUIRE(invert(a).to_hex() == ntl_inverse(a, modulus).to_hex());
}

TEST_CASE("division steps invert like NTL at every degree to 300, on operands of every length") {
  std::mt19937_64 rng(1);
  const std::vector<Processor> all = processors();
  for (int degree = 2; degree <= 300; ++degree) {
    const field::Polynomial modulus =
        degree % 3 == 0 ? random_dense_modulus(rng, degree) : field::low_weight_modulus(degree);
    for (Processor processor : all) {
      // The emulator is slow, so it gets a sample of the degrees and lengths.
      if (processor.is_native) processor.is_emulated = processor.is_emulated && rng() % 32 == 0;
      if ((!processor.is_native && rng() % 8 != 0) || is_thinned_out(rng, 8)) continue;
      check_division(modulus, processor, processor.is_emulated ? 1 + degree / 4 : 1, rng);
    }
  }
}

TEST_CASE("division steps invert like NTL in long fields, which take several loops") {
  std::mt19937_64 rng(2);
  for (const int degree :
       {383, 384, 385, 409, 571, 961, 1021, 1024, 1500, 2039, 3000, 4093, 4096}) {
    for (Processor processor : processors()) {
      if (is_thinned_out(rng, 4)) continue;
      processor.is_emulated = !processor.is_native;
      check_division(field::low_weight_modulus(degree), processor,
                     degree / (processor.is_emulated ? 1 : 40), rng);
    }
  }
}

}  // namespace
}  // namespace gfjit::test
