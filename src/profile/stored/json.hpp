// A JSON value. nlohmann/json parses the text, but its own tree allocates while it is torn down,
// which would end the process once memory has run out.
#pragma once

#include <concepts>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "profile/statistics.hpp"

namespace gfjit::profile {

// The text is not JSON, or a value is missing or of the wrong kind.
class JsonError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Json {
 public:
  // Implicit, so that an object reads as a list of pairs.
  Json() = default;
  Json(bool value) : kind_(Kind::boolean), text_(value ? "true" : "false") {}
  template <std::integral Integer>
  Json(Integer value) : kind_(Kind::number), text_(std::to_string(value)) {}
  Json(double value);
  Json(std::string_view value) : kind_(Kind::string), text_(value) {}
  Json(const std::string& value) : Json(std::string_view(value)) {}
  Json(const char* value) : Json(std::string_view(value)) {}

  static Json object(std::initializer_list<std::pair<std::string_view, Json>> members = {});
  template <class Range, class Convert = std::identity>
  static Json array(const Range& items, Convert convert = {}) {
    Json json(Kind::array);
    for (const auto& item : items) json.items_.push_back(Json(convert(item)));
    return json;
  }
  // Refuses repeated keys, deep nesting and very many values.
  static Json parse(std::string_view text);

  void add(std::string_view key, Json value);
  void erase(std::string_view key);

  // These throw JsonError.
  [[nodiscard]] const Json& operator[](std::string_view key) const;
  [[nodiscard]] const std::vector<Json>& items() const;
  [[nodiscard]] const std::string& string() const;
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] double number(double least, double most) const;
  [[nodiscard]] int integer(int least, int most) const;

  [[nodiscard]] bool has(std::string_view key) const;
  [[nodiscard]] bool is_null() const { return kind_ == Kind::null; }

  // With keys sorted, no spaces, and each number in the fewest digits that give its value.
  [[nodiscard]] std::string canonical() const;
  // Indented, with small values on one line.
  [[nodiscard]] std::string pretty() const { return pretty("\n") + "\n"; }

 private:
  enum class Kind : std::uint8_t { null, boolean, number, string, array, object };
  class Reader;

  explicit Json(Kind kind) : kind_(kind) {}
  void expect(Kind kind, std::string_view what) const;
  [[noreturn]] void reject(std::string_view what) const;
  [[nodiscard]] bool is_container() const { return kind_ >= Kind::array; }
  [[nodiscard]] std::string pretty(const std::string& line_start) const;
  [[nodiscard]] std::string bracketed(const std::string& inside) const;

  Kind kind_ = Kind::null;
  std::string text_ = "null";  // of a scalar
  std::string key_;            // in the object that holds it
  std::vector<Json> items_;
};

}  // namespace gfjit::profile
