// The stored form of what an init measured and decided. docs/profiles.md specifies it.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "profile/json.hpp"
#include "profile/operations_recipe.hpp"
#include "profile/profile.hpp"
#include "profile/recipe.hpp"

namespace gfjit::profile {

inline constexpr std::size_t largest_saved_bytes = 1 << 20;

struct Saved {
  Profile profile;
  Recipe recipe;
  bool optimal = false;
  std::optional<double> measured_ns;
  std::optional<OperationsRecipe> operations = {};  // if the key names any
};

// Why a saved profile cannot be used.
class Rejection : public std::runtime_error {
 public:
  enum class Kind : std::uint8_t {
    damaged,
    foreign,  // made for another field, host or options, or by a later release
    stale     // whole and meant for this init, but its plan can no longer be built
  };

  Rejection(Kind kind, const std::string& cause) : std::runtime_error(cause), kind_(kind) {}
  [[nodiscard]] Kind kind() const { return kind_; }

 private:
  Kind kind_;
};

// What a profile is good for.
struct Key {
  const field::Polynomial& modulus;  // the caller's
  const Setting& setting;
  std::string cpu;
  Effort effort = Effort::estimate;
  std::uint32_t time_limit_ms = 0;  // 0: none
  OperationSet operations = {};
  bool is_quadratic = false;
  bool takes_bare_field = false;  // a profile that names no operation will do
};

std::string write_saved(const Saved& saved, const Key& key);

// Throws Rejection. A profile of more effort will do. The recipe's variant and maps are
// ones that the setting offers; whether it makes a plan is for the caller to find.
Saved read_saved(std::string_view text, Key key);

// Of a whole document, leaving out its member "checksum".
std::string checksum_of(Json document);

}  // namespace gfjit::profile
