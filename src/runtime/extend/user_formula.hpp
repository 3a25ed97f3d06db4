// A caller's own formula or matrix, compiled on top of a field.
#pragma once

#include <memory>
#include <string>

#include "runtime/arrays/compiled_formula.hpp"
#include "runtime/init/compiled_field.hpp"

namespace gfjit::runtime {

class UserFormula {
 public:
  // The field outlives it, and has arrays of such digits. Throws std::invalid_argument at a limit.
  static std::unique_ptr<UserFormula> compile(const CompiledField& field,
                                              const field::ArrayFormula& written, int digit_bytes);

  UserFormula(const CompiledField& on, const field::ArrayFormula& written, int digit_bytes,
              const jit::Backend& backend);

  [[nodiscard]] bool is_constant_time() const;
  // In a gfjit_format. Throws std::invalid_argument for one that a formula does not have.
  [[nodiscard]] std::string render(std::uint32_t format) const;

  const CompiledField& field;
  const jit::Target target;
  jit::Module code;
  CompiledFormula compiled;
  jit::ArrayFunction function = nullptr;
};

}  // namespace gfjit::runtime
