// What further code for a compiled field is made with.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>

#include "field/formula/stage_writer.hpp"
#include "jit/module.hpp"
#include "runtime/init/compiled_field.hpp"

namespace gfjit::runtime {

// The arithmetic and the table outlive all that is compiled with it.
struct Backend {
  // The field was planned with root_table_for its request.
  explicit Backend(const CompiledField& compiled);

  [[nodiscard]] field::StageAbilities abilities() const {
    return {lanes.has_value(), lanes.has_value() && !root_table.empty()};
  }
  [[nodiscard]] bool emits_code() const { return target.isa != jit::Isa::portable; }
  // The same, but for one record at a time.
  [[nodiscard]] Backend without_lanes() const;

  field::BinaryField field;
  const Arithmetic* arithmetic;
  jit::Target target;
  jit::Variant variant;
  std::optional<jit::SweepVariant> lanes;
  std::span<const std::byte> root_table;
  std::shared_ptr<jit::CodeBundle> code = std::make_shared<jit::CodeBundle>();
};

// The table that solves in vector lanes. It has no bytes where it would not serve, or not fit.
GuestTable root_table_for(const Request& request);

}  // namespace gfjit::runtime
