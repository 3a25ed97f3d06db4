// The one reader of sizes, which the commands share. It is no part of the API, and may change in
// any release.
#ifndef GFJIT_DETAIL_SIZE_HPP
#define GFJIT_DETAIL_SIZE_HPP

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace gfjit::detail {

// The power of two that a unit stands for.
inline std::optional<int> unit_bits(std::string unit) {
  unit.erase(0, unit.find_first_not_of(' '));
  for (char& letter : unit)
    letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter | ' ') : letter;
  if (unit.empty() || unit == "b") return 0;
  const std::size_t prefix = std::string_view("kmgt").find(unit.front());
  const std::string suffix = unit.substr(1);
  if (prefix == std::string_view::npos || !(suffix.empty() || suffix == "b" || suffix == "ib"))
    return std::nullopt;
  return 10 * static_cast<int>(prefix + 1);
}

// Bytes, from a number and an optional unit in either case: "65536", "64K", "4MiB", "1.5 GB". Every
// unit is a power of 1024, and a part of a byte is dropped. Throws std::invalid_argument, with
// words that follow the text: "is not a size...".
inline std::uint64_t parse_size(std::string_view text) {
  const std::string_view number = text.substr(0, text.find_first_not_of("0123456789."));
  const std::size_t point = std::min(number.find('.'), number.size());
  const std::optional<int> bits = unit_bits(std::string(text.substr(number.size())));
  if (!bits || number.empty() || number == "." ||
      number.find('.', point + 1) != std::string_view::npos)
    throw std::invalid_argument("is not a size such as 65536, 64K or 1.5MiB");
  std::uint64_t count = 0;
  const std::string_view whole = number.substr(0, point);
  if (std::from_chars(whole.data(), whole.data() + whole.size(), count).ec ==
          std::errc::result_out_of_range ||
      count > UINT64_MAX >> *bits)
    throw std::invalid_argument("is too large: a size is below 2^64");
  std::uint64_t fraction = 0;
  for (std::size_t i = number.size(); i-- > point + 1;)
    fraction = (fraction + (static_cast<std::uint64_t>(number[i] - '0') << *bits)) / 10;
  return (count << *bits) + fraction;
}

}  // namespace gfjit::detail

#endif
