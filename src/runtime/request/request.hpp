// What the caller asked for, and what that comes to on this host.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "field/element_shape.hpp"
#include "profile/formula_timer.hpp"
#include "runtime/request/options.hpp"

namespace gfjit::runtime {

struct Request {
  Request(std::string_view field_name, const Options& given);

  [[nodiscard]] field::ElementShape shape() const {
    return {field.degree(), settings.is_quadratic ? 2U : 1U};
  }
  // For all but inversion, which alone may work in the mirror field.
  [[nodiscard]] profile::Problem plain_problem(std::size_t reserved_bytes) const;

  [[nodiscard]] double elapsed_ms() const { return milliseconds_since(start); }

  profile::FormulaTimer::Clock::time_point start = profile::FormulaTimer::Clock::now();
  field::BinaryField field;  // of an extension, the base
  Options settings;
  profile::Problem problem;        // the inversion's
  std::vector<std::string> notes;  // why each better target was passed over
};

}  // namespace gfjit::runtime
