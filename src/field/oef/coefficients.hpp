// An element of GF(p^m) as text: its coefficients in decimal, constant first, joined by commas.
// Neither call uses the heap, and neither is constant time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace gfjit::field {

struct CoefficientFault {
  enum class Kind : std::uint8_t { no_number, too_large, wrong_count, unclosed };

  Kind kind;
  std::size_t number;  // the coefficient's power of x, or how many there are
};

// A fault leaves `out` untouched.
std::optional<CoefficientFault> read_coefficients(std::uint64_t* out, std::string_view text,
                                                  std::uint64_t p, std::size_t words) noexcept;

// With a terminator. Each coefficient takes at most 21 bytes.
inline constexpr std::size_t most_coefficient_bytes = 21;
void write_coefficients(char* text, std::span<const std::uint64_t> element) noexcept;

}  // namespace gfjit::field
