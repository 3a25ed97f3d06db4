// Runs each kernel of a field of odd order against plain arithmetic.
#include <algorithm>
#include <random>
#include <stdexcept>
#include <utility>

#include "runtime/calls/element_calls.hpp"
#include "runtime/calls/square_root.hpp"
#include "runtime/oef/oef_planner.hpp"

namespace gfjit::runtime {
namespace {

using field::Coefficients;

// By the compiler's own division, so that it shares nothing with a kernel.
struct PlainOef {
  [[nodiscard]] std::uint64_t multiply_add(std::uint64_t a, std::uint64_t b,
                                           std::uint64_t c) const {
    return static_cast<std::uint64_t>((field::DoubleWord{a} * b + c) % field.base.p);
  }

  [[nodiscard]] Coefficients multiply(const Coefficients& a, const Coefficients& b) const {
    if (n.empty()) return multiply_parts(a, b);
    const auto times = [&](std::ptrdiff_t i, std::ptrdiff_t j) {
      const std::ptrdiff_t m = field.degree;
      return multiply_parts({a.begin() + i * m, a.begin() + (i + 1) * m},
                            {b.begin() + j * m, b.begin() + (j + 1) * m});
    };
    Coefficients product = combine(times(0, 0), 1, multiply_parts(times(1, 1), n));
    std::ranges::copy(combine(times(0, 1), 1, times(1, 0)), back_inserter(product));
    return product;
  }

  // Horner's rule.
  [[nodiscard]] Coefficients multiply_parts(const Coefficients& a, const Coefficients& b) const {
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

  const field::Oef& field;
  const Coefficients& n;  // of the quadratic step, if there is one
};

void require_of_kernel(bool holds, const char* name) {
  if (!holds)
    throw std::logic_error(std::string("the kernel '") + name + "' failed its self-check");
}

}  // namespace

void OefPlanner::check(const Arithmetic& own) const {
  const PlainOef plain{field, whole.n};
  const std::uint64_t minus_one = field.base.p - 1;
  const auto result_of = [&](auto kernel, const auto&... operands) {
    Coefficients result(whole.words());
    kernel(result.data(), operands.data()...);
    return result;
  };
  const Coefficients zero(whole.words());
  Coefficients one = zero;
  one[0] = 1;
  require_of_kernel(result_of(own.invert, zero) == zero, "invert");

  std::mt19937_64 random(field.base.p);
  // The greatest coefficients come first, since they try every bound.
  Coefficients a(whole.words(), minus_one);
  Coefficients b = a;
  for (int round = 0; round < 3; ++round) {
    const Coefficients product = plain.multiply(a, b);
    require_of_kernel(result_of(own.add, a, b) == plain.combine(a, 1, b), "add");
    require_of_kernel(result_of(own.subtract, a, b) == plain.combine(b, minus_one, a), "subtract");
    require_of_kernel(result_of(own.negate, a) == plain.combine(a, minus_one, zero), "negate");
    require_of_kernel(result_of(own.multiply, a, b) == product, "multiply");
    require_of_kernel(result_of(own.square, a) == plain.multiply(a, a), "square");
    require_of_kernel(a == zero || plain.multiply(a, result_of(own.invert, a)) == one, "invert");
    if (own.invert_word != nullptr) {
      require_of_kernel(own.multiply_words(a[0], b[0]) == product[0], "multiply");
      require_of_kernel(own.invert_word(a[0]) == result_of(own.invert, a)[0], "invert");
    }
    b = a;
    std::ranges::generate(a, [&] { return random() % field.base.p; });
  }

  // Products are right by now, so a power shows that the first map is, and that one the others.
  Coefficients conjugate = a;
  Coefficients norm = a;
  Coefficients sum = a;
  power(own, conjugate.data(), a.data(), {&field.base.p, 1});
  for (std::int64_t count = 1; count < std::ssize(a); ++count) {
    frobenius(own, b.data(), a.data(), count);
    require_of_kernel(b == conjugate, "frobenius");
    norm = result_of(own.multiply, norm, conjugate);
    sum = result_of(own.add, sum, conjugate);
    frobenius(own, conjugate.data(), conjugate.data(), 1);
  }
  require_of_kernel(norm == plain.combine(one, runtime::norm(own, a.data()), zero), "norm");
  require_of_kernel(sum == plain.combine(one, trace(own, a.data()), zero), "trace");

  b = own.root_of_unity;
  for (int i = two_adicity(own); i > 1; --i) own.square(b.data(), b.data());
  require_of_kernel(b == result_of(own.negate, one), "square root");
}

}  // namespace gfjit::runtime
