#include "field/oef/coefficients.hpp"

#include <algorithm>
#include <array>
#include <charconv>

namespace gfjit::field {

std::optional<CoefficientFault> read_coefficients(std::uint64_t* out, std::string_view text,
                                                  const Oef& field) noexcept {
  using Fault = CoefficientFault;
  const auto count =
      static_cast<std::size_t>(std::ranges::count(text, ',')) + (text.empty() ? 0 : 1);
  if (count != field.words()) return Fault{Fault::Kind::wrong_count, count};
  std::array<std::uint64_t, most_oef_degree> element{};
  const char* next = text.data();
  const char* const end = next + text.size();
  const auto skip_spaces = [&] { next = std::find_if(next, end, [](char c) { return c != ' '; }); };
  for (std::size_t i = 0; i < count; ++i) {
    if (i > 0) ++next;
    skip_spaces();
    const auto [after, error] = std::from_chars(next, end, element[i]);
    next = after;
    skip_spaces();
    if (error == std::errc::invalid_argument || (next != end && *next != ','))
      return Fault{Fault::Kind::no_number, i};
    if (error != std::errc() || element[i] >= field.base.p) return Fault{Fault::Kind::too_large, i};
  }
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
