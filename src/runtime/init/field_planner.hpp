// A planner makes all the decisions for one field, and says which kernels they come to. Each kind
// of field has its own. The rest of an init is the same for all.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/calls/arithmetic.hpp"
#include "runtime/report/report.hpp"

namespace gfjit::runtime {

struct PlannedKernel {
  // Puts the compiled kernel in its place.
  using Bind = std::function<void(Arithmetic&, jit::Kernel&)>;

  template <class Function>
  static Bind to(Function Arithmetic::*place) {
    return
        [place](Arithmetic& all, jit::Kernel& kernel) { all.*place = kernel.pointer<Function>(); };
  }
  // To the list of Frobenius maps, as the one for a^(p^count).
  static Bind to_ladder(std::size_t count) {
    return [count](Arithmetic& all, jit::Kernel& kernel) {
      all.frobenius_ladder.push_back({count, &kernel});
    };
  }

  field::Formula formula;
  std::shared_ptr<const jit::Backend> backend;
  Bind bind;
  std::optional<Report::Operation> reported = {};
  Bind bind_on_words = {};  // if it is also compiled to take and return words
};

class FieldPlanner {
 public:
  virtual ~FieldPlanner() = default;

  // The one for all spellings of the field, and a longer one for people.
  [[nodiscard]] virtual std::string name() const = 0;
  [[nodiscard]] virtual std::string title() const = 0;

  // These decide, with so many bytes for tables: afresh, perhaps with a caller's own chain, or as a
  // saved profile did. `load` throws as the `build` of try_profile may.
  virtual void tune(std::size_t allowance, const Draft& chain) = 0;
  virtual void load(std::size_t allowance, std::string_view saved) = 0;

  // The rest need a decision.
  [[nodiscard]] virtual std::string saved() const = 0;
  [[nodiscard]] virtual std::string summary() const = 0;     // for the log
  [[nodiscard]] virtual profile::Effort effort() const = 0;  // the last level that it finished
  // With no kernels yet.
  [[nodiscard]] virtual Arithmetic arithmetic() const = 0;
  // The inversion is first.
  [[nodiscard]] virtual std::vector<PlannedKernel> kernels() const = 0;
  // For arrays, and for any further formula over the field.
  [[nodiscard]] virtual std::shared_ptr<const jit::Backend> backend() const = 0;
  // Runs each kernel against reference arithmetic. Throws std::logic_error.
  virtual void check(const Arithmetic& compiled) const = 0;
  // After `tune`, for a planner that reports the time of the finished inversion.
  virtual void time_inversion(const Arithmetic& /*compiled*/,
                              std::span<const std::byte> /*tables*/) {}
  virtual void describe(Report& report) const = 0;

  Request request;
  std::vector<std::string> notes;  // the reason for each fallback of its own

 protected:
  explicit FieldPlanner(const Options& options) : request(options) {}
  FieldPlanner(const FieldPlanner&) = default;
  FieldPlanner& operator=(const FieldPlanner&) = default;
};

}  // namespace gfjit::runtime
