#include "profile/stored/json.hpp"

#include <algorithm>
#include <array>
#include <cfenv>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "field/excerpt.hpp"

namespace gfjit::profile {
namespace {

constexpr std::size_t deepest_nesting = 16;
constexpr std::size_t most_values = 30'000;  // a few MiB

std::string in_quotes(std::string_view text) {
  std::string json = "\"";
  for (const char c : text) {
    const auto code = static_cast<unsigned char>(c);
    if (code < ' ') {
      json +=
          {'\\', 'u', '0', '0', static_cast<char>('0' + code / 16), "0123456789abcdef"[code % 16]};
      continue;
    }
    if (c == '"' || c == '\\') json += '\\';
    json += c;
  }
  return json + "\"";
}

// strtod follows the host program's rounding mode, and a checksum covers every digit.
class RoundingToNearest {
 public:
  RoundingToNearest() { std::fesetround(FE_TONEAREST); }
  RoundingToNearest(const RoundingToNearest&) = delete;
  RoundingToNearest& operator=(const RoundingToNearest&) = delete;
  ~RoundingToNearest() { std::fesetround(earlier_); }

 private:
  int earlier_ = std::fegetround();
};

}  // namespace

// The events of nlohmann::json::sax_parse.
class Json::Reader {
 public:
  bool null() { return put({}); }
  bool boolean(bool value) { return put(value); }
  bool number_integer(std::int64_t value) { return put(value); }
  bool number_unsigned(std::uint64_t value) { return put(value); }
  bool number_float(double value, const std::string& /*text*/) { return put(value); }
  bool string(const std::string& value) { return put(value); }
  static bool binary(const nlohmann::json::binary_t& /*bytes*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open(Kind::object); }
  bool start_array(std::size_t /*size*/) { return open(Kind::array); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool key(const std::string& name) {
    if (!open_.back().keys.insert(name).second)
      throw JsonError("the key " + field::quote_excerpt(name) + " is repeated");
    open_.back().next_key = name;
    return true;
  }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const std::exception& /*error*/) const {
    throw JsonError(position > size ? "it ends before its JSON does"
                                    : "it is not JSON at byte " + std::to_string(position));
  }

  std::size_t size = 0;
  Json result;

 private:
  struct Container {
    Json value;
    std::string next_key = {};
    std::set<std::string> keys = {};
  };

  bool put(Json value) {
    if (++values_ > most_values)
      throw JsonError("it has more than " + std::to_string(most_values) + " values");
    if (open_.empty()) {
      result = std::move(value);
    } else {
      open_.back().value.add(open_.back().next_key, std::move(value));
    }
    return true;
  }

  bool open(Kind kind) {
    if (open_.size() == deepest_nesting)
      throw JsonError("it is nested more than " + std::to_string(deepest_nesting) + " deep");
    open_.push_back({Json(kind)});
    return true;
  }

  bool close() {
    Json value = std::move(open_.back().value);
    open_.pop_back();
    return put(std::move(value));
  }

  std::vector<Container> open_;
  std::size_t values_ = 0;
};

Json::Json(double value) {
  if (!std::isfinite(value)) return;
  kind_ = Kind::number;
  // Room for the longest double in plain digits. Adding 0 turns -0 into 0.
  std::array<char, 400> digits{};
  text_.assign(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(),
                                            value + 0.0, std::chars_format::fixed)
                                  .ptr);
}

Json Json::object(std::initializer_list<std::pair<std::string_view, Json>> members) {
  Json json(Kind::object);
  for (const auto& [key, value] : members) json.add(key, value);
  return json;
}

Json Json::parse(std::string_view text) {
  // The parser would take a null byte for the end.
  if (const std::size_t at = text.find('\0'); at != std::string_view::npos)
    throw JsonError("it is not UTF-8 text: byte " + std::to_string(at + 1) + " is null");
  const RoundingToNearest rounding;
  Reader reader;
  reader.size = text.size();
  nlohmann::json::sax_parse(text, &reader);
  return std::move(reader.result);
}

void Json::add(std::string_view key, Json value) {
  value.key_ = key;
  items_.push_back(std::move(value));
}

void Json::erase(std::string_view key) {
  std::erase_if(items_, [&](const Json& item) { return item.key_ == key; });
}

void Json::reject(std::string_view what) const {
  throw JsonError((key_.empty() ? "a value" : field::quote_excerpt(key_)) + " is not " +
                  std::string(what));
}

void Json::expect(Kind kind, std::string_view what) const {
  if (kind_ != kind) reject(what);
}

bool Json::has(std::string_view key) const {
  return kind_ == Kind::object && std::ranges::find(items_, key, &Json::key_) != items_.end();
}

const Json& Json::operator[](std::string_view key) const {
  expect(Kind::object, "an object");
  if (!has(key)) throw JsonError("the key '" + std::string(key) + "' is missing");
  return *std::ranges::find(items_, key, &Json::key_);
}

const std::vector<Json>& Json::items() const {
  expect(Kind::array, "a list");
  return items_;
}

const std::string& Json::string() const {
  expect(Kind::string, "a string");
  return text_;
}

bool Json::boolean() const {
  expect(Kind::boolean, "true or false");
  return text_ == "true";
}

double Json::number(double least, double most) const {
  expect(Kind::number, "a number");
  double value = NAN;
  std::from_chars(text_.data(), text_.data() + text_.size(), value);
  if (value < least || value > most) reject("in its range");
  return value;
}

int Json::integer(int least, int most) const {
  const double value = number(least, most);
  if (value != std::floor(value)) reject("a whole number");
  return static_cast<int>(value);
}

std::string Json::bracketed(const std::string& inside) const {
  return kind_ == Kind::object ? "{" + inside + "}" : "[" + inside + "]";
}

std::string Json::canonical() const {
  if (!is_container()) return kind_ == Kind::string ? in_quotes(text_) : text_;
  std::vector<const Json*> order;
  order.reserve(items_.size());
  for (const Json& item : items_) order.push_back(&item);
  if (kind_ == Kind::object) std::ranges::sort(order, {}, &Json::key_);
  std::string inside;
  for (const Json* item : order) {
    if (!inside.empty()) inside += ',';
    if (kind_ == Kind::object) inside += in_quotes(item->key_) + ":";
    inside += item->canonical();
  }
  return bracketed(inside);
}

std::string Json::pretty(const std::string& line_start) const {
  if (items_.empty()) return canonical();
  const auto is_long = [&](const Json& item) {
    return item.is_container() || (kind_ == Kind::array && item.kind_ == Kind::string);
  };
  const bool is_split = line_start == "\n" || std::ranges::any_of(items_, is_long);
  const std::string item_start = line_start + "  ";
  std::string inside;
  for (const Json& item : items_) {
    inside += (inside.empty() ? "" : is_split ? "," : ", ") + (is_split ? item_start : "");
    if (kind_ == Kind::object) inside += in_quotes(item.key_) + ": ";
    inside += item.pretty(item_start);
  }
  return bracketed(is_split ? inside + line_start : inside);
}

}  // namespace gfjit::profile
