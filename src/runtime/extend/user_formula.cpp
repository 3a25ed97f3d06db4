#include "runtime/extend/user_formula.hpp"

#include <algorithm>

#include "runtime/arrays/formula_check.hpp"
#include "runtime/arrays/simplifier.hpp"
#include "runtime/request/portable_fallback.hpp"

namespace gfjit::runtime {

std::unique_ptr<UserFormula> UserFormula::compile(const CompiledField& field,
                                                  const field::ArrayFormula& written,
                                                  int digit_bytes) {
  return with_portable_fallback(field.request, [&](const Options& tried) {
    auto made = std::make_unique<UserFormula>(field, written, digit_bytes,
                                              *field.planner->backend()->on(tried.target));
    if (!tried.code_refusal.empty()) made->compiled.notes.push_back(tried.code_refusal);
    return made;
  });
}

UserFormula::UserFormula(const CompiledField& on, const field::ArrayFormula& written,
                         int digit_bytes, const jit::Backend& backend)
    : field(on),
      target(backend.target),
      compiled(written.is_matrix ? written : simplified(written, on.arithmetic), on.arithmetic,
               backend, code, digit_bytes, {.fuses_rows = true, .masks_groups = true}) {
  const auto run = [](void* const* outputs, const void* const* inputs, std::size_t count,
                      const void* context) {
    (*static_cast<const CompiledFormula*>(context))(outputs, inputs, count);
  };
  jit::Kernel& entry = code.add(target, {run, &compiled});
  code.seal();
  compiled.bind();
  function = entry.pointer<jit::ArrayFunction>();
  check_formula(written, compiled, function);
}

// Only the field's inversion and its powers of Frobenius can have lookup tables.
bool UserFormula::is_constant_time() const {
  const auto may_look_up = [](const field::ArrayFormula::Node& node) {
    return node.kind == field::ArrayFormula::Kind::invert ||
           node.kind == field::ArrayFormula::Kind::frobenius;
  };
  return field.is_constant_time || std::ranges::none_of(compiled.formula.nodes, may_look_up);
}

}  // namespace gfjit::runtime
