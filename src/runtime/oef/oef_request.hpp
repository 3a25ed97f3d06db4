// What the caller asked for of an optimal extension field, and what that comes to on this host.
#pragma once

#include <chrono>
#include <string_view>

#include "field/oef/oef.hpp"
#include "field/oef/residue_inverse.hpp"
#include "runtime/request/options.hpp"

namespace gfjit::runtime {

struct OefRequest {
  using Clock = std::chrono::steady_clock;

  // Throws for a bad name, or an option that only a binary field has.
  OefRequest(std::string_view field_name, const Options& given);

  [[nodiscard]] bool allows(field::InverseMethod method) const;
  // Filled and sealed. They are empty for a method with no table.
  [[nodiscard]] field::TablePages pages_for(field::InverseMethod method) const;

  Clock::time_point start = Clock::now();
  field::Oef field;
  Options settings;
  jit::TargetChoice host;
};

}  // namespace gfjit::runtime
