// Inverses through the public pointer, against NTL's.
#include <cstdlib>
#include <random>

#include "field/names/modulus.hpp"
#include "runtime/handle.hpp"
#include "support/kernels.hpp"
#include "support/ntl.hpp"
#include "support/thinning.hpp"

namespace gfjit::test {
namespace {

using field::Polynomial;

void check_against_ntl(const Polynomial& modulus, const gfjit_options& options,
                       const std::vector<Polynomial>& elements) {
  const Handle handle("0x" + modulus.to_hex(), options);
  INFO(modulus.to_string() << ", max_isa " << options.max_isa << ", disabled "
                           << options.disabled_features << ", budget " << options.budget_bytes
                           << ", constant time " << options.constant_time);
  for (const Polynomial& a : elements)
    REQUIRE(handle.invert(a).to_hex() == ntl_inverse(a, modulus).to_hex());
}

// A sparse and a dense modulus on every target. The kinds of plan take turns.
void check_degree(int degree, std::uint64_t ample_budget) {
  std::mt19937_64 rng(static_cast<std::uint64_t>(degree));
  int turn = degree;
  for (const Polynomial& modulus :
       {field::low_weight_modulus(degree), random_dense_modulus(rng, degree)}) {
    for (gfjit_options options : on_every_target(estimating(ample_budget))) {
      if (turn % 4 == 0) options.budget_bytes = 0;
      if (turn % 4 == 1) options.constant_time = 1;
      ++turn;
      if (is_thinned_out(rng, degree <= 300 ? 30 : 12)) continue;
      if (is_under_qemu && degree > 600 && options.max_isa == GFJIT_ISA_PORTABLE) continue;
      check_against_ntl(modulus, options, sample_elements(rng, degree, 4));
    }
  }
}

void check_degrees(int first, int last) {
  for (int degree = first; degree <= last; ++degree) check_degree(degree, 256 << 10);
}

TEST_CASE("inverses equal NTL's for degrees 2 to 128") { check_degrees(2, 128); }
TEST_CASE("inverses equal NTL's for degrees 129 to 224") { check_degrees(129, 224); }
TEST_CASE("inverses equal NTL's for degrees 225 to 300") { check_degrees(225, 300); }

TEST_CASE("inverses equal NTL's for a sample of degrees to 2048") {
  for (const int degree : {320, 385, 409, 511, 512, 513, 571, 769, 1024, 1279, 2048})
    check_degree(degree, 8 << 20);
}

TEST_CASE("inverses equal NTL's for the highest degrees") {
  for (const int degree : {3217, 4096}) check_degree(degree, 16 << 20);
}

TEST_CASE("every element of the small fields inverts") {
  std::mt19937_64 rng(1);
  for (int degree = 2; degree <= 12; ++degree) {
    std::vector<Polynomial> elements;
    for (std::uint64_t a = 0; a >> degree == 0; ++a) elements.emplace_back(std::span(&a, 1));
    for (const Polynomial& modulus :
         {field::low_weight_modulus(degree), random_dense_modulus(rng, degree)}) {
      for (const gfjit_options& options : on_every_target(estimating()))
        check_against_ntl(modulus, options, elements);
    }
  }
}

TEST_CASE("moduli with their terms at the top invert in the mirror field") {
  std::mt19937_64 rng(4);
  for (const char* name : {"65,64,62,61", "127,126", "128,127,126,121", "163,160,157,156",
                           "256,254,251,246", "283,278,276,271", "571,569,566,561", "3217,3150"}) {
    const Polynomial modulus = field::parse_modulus(name);
    const nlohmann::json plan = Handle(name, estimating()).plan();
    CHECK((plan["steps"].back()["op"] == "mirror") == (plan["algorithm"] != "division_steps"));
    for (const std::uint64_t budget : {0U, 1U << 20}) {
      for (const gfjit_options& options : on_every_target(estimating(budget))) {
        if (!is_thinned_out(rng, 8))
          check_against_ntl(modulus, options, sample_elements(rng, modulus.degree(), 4));
      }
    }
  }
}

TEST_CASE("measured plans invert too") {
  std::mt19937_64 rng(2);
  for (const char* name : {"2", "aes", "64", "polyval", "239,158", "B-571"}) {
    const Polynomial modulus = field::parse_modulus(name);
    for (const gfjit_options& options : on_every_target(GFJIT_OPTIONS_INIT)) {
      if (is_thinned_out(rng, 4)) continue;
      check_against_ntl(modulus, options, sample_elements(rng, modulus.degree(), 20));
    }
  }
}

// Hidden, since it runs under QEMU, which is told the target that its CPU should get.
TEST_CASE("an emulated CPU gets its target", "[.emulated]") {
  const char* expected = std::getenv("EXPECTED_ISA");
  REQUIRE(expected != nullptr);
  std::mt19937_64 rng(3);
  CHECK(Handle("B-233", GFJIT_OPTIONS_INIT).plan()["isa"] == expected);
  for (const int degree : {8, 64, 127, 163, 233, 571}) {
    for (const Polynomial& modulus :
         {field::low_weight_modulus(degree), random_dense_modulus(rng, degree)}) {
      gfjit_options options = estimating(1 << 20);
      check_against_ntl(modulus, options, sample_elements(rng, degree, 4));
      options.constant_time = 1;
      check_against_ntl(modulus, options, sample_elements(rng, degree, 4));
    }
  }
}

}  // namespace
}  // namespace gfjit::test
