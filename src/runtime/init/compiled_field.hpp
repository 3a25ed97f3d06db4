// One init, for any kind of field: a decision, made or loaded; then tables, code and a self-check.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "runtime/arrays/array_calls.hpp"
#include "runtime/init/field_planner.hpp"

namespace gfjit::runtime {

class CompiledField {
 public:
  // The planner has decided. `arena` is not yet mapped, and may have others' claims. It is left
  // unsealed for them. Throws std::invalid_argument if the decision breaks the constraints.
  CompiledField(std::shared_ptr<const FieldPlanner> decided, field::TableArena arena);

  // Null if the field is of another kind.
  template <class Planner>
  [[nodiscard]] const Planner* planner_as() const noexcept {
    return dynamic_cast<const Planner*>(planner.get());
  }
  [[nodiscard]] const jit::Kernel& inversion() const { return code.kernels().front(); }
  [[nodiscard]] Report report() const;

  const std::shared_ptr<const FieldPlanner> planner;
  const Request& request = planner->request;
  field::TableArena budget;
  jit::Module code;
  Arithmetic arithmetic;
  ArrayCalls arrays;
  bool is_constant_time = true;
  ProfileOutcome outcome;
  Draft chain;  // the caller's own, which an export plans again for other targets

 private:
  void add_kernels();
  void add_arrays();
  [[nodiscard]] std::vector<std::string> notes() const;

  std::vector<Report::Operation> operations_;
  std::vector<const jit::Kernel*> tuned_;
};

// Where an init starts from. With neither, or where the profile cannot be used, it plans afresh.
struct Start {
  Draft chain = {};
  ReadProfile profile = {};
};

// `arena` is as above. Without one, the field has the whole budget.
std::unique_ptr<CompiledField> init_field(const std::shared_ptr<FieldPlanner>& planner,
                                          const Start& start = {},
                                          std::optional<field::TableArena> arena = {});

}  // namespace gfjit::runtime
