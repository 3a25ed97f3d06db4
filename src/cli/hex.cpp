#include "cli/hex.hpp"

#include <gfjit/detail/hex.hpp>
#include <stdexcept>

namespace gfjit::cli {
namespace {

[[noreturn]] void refuse_hex(const char* name, const char* cause, std::size_t place) {
  throw std::invalid_argument(name + (cause + (" at position " + std::to_string(place + 1))));
}

// As OpenSSL prints a key: perhaps with its label, and with white space around the pairs.
std::string without_colons(std::string_view text, const char* name) {
  std::string digits;
  const auto skip_space = [&](std::size_t at) {
    return std::min(text.find_first_not_of(" \t\r\n", at), text.size());
  };
  std::size_t first = skip_space(0);
  for (const std::string_view label : {"priv:", "pub:"})
    if (text.substr(skip_space(0)).starts_with(label)) first += label.size();
  for (std::size_t at = skip_space(first);; at = skip_space(at + 1)) {
    const std::string_view pair = text.substr(at, 2);
    if (pair.size() < 2 || detail::hex::first_fault(pair) != std::string_view::npos ||
        detail::hex::without_prefix(pair).empty())
      refuse_hex(name, " has colons, but no pair of hex digits", at);
    digits += pair;
    at = skip_space(at + 2);
    if (at == text.size()) return digits;
    if (text[at] != ':') refuse_hex(name, " has colons, but lacks one", at);
  }
}

}  // namespace

std::size_t read_hex(std::vector<std::uint8_t>& bytes, std::string_view text, const char* name) {
  const std::size_t digits = detail::hex::without_prefix(text).size();
  bytes.resize((digits + 1) / 2);
  if (digits == 0 || detail::hex::decode(bytes.data(), bytes.size(), text) == 0) return digits;
  if (text.find(':') == std::string_view::npos)
    refuse_hex(name, " is not hex", detail::hex::first_fault(text));
  const std::string joined = without_colons(text, name);
  bytes.resize(joined.size() / 2);
  detail::hex::decode(bytes.data(), bytes.size(), joined);
  return joined.size();
}

void append_hex(std::string& text, std::span<const std::uint8_t> bytes) {
  detail::hex::append(text, bytes.data(), bytes.size());
}

}  // namespace gfjit::cli
