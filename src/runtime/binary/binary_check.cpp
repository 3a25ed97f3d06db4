#include "runtime/binary/binary_check.hpp"

#include <algorithm>
#include <random>
#include <stdexcept>

#include "runtime/calls/element_calls.hpp"

namespace gfjit::runtime {
namespace {

using field::Polynomial;

// Random elements first, then all ones, x, 1 and 0.
std::vector<Words> sample_inputs(const field::ElementShape& shape) {
  std::vector<Words> inputs(12, Words(shape.words()));
  std::mt19937_64 random(shape.words());
  for (Words& input : std::span(inputs).first(8)) std::ranges::generate(input, std::ref(random));
  std::ranges::fill(inputs[8], ~std::uint64_t{0});
  inputs[9][0] = 2;
  inputs[10][0] = 1;
  for (Words& input : inputs) shape.clear_excess(input.data());
  return inputs;
}

void require_right(bool is_right) {
  if (!is_right) throw std::logic_error("a kernel failed its self-check");
}

Words result_of(jit::UnaryFunction kernel, Words a) {
  kernel(a.data(), a.data());
  return a;
}

Words result_of(jit::BinaryFunction kernel, Words a, const Words& b) {
  kernel(a.data(), a.data(), b.data());
  return a;
}

Words sum_of(Words a, const Words& b) {
  std::ranges::transform(a, b, a.begin(), std::bit_xor());
  return a;
}

class SelfCheck {
 public:
  SelfCheck(const Arithmetic& arithmetic, const field::BinaryField& field)
      : arithmetic_(arithmetic),
        field_(field),
        shape_(arithmetic.shape),
        inputs_(sample_inputs(shape_)) {}

  void check_kernels() const {
    const Words& zero = inputs_[11];
    for (auto other = inputs_.begin(); const Words& a : inputs_) {
      const Words& b =
          *(other = std::next(other) == inputs_.end() ? inputs_.begin() : std::next(other));
      const Words inverse = result_of(arithmetic_.invert, a);
      const Words expected = product(a, b);
      const Words square = product(a, a);
      require_right(shape_.is_reduced(inverse.data()) &&
                    (a == zero ? inverse == zero : product(a, inverse) == inputs_[10]));
      require_right(result_of(arithmetic_.add, a, b) == sum_of(a, b));
      require_right(result_of(arithmetic_.multiply, a, b) == expected);
      require_right(result_of(arithmetic_.square, a) == square &&
                    result_of(arithmetic_.square_root, square) == a);
      require_right(trace(arithmetic_, sum_of(square, a).data()) == 0);
      if (shape_.words() == 1)
        require_right(arithmetic_.invert_word(a[0]) == inverse[0] &&
                      arithmetic_.multiply_words(a[0], b[0]) == expected[0]);
    }
    // These may take as long as an inversion with no tables, and one random element tries a linear
    // map well.
    const Words& a = inputs_[0];
    const Words miss = sum_of(result_of(arithmetic_.quadratic_root, sum_of(product(a, a), a)), a);
    require_right(miss == zero || miss == inputs_[10]);
    for (const auto& [count, kernel] : arithmetic_.frobenius_ladder) {
      Words power = a;
      for (std::size_t i = 0; i < count; ++i) arithmetic_.square(power.data(), power.data());
      Words image = a;
      (*kernel)(image.data(), image.data());
      require_right(image == power);
    }
  }

 private:
  [[nodiscard]] Words product(const Words& a, const Words& b) const {
    const std::size_t words = shape_.part_words();
    const auto times = [&](std::size_t i, std::size_t j) {
      return field_.multiply(Polynomial(std::span(a).subspan(i * words, words)),
                             Polynomial(std::span(b).subspan(j * words, words)));
    };
    if (shape_.parts == 1) return times(0, 0).to_words(field_.words());
    const Polynomial high = times(1, 1);
    return (times(0, 0) + high + ((times(0, 1) + times(1, 0) + high) << 64 * field_.words()))
        .to_words(2 * field_.words());
  }

  const Arithmetic& arithmetic_;
  const field::BinaryField& field_;
  field::ElementShape shape_;
  std::vector<Words> inputs_;
};

}  // namespace

void check_arithmetic(const Arithmetic& arithmetic, const field::BinaryField& field) {
  SelfCheck(arithmetic, field).check_kernels();
}

void check_map(jit::UnaryFunction kernel, const field::ElementShape& shape,
               const std::function<Words(const Words&)>& expected) {
  for (const Words& input : sample_inputs(shape))
    require_right(result_of(kernel, input) == expected(input));
}

}  // namespace gfjit::runtime
