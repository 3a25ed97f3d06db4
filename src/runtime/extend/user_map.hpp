// A caller's own linear map, compiled like the field's.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "runtime/init/compiled_field.hpp"

namespace gfjit::runtime {

struct UserMap {
  field::TableArena budget;
  jit::Module code = {};
  jit::UnaryFunction function = nullptr;
  bool is_constant_time = false;
};

// The field is binary. Each has a budget of its own, and otherwise the field's options. They throw
// std::invalid_argument, naming the cause.

// `images` has an element for each bit of one: x^i, and in an extension then x^i u.
UserMap compile_matrix(const CompiledField& compiled, const std::uint64_t* images, bool is_inverted,
                       std::uint64_t budget_bytes);
UserMap compile_frobenius(const CompiledField& compiled, std::int64_t count,
                          std::uint64_t budget_bytes);

}  // namespace gfjit::runtime
