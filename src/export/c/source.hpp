// A C file in the making. Each definition is written when it is first needed, after those that it
// needs in turn, so the file has no unused function.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace gfjit::exporting {

class CSource {
 public:
  struct Value {
    Value(std::string_view given, std::string by) : key(given), text(std::move(by)) {}
    Value(std::string_view given, std::integral auto number)
        : key(given), text(std::to_string(number)) {}

    std::string_view key;
    std::string text;
  };
  using Values = std::initializer_list<Value>;

  explicit CSource(std::string name);

  // As gf_key and GF_KEY.
  [[nodiscard]] std::string symbol(std::string_view key) const;
  [[nodiscard]] std::string macro(std::string_view key) const;

  // In `text`, @KEY is a macro, and $key or ${key} is one of the values or else a helper of
  // words.cpp. A value is inserted as it is.
  std::string fill(std::string_view text, Values values = {});

  // Gives the symbol. The first time, it appends what `write` gives for that symbol.
  std::string define(const std::string& key,
                     const std::function<std::string(const std::string& self)>& write);
  void append(std::string_view text) { text_ += text; }
  std::string take() { return std::exchange(text_, {}); }

  std::size_t table_bytes = 0;

 private:
  std::string name_;
  std::string text_;
  std::map<std::string, std::string> symbols_;
};

// An initialiser, in braces. A long one has lines of its own, below a declaration with this indent.
std::string in_braces(std::span<const std::uint64_t> words, int digits = 1, std::size_t indent = 2);

// What stands before a loop of so many turns: a hint to unroll it, unless the code would be long.
inline std::string unrolling(const CSource& source, std::size_t turns, std::size_t most = 9) {
  return turns <= most ? source.macro("UNROLL") + " " : "";
}

}  // namespace gfjit::exporting
