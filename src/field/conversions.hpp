// Elements to and from bytes and hex. No branch or address depends on an element or its digits,
// unless they are invalid. None of them uses the heap, and a failure writes nothing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "field/element_shape.hpp"

namespace gfjit::field {

// Each part takes whole bytes, and the first part is the least significant.
enum class ByteOrder : std::uint8_t {
  big_endian,
  little_endian,
  ghash  // little-endian, with the bits of each byte reversed
};

// `bytes` is shape.bytes() long. False if they are not reduced.
[[nodiscard]] bool from_bytes(std::uint64_t* out, std::span<const std::uint8_t> bytes,
                              ByteOrder order, const ElementShape& shape) noexcept;
void to_bytes(std::span<std::uint8_t> bytes, const std::uint64_t* a, ByteOrder order,
              const ElementShape& shape) noexcept;

struct HexFault {
  enum class Kind : std::uint8_t { no_digits, bad_digit, unreduced };

  Kind kind = Kind::no_digits;
  // Of the bad digit in the text, or the value's degree; in the extension, its highest stray bit.
  std::size_t position = 0;
};

// Big-endian digits in either case, with or without 0x, and with any number of leading zeros.
[[nodiscard]] std::optional<HexFault> from_hex(std::uint64_t* out, std::string_view text,
                                               const ElementShape& shape) noexcept;
// `digits` is twice shape.bytes() long.
void to_hex(std::span<char> digits, const std::uint64_t* a, const ElementShape& shape) noexcept;

}  // namespace gfjit::field
