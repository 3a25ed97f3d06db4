// Saved profiles, and the JSON that they are written in.
#include <algorithm>
#include <array>
#include <gfjit/gfjit.hpp>

#include "fuzz/field_check.hpp"
#include "fuzz/targets.hpp"
#include "jit/host/target.hpp"
#include "profile/operations_recipe.hpp"
#include "profile/stored/document.hpp"
#include "support/folder.hpp"

namespace gfjit::fuzz {
namespace {

using profile::Json;

std::optional<Json> json_in(std::string_view text) {
  return unless_refused<profile::JsonError>([&] { return Json::parse(text); });
}

bool check_json(std::string_view text) {
  const std::optional<Json> json = json_in(text);
  if (!json) return false;
  const std::string canonical = json->canonical();
  EXPECT(Json::parse(canonical).canonical() == canonical);
  EXPECT(Json::parse(json->pretty()).canonical() == canonical);
  return true;
}

struct Init {
  std::string name = "aes";
  gfjit_options options = estimated_options();
};

// The init that a key asks for, as far as the key can be read.
Init init_for(const Json& document) {
  constexpr std::array<std::string_view, 6> isas{"", "portable", "sse", "avx2", "avx512", "neon"};
  Init init;
  gfjit_options& options = init.options;
  options.require_profile = 1;
  try {
    const Json& key = document["key"];
    init.name = key["modulus"].string();
    options.max_isa = static_cast<std::uint32_t>(
        (std::ranges::find(isas, key["isa"].string()) - isas.begin()) % std::ssize(isas));
    options.disabled_features = (key["vpclmulqdq"].boolean() ? 0 : GFJIT_FEATURE_VPCLMULQDQ) |
                                (key["gfni"].boolean() ? 0 : GFJIT_FEATURE_GFNI);
    options.budget_bytes = static_cast<std::uint64_t>(key["budget_bytes"].integer(0, 8 << 20));
    options.constant_time = key["constant_time"].boolean() ? 1 : 0;
    for (std::size_t i = 0; i < profile::operation_names.size(); ++i) {
      if (key["operations"].string().find(profile::operation_names[i]) != std::string::npos)
        options.operations |= 1U << i;
    }
    options.quadratic = key["quadratic"].boolean() ? 1 : 0;
  } catch (const profile::JsonError& error) {
    check_message(error.what());
  }
  return init;
}

// With this host's CPU and a right checksum, as someone who edits a profile would leave it.
std::string resealed(Json document) {
  if (!document.has("key")) return document.canonical();
  if (Json key = document["key"]; key.has("cpu")) {
    key.erase("cpu");
    key.add("cpu", jit::cpu_model());
    document.erase("key");
    document.add("key", key);
  }
  document.erase("checksum");
  return profile::finish_document(std::move(document));
}

bool check_profile(std::string_view input) {
  const std::optional<Json> document = json_in(input);
  const std::string text = document ? resealed(*document) : std::string(input);
  const auto [name, options] = init_for(document.value_or(Json()));
  gfjit_field* made = nullptr;
  const gfjit_status status =
      gfjit_init_from_profile(&made, name.c_str(), &options, text.data(), text.size());
  const detail::Owner<gfjit_field> owner(made);
  if (status != GFJIT_OK) {
    // Init calls a profile stale for any fault in building it, but these are faults of its own: a
    // wrong kernel, or an exception from the standard library.
    const std::string message = gfjit_error_message();
    for (const char* mark : {"self-check", "::at", "::_M_"}) {
      if (message.find("cannot be built") < message.find(mark) &&
          message.find(mark) != message.npos)
        fail_property(__FILE__, __LINE__, "a refusal by validation: " + message);
    }
  }
  if (!succeeded(status, {GFJIT_ERROR_PROFILE, GFJIT_ERROR_ARGUMENT, GFJIT_ERROR_SYNTAX,
                          GFJIT_ERROR_DEGREE, GFJIT_ERROR_REDUCIBLE}))
    return false;

  EXPECT(gfjit_profile_outcome(nullptr, made) == GFJIT_PROFILE_USED);
  EXPECT(gfjit_is_constant_time(made) || options.constant_time == 0);
  std::mt19937_64 rng(input.size());
  check_field(made, Reference::named(name, options.quadratic != 0), 9, rng);
  const auto dump = [&](gfjit_format format) {
    return std::string(detail::own(gfjit_dump, made, format).get());
  };
  for (const auto format : {GFJIT_FORMAT_TEXT, GFJIT_FORMAT_DOT, GFJIT_FORMAT_MEASUREMENTS})
    EXPECT(!dump(format).empty());
  EXPECT(Json::parse(dump(GFJIT_FORMAT_JSON))["mapped_bytes"].number(0, 1e15) <=
         static_cast<double>(options.budget_bytes));
  const std::string saved = detail::own(gfjit_save_profile, made).get();
  EXPECT(Field::from_profile(name, saved, options).save_profile() == saved);
  return true;
}

Texts stored_names() {
  return {"\"shifts\"",   "\"folds\"",     "\"barrett\"", "\"barrett_shifts\"", "\"table\"",
          "\"masks\"",    "\"squarings\"", "\"gfni\"",    "\"euclid\"",         "\"fixed_euclid\"",
          "\"portable\"", "\"sse\"",       "\"avx2\"",    "\"avx512\"",         "\"neon\""};
}

std::string other_value(const std::string& value, std::mt19937_64& rng) {
  const Texts any{"null", "[]", "{}", "0", "-1", "0.5", "1e15", "1048576", "[\"\\u00e9\\u007f\"]"};
  if (rng() % 8 == 0) return any[rng() % any.size()];
  if (value == "true" || value == "false") return value == "true" ? "false" : "true";
  if (value.starts_with('"')) return stored_names()[rng() % stored_names().size()];
  const long number = std::strtol(value.substr(0, 9).c_str(), nullptr, 10);
  const std::array near{number - 1, number + 1, number * 2, number / 2,
                        static_cast<long>(rng() % 9)};
  return std::to_string(near[rng() % near.size()]);
}

// Changes one value, or drops or repeats a line. The plan, which comes last, gets the most changes.
std::string edited(std::string text, std::mt19937_64& rng) {
  const std::size_t first = rng() % 2 == 0 ? 0 : std::min(text.find("\"plan\""), text.size());
  const std::size_t at = first + rng() % (text.size() - first + 1);
  if (rng() % 8 == 0) {
    const std::size_t start = text.rfind('\n', at) + 1;
    const std::string line = text.substr(start, text.find('\n', start) + 1 - start);
    return rng() % 2 == 0 ? text.erase(start, line.size()) : text.insert(start, line);
  }
  const std::size_t colon = text.find("\": ", at);
  if (colon == std::string::npos) return text;
  const std::size_t start = colon + 3;
  const std::string value = text.substr(start, text.find_first_of(",}\n", start) - start);
  return text.replace(start, value.size(), other_value(value, rng));
}

}  // namespace

Target json_target() {
  return {check_json,
          {R"({"a": [1, -2.5e3, true, null], "b": {"c": "\u00e9\n\"", "": []}})",
           "[18446744073709551615, -0.0, 1e308, 5e-324]", "[[[[[[[[[[[[[[[{}]]]]]]]]]]]]]]]"},
          {"\\u0000", "\\ud83d\\ude00", "false", "e-", "\"a\":", "\xef\xbb\xbf", "[[", "]]"}};
}

// A released profile is refused on a host that lacks its instructions, so the host adds its own.
Target profile_target() {
  Texts seeds;
  gfjit_options options = estimated_options();
  options.budget_bytes = 32 << 10;
  for (const char* name : {"p=65521,m=12,w=17", "p=2^61-1,m=3,w=5", "24"})
    seeds.push_back(Field(name, options).save_profile());
  options.operations = 31;
  for (const char* name : {"127,126", "67"}) seeds.push_back(Field(name, options).save_profile());
  for (const char* folder : {"/profile/released", "/oef/released"}) {
    for (const auto& file : std::filesystem::directory_iterator(GFJIT_TESTS + std::string(folder)))
      seeds.push_back(test::contents_of(file.path()));
  }
  std::sort(seeds.begin() + 1, seeds.end());
  return {check_profile, seeds, stored_names(), 16 << 10, edited};
}

}  // namespace gfjit::fuzz
