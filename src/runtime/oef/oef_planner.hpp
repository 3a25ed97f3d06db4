// The planner of a field of odd order.
#pragma once

#include "field/oef/odd_field.hpp"
#include "profile/oef_recipe.hpp"
#include "runtime/init/field_planner.hpp"

namespace gfjit::runtime {

class OefPlanner final : public FieldPlanner {
 public:
  // Throws for a bad name, or an option that only a binary field has.
  OefPlanner(std::string_view field_name, const Options& options);

  [[nodiscard]] std::string name() const override;
  [[nodiscard]] std::string title() const override;
  void tune(std::size_t allowance, const Draft& chain) override;
  void load(std::size_t allowance, std::string_view saved) override;
  [[nodiscard]] std::string saved() const override;
  [[nodiscard]] std::string summary() const override;
  [[nodiscard]] profile::Effort effort() const override { return decision.effort; }
  [[nodiscard]] Arithmetic arithmetic() const override;
  [[nodiscard]] std::vector<PlannedKernel> kernels() const override;
  [[nodiscard]] std::shared_ptr<const jit::Backend> backend() const override;
  void check(const Arithmetic& compiled) const override;
  void describe(Report& report) const override;

  [[nodiscard]] jit::OefBackend backend_with(
      const jit::OefVariant& variant,
      field::InverseMethod inverse = field::InverseMethod::fixed_euclid) const {
    return {field, request.target, variant, inverse};
  }

  // None if arrays go one element at a time.
  [[nodiscard]] std::optional<jit::ResidueVariant> lanes_variant() const;

  const field::OddField whole;
  const field::Oef field = whole.oef;  // of one part
  const std::optional<field::OddStep> step = whole.step();
  profile::OefDecision decision;
};

}  // namespace gfjit::runtime
