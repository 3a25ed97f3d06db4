#include "profile/saved.hpp"

#include <array>
#include <cstdio>

#include "field/excerpt.hpp"
#include "profile/saved_parts.hpp"

namespace gfjit::profile {
namespace {

constexpr std::string_view format_name = "gfjit profile";
// The second only adds members. A profile that needs none of them is written in the first, which
// every release reads.
constexpr int format_version = 2;
constexpr Names<3> page_policies{"auto", "transparent", "off"};

bool needs_second_version(const Key& key) { return key.operations.bits != 0 || key.is_quadratic; }

// As "sqrt,solve".
std::string names_of(OperationSet operations) {
  std::string names;
  for (std::size_t i = 0; i < operation_names.size(); ++i) {
    if (operations.has(static_cast<Operation>(i)))
      names.append(names.empty() ? "" : ",").append(operation_names[i]);
  }
  return names;
}

Json with_second_version(Json json, OperationSet operations, bool is_quadratic) {
  json.add("operations", names_of(operations));
  json.add("quadratic", is_quadratic);
  return json;
}

Json key_json(const Key& key) {
  const Setting& setting = key.setting;
  return Json::object({{"modulus", "0x" + key.modulus.to_hex()},
                       {"cpu", key.cpu},
                       {"isa", jit::name_of(setting.target.isa)},
                       {"vpclmulqdq", setting.target.wide_clmul},
                       {"gfni", setting.target.gfni},
                       {"budget_bytes", setting.budget_bytes},
                       {"price_ns_per_kib", setting.price_ns_per_kib},
                       {"constant_time", setting.constant_time},
                       {"huge_pages", name_in(page_policies, setting.pages)},
                       {"effort", name_of(key.effort)},
                       {"time_limit_ms", key.time_limit_ms}});
}

// Printable and short, since the stored one may be anything.
std::string shown(std::string_view name, const Json& value) {
  if (name != "modulus") {
    const std::string text = value.canonical();
    return text.front() == '"' ? field::quote_excerpt(value.string(), 100) : text.substr(0, 40);
  }
  try {
    const field::Polynomial modulus = field::Polynomial::from_hex(value.string());
    if (modulus.weight() <= 9) return modulus.to_string();
  } catch (const std::invalid_argument&) {
    return "no polynomial";
  }
  return field::quote_excerpt(value.string());
}

void check_key(const Json& stored, const Key& key) {
  const Json wanted = with_second_version(key_json(key), key.operations, key.is_quadratic);
  for (const char* name :
       {"modulus", "cpu", "isa", "vpclmulqdq", "gfni", "budget_bytes", "price_ns_per_kib",
        "constant_time", "huge_pages", "operations", "quadratic"}) {
    if (stored[name].canonical() == wanted[name].canonical()) continue;
    throw Rejection(Rejection::Kind::foreign, "its " + std::string(name) + " is " +
                                                  shown(name, stored[name]) + ", and here it is " +
                                                  shown(name, wanted[name]));
  }
}

// A profile that its time limit cut short serves an init that could get no further.
void check_effort(const Json& stored, Effort finished, const Key& key) {
  const bool had_the_time =
      key.time_limit_ms != 0 && stored["time_limit_ms"].number(0, UINT32_MAX) >= key.time_limit_ms;
  if (finished >= key.effort || (had_the_time && read_effort(stored["effort"]) >= key.effort))
    return;
  throw Rejection(Rejection::Kind::foreign, "its effort is " + std::string(name_of(finished)) +
                                                ", and here it is " +
                                                std::string(name_of(key.effort)));
}

Json open_document(std::string_view text) {
  if (text.empty()) throw Rejection(Rejection::Kind::damaged, "it is empty");
  if (text.size() > largest_saved_bytes)
    throw Rejection(Rejection::Kind::damaged, "it is longer than 1 MiB");
  Json document = Json::parse(text);
  if (!document.has("format") || document["format"].canonical() != Json(format_name).canonical())
    throw Rejection(Rejection::Kind::damaged, "it is JSON, but not a gfjit profile");
  if (const int version = document["version"].integer(1, INT32_MAX); version > format_version) {
    throw Rejection(Rejection::Kind::foreign, "its format version is " + std::to_string(version) +
                                                  ", and this release reads up to " +
                                                  std::to_string(format_version));
  }
  if (document["checksum"].string() != checksum_of(document))
    throw Rejection(Rejection::Kind::damaged, "its checksum does not match its contents");
  return document;
}

}  // namespace

// 64-bit FNV-1a. Each step is a bijection, so no change of one byte goes unseen.
std::string checksum_of(Json document) {
  document.erase("checksum");
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char c : document.canonical())
    hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  std::array<char, 17> digits{};
  std::snprintf(digits.data(), digits.size(), "%016llx", static_cast<unsigned long long>(hash));
  return digits.data();
}

std::string write_saved(const Saved& saved, const Key& key) {
  Json plan = recipe_json(saved.recipe);
  plan.add("mirror", key.setting.is_mirror);
  plan.add("optimal", saved.optimal);
  plan.add("measured_ns", saved.measured_ns ? Json(*saved.measured_ns) : Json());
  const bool is_second = needs_second_version(key);
  Json document = Json::object(
      {{"format", format_name},
       {"version", is_second ? 2 : 1},
       {"key", is_second ? with_second_version(key_json(key), key.operations, key.is_quadratic)
                         : key_json(key)},
       {"measurements", profile_json(saved.profile)},
       {"plan", plan}});
  if (key.operations.bits != 0)
    document.add("operations", operations_json(saved.operations.value()));
  document.add("checksum", checksum_of(document));
  return document.pretty();
}

Saved read_saved(std::string_view text, Key key) {
  try {
    const Json document = open_document(text);
    const bool is_first = document["version"].integer(1, format_version) == 1;
    if (is_first && key.takes_bare_field) key.operations = {};
    check_key(is_first ? with_second_version(document["key"], {}, false) : document["key"], key);
    const Json& plan = document["plan"];
    if (plan["mirror"].boolean() != key.setting.is_mirror)
      throw Rejection(Rejection::Kind::stale,
                      "this release works in another representation of the field");
    const Offer offer(key.setting);
    Saved saved{read_profile(document["measurements"], offer), read_recipe(plan, offer),
                plan["optimal"].boolean(), std::nullopt};
    if (!plan["measured_ns"].is_null()) saved.measured_ns = read_ns(plan["measured_ns"]);
    if (key.operations.bits != 0) {
      const Setting plain{field::BinaryField(key.modulus), key.setting.target};
      saved.operations = read_operations(document["operations"], Offer(plain));
    }
    check_effort(document["key"], saved.profile.effort, key);
    return saved;
  } catch (const JsonError& error) {
    throw Rejection(Rejection::Kind::damaged, error.what());
  }
}

}  // namespace gfjit::profile
