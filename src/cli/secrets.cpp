#include "cli/secrets.hpp"

#include <algorithm>
#include <cctype>

namespace gfjit::cli {
namespace {

constexpr std::string_view in_place_of_key = "(not shown: it may be a key)";
// No curve, hash, operation or flag has so many digits of hex in a row.
constexpr std::size_t shortest_part = 8;
// Less than a quotation holds, and than any key has in hex or base64.
constexpr std::size_t shortest_key = 20;

bool is_of_hex(unsigned char c) {
  return std::isxdigit(c) != 0 || c == ':' || c == 'x' || c == '-';
}
bool is_of_word(unsigned char c) {
  return std::isalnum(c) != 0 ||
         std::string_view(":+/=_-").find(static_cast<char>(c)) != std::string_view::npos;
}

template <class Test>
std::size_t count_of(std::string_view text, Test test) {
  return static_cast<std::size_t>(std::ranges::count_if(text, test));
}

// A word such as add has no decimal digit.
bool is_like_hex(std::string_view text) {
  return 5 * count_of(text, [](unsigned char c) { return c == ' ' || is_of_hex(c); }) >
             4 * text.size() &&
         count_of(text, [](unsigned char c) { return std::isdigit(c) != 0; }) > 0;
}

// Two in five of base64's letters are capitals, which no path or name comes near.
bool is_like_key(std::string_view text) {
  return text.size() >= shortest_key &&
         (is_like_hex(text) ||
          6 * count_of(text, [](unsigned char c) { return std::isupper(c) != 0; }) > text.size());
}

bool has_run_of_hex(std::string_view word) {
  std::size_t run = 0;
  return std::ranges::any_of(
      word, [&](unsigned char c) { return (run = is_of_hex(c) ? run + 1 : 0) >= shortest_part; });
}

std::string scrubbed(std::string_view message, bool hides_parts) {
  std::string shown;
  while (!message.empty()) {
    const bool opens = message[0] == '\'' &&
                       (shown.empty() || !is_of_word(static_cast<unsigned char>(shown.back())));
    const std::size_t closing = opens ? message.find('\'', 1) : std::string_view::npos;
    auto length = std::max<std::size_t>(
        1,
        static_cast<std::size_t>(std::ranges::find_if_not(message, is_of_word) - message.begin()));
    const std::string_view word = message.substr(0, length);
    bool hides = hides_parts && (is_like_key(word) || has_run_of_hex(word));
    if (closing != std::string_view::npos) {
      std::string_view quoted = message.substr(1, closing - 1);
      const bool is_cut = quoted.ends_with("...");
      if (is_cut) quoted.remove_suffix(3);
      hides = hides_parts ? is_cut || is_like_hex(quoted) : is_cut && is_like_key(quoted);
      if (hides) length = closing + 1;
    }
    shown += hides ? in_place_of_key : word;
    message.remove_prefix(length);
  }
  return shown;
}

}  // namespace

std::string without_keys(std::string_view message) { return scrubbed(message, false); }
std::string without_secrets(std::string_view message) { return scrubbed(message, true); }

}  // namespace gfjit::cli
