// The planner of GF(2^m), and of its quadratic extension.
#pragma once

#include "runtime/binary/inversion_tuning.hpp"
#include "runtime/init/field_planner.hpp"

namespace gfjit::runtime {

class BinaryPlanner final : public FieldPlanner {
 public:
  // Throws field::ModulusError.
  BinaryPlanner(std::string_view field_name, const Options& options);

  [[nodiscard]] std::string name() const override;
  [[nodiscard]] std::string title() const override;
  void tune(std::size_t allowance, const Draft& chain) override;
  void load(std::size_t allowance, std::string_view saved) override;
  [[nodiscard]] std::string saved() const override;
  [[nodiscard]] std::string summary() const override;
  [[nodiscard]] profile::Effort effort() const override { return decision.profile.effort; }
  [[nodiscard]] Arithmetic arithmetic() const override;
  [[nodiscard]] std::vector<PlannedKernel> kernels() const override;
  [[nodiscard]] std::shared_ptr<const jit::Backend> backend() const override;
  void check(const Arithmetic& compiled) const override;
  void describe(Report& report) const override;
  void time_inversion(const Arithmetic& compiled, std::span<const std::byte> tables) override;

  // Decides the other operations, with what the inversion's tables leave of the allowance.
  void tune_the_rest(const Request& as_if, std::size_t allowance);

  [[nodiscard]] field::ElementShape shape() const {
    return {field.degree(), request.is_quadratic ? 2U : 1U};
  }
  // For all but inversion, which alone may work in the mirror field.
  [[nodiscard]] profile::Problem plain_problem(std::size_t allowance) const;
  [[nodiscard]] jit::BinaryBackend binary_backend() const {
    return {field, request.target, decision.operations.square, decision.operations.arrays};
  }
  // Of an inversion.
  [[nodiscard]] double predicted_ns() const;

  field::BinaryField field;  // of an extension, the base
  profile::Problem problem;  // the inversion's
  Decision decision;

 private:
  [[nodiscard]] std::string measurements(const Report& report) const;
};

}  // namespace gfjit::runtime
