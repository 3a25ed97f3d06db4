#include "field/oef/whole_text.hpp"

#include <algorithm>

#include "field/names/modulus.hpp"
#include "field/names/polynomial_text.hpp"
#include "field/oef/oef.hpp"

namespace gfjit::field {
namespace {

// Far beyond any value that is allowed, and far from overflow.
constexpr Whole largest_whole = Whole{1} << 100;

class WholeReader {
 public:
  WholeReader(Scanner& in, std::string_view key) : in_(in), key_(key) {}

  // As 15 * 2^27 + 1.
  Whole sum() {
    Whole total = 0;
    bool is_negative = in_.accept_minus();
    if (!is_negative) in_.accept("+");
    do {
      Whole term = power();
      while (in_.accept_times()) term = product(term, power());
      total = bounded(is_negative ? total - term : total + term);
      is_negative = in_.accept_minus();
    } while (is_negative || in_.accept("+"));
    return total;
  }

 private:
  [[noreturn]] void fail_as_large() const {
    if (key_ == "m") fail_as_odd_degree();
    throw std::invalid_argument(std::string(key_) + " is too large: it must be below 2^64");
  }
  [[nodiscard]] Whole bounded(Whole value) const {
    if (value > largest_whole || value < -largest_whole) fail_as_large();
    return value;
  }
  [[nodiscard]] Whole product(Whole a, Whole b) const {
    if (b != 0 && a > largest_whole / b) fail_as_large();
    return a * b;
  }

  Whole number() {
    const std::string_view token = in_.next_token();
    const bool is_hex = in_.at("0x") && token.size() > 2;
    std::string_view digits = token.substr(is_hex ? 2 : 0);
    while (digits.size() > 1 && digits[0] == '0') digits.remove_prefix(1);
    // So many digits are too large in either base.
    const auto value = polynomial_in_base(digits.substr(0, 40), is_hex ? 16 : 10);
    if (!value) in_.fail("a number");
    if (value->degree() > 100) fail_as_large();
    in_.take(token.size());
    return bounded(Whole{value->word(1)} << 64 | value->word(0));
  }

  // After a sign it may be in hex too.
  std::optional<Whole> accept_exponent() {
    if (in_.accept("^") || in_.accept("**")) {
      const std::string_view closing = in_.accept_bracket();
      const Whole exponent = number();
      in_.expect(closing);
      return exponent;
    }
    const std::string superscript = in_.accept_power();
    if (superscript.empty()) return std::nullopt;
    Scanner digits(superscript);
    return WholeReader(digits, key_).number();
  }

  Whole power() {
    const Whole base = number();
    const std::optional<Whole> exponent = accept_exponent();
    if (!exponent) return base;
    Whole value = 1;
    for (Whole left = std::min<Whole>(*exponent, 128); left > 0; --left)
      value = product(value, base);
    return value;
  }

  Scanner& in_;
  std::string_view key_;
};

}  // namespace

Whole read_whole(Scanner& in, std::string_view key) { return WholeReader(in, key).sum(); }

void fail_as_odd_degree() {
  throw ModulusError(ModulusError::Kind::degree,
                     "the degree m must be from 1 to " + std::to_string(most_oef_degree));
}

}  // namespace gfjit::field
