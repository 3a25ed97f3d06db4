#include "export/c/source.hpp"

#include <algorithm>
#include <locale>

#include "export/c/words.hpp"
#include "field/source_text.hpp"

namespace gfjit::exporting {

CSource::CSource(std::string name) : name_(std::move(name)) {}

std::string CSource::symbol(std::string_view key) const { return (name_ + "_").append(key); }

std::string CSource::macro(std::string_view key) const {
  std::string name = symbol(key);
  for (char& letter : name) letter = std::toupper(letter, std::locale::classic());
  return name;
}

std::string CSource::fill(std::string_view text, Values values) {
  const auto is_in_key = [](char letter) {
    return letter == '_' || std::isalnum(letter, std::locale::classic());
  };
  std::string filled;
  for (std::size_t at = 0; (at = text.find_first_of("$@")) != std::string_view::npos;) {
    filled += text.substr(0, at);
    const bool is_macro = text[at] == '@';
    const std::size_t brace = text[at + 1] == '{' ? 1 : 0;
    text.remove_prefix(at + 1 + brace);
    const std::string_view key(text.begin(), std::ranges::find_if_not(text, is_in_key));
    text.remove_prefix(key.size() + brace);
    if (is_macro) {
      filled += macro(key);
    } else if (const Value* value = std::ranges::find(values, key, &Value::key);
               value != values.end()) {
      filled += value->text;
    } else {
      filled += define("plain_" + std::string(key), [&](const std::string& self) {
        return fill(word_helper(key), {{"self", self}});
      });
    }
  }
  return filled.append(text);
}

std::string CSource::define(const std::string& key,
                            const std::function<std::string(const std::string&)>& write) {
  const auto [known, is_new] = symbols_.try_emplace(key, symbol(key));
  if (is_new) append(write(known->second));
  return known->second;
}

std::string in_braces(std::span<const std::uint64_t> words, int digits, std::size_t indent) {
  const bool are_short =
      std::ranges::all_of(words, [](std::uint64_t word) { return word >> 32 == 0; });
  const std::size_t in_line = are_short && digits < 16 ? 8 : 4;
  const std::string margin = "\n" + std::string(indent + 4, ' ');
  const std::string rows = field::hex_rows(words, digits, in_line, "," + margin);
  return (words.size() <= in_line / 2 ? "{" : "{" + margin) + rows + "}";
}

}  // namespace gfjit::exporting
