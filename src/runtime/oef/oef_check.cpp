// Runs each kernel of an optimal extension field against plain arithmetic.
#include <algorithm>
#include <random>
#include <stdexcept>
#include <utility>

#include "runtime/calls/element_calls.hpp"
#include "runtime/oef/oef_planner.hpp"

namespace gfjit::runtime {
namespace {

using Coefficients = std::vector<std::uint64_t>;

// By the compiler's own division, so that it shares nothing with a kernel.
struct PlainOef {
  [[nodiscard]] std::uint64_t multiply_add(std::uint64_t a, std::uint64_t b,
                                           std::uint64_t c) const {
    return static_cast<std::uint64_t>((field::DoubleWord{a} * b + c) % field.base.p);
  }

  // Horner's rule.
  [[nodiscard]] Coefficients multiply(const Coefficients& a, const Coefficients& b) const {
    Coefficients product(a.size());
    for (std::size_t i = a.size(); i-- > 0;) {
      std::ranges::rotate(product, product.end() - 1);
      const std::uint64_t top = field.base.p - std::exchange(product[0], 0);
      for (std::size_t j = 0; j < a.size(); ++j) {
        if (field.modulus[j] != 0) product[j] = multiply_add(top, field.modulus[j], product[j]);
      }
      product = combine(b, a[i], product);
    }
    return product;
  }

  // factor * a + b
  [[nodiscard]] Coefficients combine(const Coefficients& a, std::uint64_t factor,
                                     Coefficients b) const {
    for (std::size_t i = 0; i < a.size(); ++i) b[i] = multiply_add(a[i], factor, b[i]);
    return b;
  }

  [[nodiscard]] Coefficients conjugate(
      const Coefficients& a, const std::vector<std::vector<field::Oef::Image>>& images) const {
    Coefficients image(a.size());
    for (std::size_t i = 0; i < a.size(); ++i) {
      for (const auto& [place, factor] : images[i])
        image[place] = multiply_add(a[i], factor, image[place]);
    }
    return image;
  }

  const field::Oef& field;
};

void require_of_kernel(bool holds, const char* name) {
  if (!holds)
    throw std::logic_error(std::string("the kernel '") + name + "' failed its self-check");
}

}  // namespace

void OefPlanner::check(const Arithmetic& own) const {
  const PlainOef plain{field};
  const std::uint64_t minus_one = field.base.p - 1;
  const auto result_of = [&](auto kernel, const auto&... operands) {
    Coefficients result(field.words());
    kernel(result.data(), operands.data()...);
    return result;
  };
  const Coefficients zero(field.words());
  Coefficients one = zero;
  one[0] = 1;
  require_of_kernel(result_of(own.invert, zero) == zero, "invert");

  std::mt19937_64 random(field.base.p);
  // The greatest coefficients come first, since they try every bound.
  Coefficients a(field.words(), minus_one);
  Coefficients b = a;
  for (int round = 0; round < 3; ++round) {
    const Coefficients product = plain.multiply(a, b);
    require_of_kernel(result_of(own.add, a, b) == plain.combine(a, 1, b), "add");
    require_of_kernel(result_of(own.subtract, a, b) == plain.combine(b, minus_one, a), "subtract");
    require_of_kernel(result_of(own.negate, a) == plain.combine(a, minus_one, zero), "negate");
    require_of_kernel(result_of(own.multiply, a, b) == product, "multiply");
    require_of_kernel(result_of(own.square, a) == plain.multiply(a, a), "square");
    require_of_kernel(a == zero || plain.multiply(a, result_of(own.invert, a)) == one, "invert");
    b = a;
    std::ranges::generate(a, [&] { return random() % field.base.p; });
  }

  const auto images = field.conjugation(1);
  Coefficients conjugate = a;
  Coefficients norm = a;
  for (int count = 1; count < field.degree; ++count) {
    conjugate = plain.conjugate(conjugate, images);
    frobenius(own, b.data(), a.data(), count);
    require_of_kernel(b == conjugate, "frobenius");
    norm = result_of(own.multiply, norm, conjugate);
  }
  require_of_kernel(norm == plain.combine(one, runtime::norm(own, a.data()), zero), "norm");
}

}  // namespace gfjit::runtime
