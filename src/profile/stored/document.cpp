#include "profile/stored/document.hpp"

#include <array>
#include <cstdio>

#include "field/excerpt.hpp"
#include "field/polynomial.hpp"
#include "profile/stored/saved_parts.hpp"

namespace gfjit::profile {
namespace {

constexpr std::string_view format_name = "gfjit profile";
constexpr int format_version = 4;  // the latest
constexpr Names<3> page_policies{"auto", "transparent", "off"};

// Printable and short, since the stored one may be anything.
std::string shown(std::string_view name, const Json& value) {
  if (name != "modulus") {
    const std::string text = value.canonical();
    if (text.front() == '"') return field::quote_excerpt(value.string(), 100);
    return text.front() == '[' || text.front() == '{' ? field::quote_excerpt(text)
                                                      : text.substr(0, 40);
  }
  if (value.string().starts_with("p=")) return field::quote_excerpt(value.string(), 100);
  try {
    const field::Polynomial modulus = field::Polynomial::from_hex(value.string());
    if (modulus.weight() <= 9) return modulus.to_string();
  } catch (const std::invalid_argument&) {
    return "no polynomial";
  }
  return field::quote_excerpt(value.string());
}

}  // namespace

Json key_json(const std::string& modulus, const HostKey& key) {
  Json stored = Json::object({{"modulus", modulus},
                              {"cpu", key.cpu},
                              {"isa", jit::name_of(key.target.isa)},
                              {"vpclmulqdq", key.target.wide_clmul},
                              {"gfni", key.target.gfni},
                              {"budget_bytes", key.budget_bytes},
                              {"price_ns_per_kib", key.price_ns_per_kib},
                              {"constant_time", key.constant_time},
                              {"huge_pages", name_in(page_policies, key.pages)},
                              {"effort", name_of(key.effort)},
                              {"time_limit_ms", key.time_limit_ms}});
  if (key.target.isa == jit::Isa::neon) stored.add("eor3", key.target.eor3);
  return stored;
}

Json start_document(int version, Json key) {
  return Json::object({{"format", format_name}, {"version", version}, {"key", std::move(key)}});
}

std::string finish_document(Json document) {
  document.add("checksum", checksum_of(document));
  return document.pretty();
}

void check_key(const Json& stored, const Json& wanted) {
  for (const char* name :
       {"modulus", "cpu", "isa", "vpclmulqdq", "gfni", "eor3", "budget_bytes", "price_ns_per_kib",
        "constant_time", "huge_pages", "operations", "quadratic"}) {
    if (!wanted.has(name) || stored[name].canonical() == wanted[name].canonical()) continue;
    throw Rejection(Rejection::Kind::foreign, "its " + std::string(name) + " is " +
                                                  shown(name, stored[name]) + ", and here it is " +
                                                  shown(name, wanted[name]));
  }
}

// A profile that its time limit cut short serves an init that could get no further.
void check_effort(const Json& stored_key, Effort finished, const HostKey& key) {
  const bool had_the_time = key.time_limit_ms != 0 &&
                            stored_key["time_limit_ms"].number(0, UINT32_MAX) >= key.time_limit_ms;
  if (finished >= key.effort || (had_the_time && read_effort(stored_key["effort"]) >= key.effort))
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

}  // namespace gfjit::profile
