// A multiset's digest with all that it depends on, as a line of text. docs/formats.md has the
// format.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "curve/multiset/scheme.hpp"

namespace gfjit::curve {

struct SavedState {
  std::string curve;
  Scheme scheme;
  std::vector<std::uint8_t> digest;
};

class DamagedState : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

std::string write_state(const SavedState& state);
// White space around it is ignored. Throws DamagedState, naming the cause.
SavedState read_state(std::string_view text);

// As "GLS254 with blake2s and the default map".
std::string describe(std::string_view curve, const Scheme& scheme);

}  // namespace gfjit::curve
