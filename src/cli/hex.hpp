// Operands in hex, of any length.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gfjit::cli {

// Replaces the bytes. The digits may have 0x before them, and an odd number of them a 0 that is
// left out. Or they are pairs between colons, as OpenSSL prints them. Gives their number. Throws
// std::invalid_argument, naming the operand but quoting none of it, since it may be a key.
std::size_t read_hex(std::vector<std::uint8_t>& bytes, std::string_view text, const char* name);
// In lower case.
void append_hex(std::string& text, std::span<const std::uint8_t> bytes);

}  // namespace gfjit::cli
