// What every saved profile has around its plan: a version, a key and a checksum.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include "profile/constraints.hpp"
#include "profile/stored/json.hpp"

namespace gfjit::profile {

inline constexpr std::size_t largest_saved_bytes = 1 << 20;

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

// What a profile is good for, beside its field.
struct HostKey : Constraints {
  std::string cpu;
  Effort effort = Effort::estimate;
  std::uint32_t time_limit_ms = 0;  // 0: none
};

Json key_json(const std::string& modulus, const HostKey& key);
Json start_document(int version, Json key);
std::string finish_document(Json document);

// These throw Rejection, or JsonError.
Json open_document(std::string_view text);
// All that `wanted` has of a key, but for the effort and the time limit.
void check_key(const Json& stored, const Json& wanted);
// A profile of more effort will do.
void check_effort(const Json& stored_key, Effort finished, const HostKey& key);

// Of a whole document, leaving out its member "checksum".
std::string checksum_of(Json document);

}  // namespace gfjit::profile
