// Bytes in hex, for tests.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace gfjit::test {

// An odd length gains a leading zero.
inline std::vector<std::uint8_t> from_hex(std::string hex) {
  if (hex.size() % 2 != 0) hex.insert(0, "0");
  std::vector<std::uint8_t> bytes;
  for (std::size_t i = 0; i < hex.size(); i += 2)
    bytes.push_back(static_cast<std::uint8_t>(std::stoi(hex.substr(i, 2), nullptr, 16)));
  return bytes;
}

// With so many digits, or more if the number needs them.
inline std::string at_width(std::string hex, std::size_t digits) {
  hex.erase(0, hex.find_first_not_of('0'));
  return hex.size() < digits ? std::string(digits - hex.size(), '0') + hex : hex;
}

}  // namespace gfjit::test
