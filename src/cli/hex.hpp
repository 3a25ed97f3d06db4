// Bytes to and from big-endian hex.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gfjit::cli {

// Replaces the bytes. The digits may have 0x before them, and an odd number of them a 0 that is
// left out. Gives that number. Throws std::invalid_argument for any other character, naming the
// operand.
std::size_t read_hex(std::vector<std::uint8_t>& bytes, std::string_view text, const char* name);
// In lower case.
void append_hex(std::string& text, std::span<const std::uint8_t> bytes);

}  // namespace gfjit::cli
