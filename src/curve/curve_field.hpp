// The field of a curve. The curve claims its own tables first, and the field plans with the rest.
#pragma once

#include <memory>
#include <span>

#include "curve/parameters.hpp"
#include "runtime/binary/binary_planner.hpp"
#include "runtime/extend/staged_kernel.hpp"
#include "runtime/init/compiled_field.hpp"

namespace gfjit::curve {

struct CurveField {
  CurveField(const Parameters& parameters, runtime::Options options,
             const runtime::ReadProfile& read_profile = {});

  [[nodiscard]] runtime::StageTools tools() const {
    return {compiled->arithmetic, compiled->planner_as<runtime::BinaryPlanner>()->binary_backend(),
            root_table};
  }

  std::unique_ptr<runtime::CompiledField> compiled;
  std::span<std::byte> root_table;
  field::TableSpace space;  // for the group, whose tables take the field's kernels to compute
};

}  // namespace gfjit::curve
