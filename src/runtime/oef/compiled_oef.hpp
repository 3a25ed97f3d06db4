// Runs the stages of an init for an optimal extension field: a decision, made or recalled; then its
// table, JIT and self-check.
#pragma once

#include <utility>
#include <vector>

#include "runtime/calls/arithmetic.hpp"
#include "runtime/oef/oef_code.hpp"
#include "runtime/oef/oef_tuning.hpp"
#include "runtime/request/profile_loading.hpp"

namespace gfjit::runtime {

class CompiledOef {
 public:
  // Throws std::invalid_argument for a recipe that is no plan, or that breaks the options.
  CompiledOef(const OefRequest& given, profile::OefDecision decided);

  // a^(p^count)
  void frobenius(std::uint64_t* out, const std::uint64_t* a, std::int64_t count) const noexcept;
  [[nodiscard]] std::uint64_t norm(const std::uint64_t* a) const noexcept;

  [[nodiscard]] const jit::Target& target() const { return request.host.target; }
  [[nodiscard]] bool is_constant_time() const {
    return decision.recipe.inverse == field::InverseMethod::fixed_euclid;
  }
  [[nodiscard]] OefKernel inversion() const;
  [[nodiscard]] OefKernel multiplication() const;

  OefRequest request;
  profile::OefDecision decision;
  field::TablePages pages;
  OefCode code;
  Arithmetic arithmetic;
  std::size_t inversion_instruction_bytes = 0;
  std::size_t inversion_constant_bytes = 0;
  ProfileOutcome recall = {};
  double init_ms = 0;

 private:
  const Fused* norm_ = nullptr;
  std::vector<std::pair<std::size_t, const Fused*>> ladder_;  // Frobenius maps, by falling count
};

CompiledOef plan_field(const OefRequest& request, const Draft& chain = {});
CompiledOef recall_field(const OefRequest& request, const ReadProfile& read);
std::string saved_profile(const CompiledOef& compiled);

}  // namespace gfjit::runtime
