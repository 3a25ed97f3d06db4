#include "curve/multiset/saved_state.hpp"

#include <blake2.h>

#include <algorithm>
#include <array>
#include <gfjit/detail/hex.hpp>

#include "curve/parameters.hpp"
#include "field/excerpt.hpp"

namespace gfjit::curve {
namespace {

constexpr std::string_view state_mark = "gfjit-multiset";
constexpr std::string_view state_version = "1";
constexpr std::array<std::string_view, 2> map_names{"default", "compatible"};
constexpr std::size_t check_bytes = 4;
// The longest that is written takes 22 KB.
constexpr std::size_t largest_state_bytes = 1 << 20;

std::string hex_of(Bytes bytes) {
  std::string hex;
  detail::hex::append(hex, bytes.data(), bytes.size());
  return hex;
}

std::vector<std::uint8_t> bytes_of(std::string_view hex) {
  if (auto bytes = detail::hex::whole_bytes(hex)) return std::move(*bytes);
  throw DamagedState("the saved state's digest is not whole bytes of hex");
}

std::string check_of(std::string_view text) {
  std::array<std::uint8_t, BLAKE2S_OUTBYTES> digest{};
  blake2s(digest.data(), text.data(), nullptr, digest.size(), text.size(), 0);
  return hex_of(std::span(digest).first(check_bytes));
}

std::string_view take_word(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find(' '));
  text.remove_prefix(std::min(word.size() + 1, text.size()));
  return word;
}

[[noreturn]] void fail_as_unknown(std::string_view name) {
  throw DamagedState("the saved state names " + field::quote_excerpt(name) +
                     ", which this release does not have");
}

std::size_t index_among(std::span<const std::string_view> names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) fail_as_unknown(name);
  return static_cast<std::size_t>(found - names.begin());
}

// A curve that one release spells out may have a name in a later one.
std::string present_name(std::string_view curve) {
  try {
    return parse_curve(curve).name;
  } catch (const std::invalid_argument&) {
    fail_as_unknown(curve);
  }
}

}  // namespace

std::string write_state(const SavedState& state) {
  const std::string digest = hex_of(state.digest);
  std::string text;
  for (const std::string_view word :
       {state_mark, state_version, std::string_view(state.curve),
        hash_names.at(static_cast<std::size_t>(state.scheme.hash)),
        map_names.at(state.scheme.is_compatible ? 1 : 0), std::string_view(digest)})
    text.append(word).append(" ");
  return text + check_of(text);
}

SavedState read_state(std::string_view text) {
  constexpr std::string_view space = " \t\r\n";
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (text.size() > largest_state_bytes) throw DamagedState("the saved state is longer than 1 MiB");
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  text.remove_prefix(std::min(text.find_first_not_of(space), text.size()));
  text = text.substr(0, text.find_last_not_of(space) + 1);

  const std::string_view checked = text.substr(0, text.rfind(' ') + 1);
  std::string_view rest = checked;
  if (take_word(rest) != state_mark) {
    throw DamagedState(field::quote_excerpt(text) +
                       " is no saved state, which is seven words from '" + std::string(state_mark) +
                       "' on");
  }
  if (const std::string_view version = take_word(rest); version != state_version) {
    throw DamagedState("the saved state has version " + field::quote_excerpt(version) +
                       ": it is damaged, or from a later release");
  }
  if (text.substr(checked.size()) != check_of(checked))
    throw DamagedState("the saved state is damaged or cut short: its checksum does not match");
  SavedState state;
  state.curve = present_name(take_word(rest));
  state.scheme.hash = static_cast<Hash>(index_among(hash_names, take_word(rest)));
  state.scheme.is_compatible = index_among(map_names, take_word(rest)) == 1;
  state.digest = bytes_of(take_word(rest));
  if (!rest.empty()) throw DamagedState("the saved state has more words than its version has");
  return state;
}

std::string describe(std::string_view curve, const Scheme& scheme) {
  return field::quote_excerpt(curve, 60) + " with " +
         std::string(hash_names.at(static_cast<std::size_t>(scheme.hash))) + " and the " +
         std::string(map_names.at(scheme.is_compatible ? 1 : 0)) + " map";
}

}  // namespace gfjit::curve
