#include "field/oef/coefficients.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "field/names/scanner.hpp"
#include "field/oef/oef.hpp"

namespace gfjit::field {

std::optional<CoefficientFault> read_coefficients(std::uint64_t* out, std::string_view text,
                                                  std::uint64_t p, std::size_t words) noexcept {
  using Fault = CoefficientFault;
  Scanner in(text);
  const std::string_view closing = in.accept_bracket();
  // Of all faults, a wrong length says most.
  const auto commas = static_cast<std::size_t>(std::ranges::count(text, ','));
  if ((commas > 0 || closing.empty()) && commas + 1 != words)
    return Fault{Fault::Kind::wrong_count, in.at_end() ? 0 : commas + 1};
  const auto at_last = [&] { return in.at_end() || (!closing.empty() && in.at(closing)); };
  std::array<std::uint64_t, most_oef_degree> element{};
  std::size_t count = 0;
  for (bool goes_on = !at_last(); goes_on; ++count) {
    const std::string_view token = in.next_token();
    std::uint64_t value = 0;
    const auto [after, error] = std::from_chars(token.data(), token.data() + token.size(), value);
    if (token.empty() || after != token.data() + token.size())
      return Fault{Fault::Kind::no_number, count};
    if (error != std::errc() || value >= p) return Fault{Fault::Kind::too_large, count};
    if (count < element.size()) element[count] = value;
    in.take(token.size());
    // Between brackets, spaces may part them, as NTL and NumPy print a list.
    goes_on = in.accept(",") || (!closing.empty() && commas == 0 && in.at_digit());
    if (!goes_on && !at_last()) return Fault{Fault::Kind::no_number, count};
  }
  if (!in.accept(closing) || !in.at_end()) return Fault{Fault::Kind::unclosed, count};
  if (count != words) return Fault{Fault::Kind::wrong_count, count};
  std::copy_n(element.begin(), count, out);
  return std::nullopt;
}

void write_coefficients(char* text, std::span<const std::uint64_t> element) noexcept {
  for (const std::uint64_t coefficient : element) {
    text = std::to_chars(text, text + most_coefficient_bytes, coefficient).ptr;
    *text++ = ',';
  }
  text[-1] = '\0';
}

}  // namespace gfjit::field
