#include "field/oef/order_text.hpp"

#include <algorithm>
#include <optional>

#include "field/names/modulus.hpp"
#include "field/names/polynomial_text.hpp"
#include "field/natural.hpp"
#include "field/oef/oef.hpp"
#include "field/oef/whole_text.hpp"

namespace gfjit::field {
namespace {

// 2^4096 has so many.
constexpr std::size_t most_order_digits = 1234;

// With the greatest exponent up to most_oef_degree, among the bases of one word.
std::optional<PrimePower> as_power(const Natural& number) {
  const auto bits = static_cast<int>(number.bits());
  for (int exponent = most_oef_degree; exponent > 0 && bits <= 64 * exponent; --exponent) {
    const auto raised = [&](std::uint64_t base) {
      Natural power{{1}};
      for (int i = 0; i < exponent; ++i) power.multiply_add(base, 0);
      return power;
    };
    std::uint64_t root = 0;
    for (int bit = (bits + exponent - 1) / exponent; bit-- > 0;) {
      if (const std::uint64_t tried = root | std::uint64_t{1} << bit; !(number < raised(tried)))
        root = tried;
    }
    if (root > 1 && raised(root).words == number.words) return PrimePower{root, exponent};
  }
  return std::nullopt;
}

// A number alone may be as long as any order, which an expression may not.
Natural read_base_of_order(Scanner& in) {
  const std::string_view closing = in.accept_bracket();
  Scanner ahead = in;
  const std::string_view digits = ahead.take(ahead.next_token().size());
  Natural base;
  if (const auto number = polynomial_in_base(digits.substr(0, most_order_digits + 1), 10);
      number && closing.empty()) {
    const Scanner after = ahead;
    ahead.accept_power();
    if (!ahead.accept("+") && !ahead.accept_minus() && !ahead.accept_times()) {
      in = after;
      base.words.assign(number->words().begin(), number->words().end());
      return base;
    }
  }
  const Whole value = std::max<Whole>(read_whole(in, "p"), 0);
  in.expect(closing);
  for (Whole rest = value; rest != 0; rest >>= 64)
    base.words.push_back(static_cast<std::uint64_t>(rest));
  return base;
}

}  // namespace

bool at_odd_order(Scanner in) {
  if (!in.accept("gf") || in.accept_bracket().empty()) return false;
  if (in.at("(")) return true;
  const auto first = polynomial_in_base(in.next_token().substr(0, most_order_digits + 1), 10);
  if (!first) return false;
  const std::string_view order = in.rest().substr(0, in.rest().find_first_of(",)]"));
  return first->weight() > 1 || order.find_first_of("+-") != std::string_view::npos ||
         order.find("−") != std::string_view::npos;
}

PrimePower read_odd_order(Scanner& in) {
  in.expect("gf");
  const std::string_view closing = in.accept_bracket();
  const Natural base = read_base_of_order(in);
  const std::string exponent = in.accept_power();
  Scanner digits(exponent);
  Whole degree = exponent.empty() ? 1 : read_whole(digits, "m");
  if (Scanner ahead = in; exponent.empty() && ahead.accept(",") && ahead.at_digit()) {
    in = ahead;
    degree = read_whole(in, "m");
  }
  if (in.at(","))
    throw ModulusError(ModulusError::Kind::syntax,
                       "an order takes no more arguments; give a modulus as p=3, x^5 + 2x + 1");
  in.expect(closing);

  const std::optional<PrimePower> power = as_power(base);
  if (!power)
    throw ModulusError(ModulusError::Kind::syntax,
                       "the order is not p^m for a prime p below 2^64 and an m up to " +
                           std::to_string(most_oef_degree));
  // The base is a power itself only if the degree is too high.
  const PrimePower inner = as_power({{power->p}}).value_or(*power);
  if (!is_prime(inner.p))
    throw ModulusError(
        ModulusError::Kind::syntax,
        "no field has that order, since " + std::to_string(inner.p) + " is no power of a prime");
  if (inner.p == 2)
    throw ModulusError(ModulusError::Kind::syntax, "write a binary field's order as GF(2^m)");
  degree *= Whole{power->degree} * inner.degree;
  if (degree < 1 || degree > most_oef_degree) fail_as_odd_degree();
  return {inner.p, static_cast<int>(degree)};
}

}  // namespace gfjit::field
