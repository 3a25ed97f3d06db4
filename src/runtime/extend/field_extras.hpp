// The extra kernels and tables of something that is built on a binary field, such as a curve's
// group. The tables lie in space that was claimed before the field was planned, so one budget
// covers all. The field itself does not change.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "jit/lanes/lane_lookup.hpp"
#include "runtime/binary/binary_planner.hpp"
#include "runtime/init/compiled_field.hpp"

namespace gfjit::runtime {

// Whether the data that code works on must not leak through its timing.
enum class Secrecy : std::uint8_t { secret, none };

class FieldExtras {
 public:
  // The field is binary, and outlives it.
  FieldExtras(const CompiledField& field, jit::BinaryBackend with, field::TableSpace space,
              jit::Module module)
      : compiled(field),
        planner(*field.planner_as<BinaryPlanner>()),
        backend(std::move(with)),
        tables(space),
        code(std::move(module)) {}

  [[nodiscard]] const field::BinaryField& field() const { return backend.field; }
  [[nodiscard]] const profile::Profile& profile() const { return planner.decision.profile; }
  [[nodiscard]] std::size_t lanes() const {
    return std::max<std::size_t>(backend.lanes(jit::word_bytes), 1);
  }

  // Each can be called once `code` is sealed.
  const jit::Kernel& compile(std::string name, field::Formula formula);
  const jit::Kernel& compile_in_lanes(std::string name, field::Formula formula);
  const jit::Kernel& compile(const jit::LaneLookup& lookup);
  // The field's own if that keeps the secret, or else one with at most so many bytes of tables.
  const jit::Kernel& inversion(Secrecy secrecy, std::size_t most_bytes);

  // The problem, narrowed to a secrecy and to so much of the space.
  [[nodiscard]] profile::Problem within(profile::Problem problem, Secrecy secrecy,
                                        std::size_t most_bytes) const;

  // The nanoseconds of each formula on these operands: timed, if the effort and the time limit
  // allow.
  [[nodiscard]] std::vector<double> times_of(std::span<const jit::Kernel* const> kernels,
                                             std::uint64_t* first,
                                             const std::uint64_t* second) const;
  [[nodiscard]] double estimated_ns(const jit::Kernel& kernel) const;
  [[nodiscard]] double estimated_ns(const jit::LaneLookup& lookup) const;

  // The most stack that a call of its code, or of the field's kernels, can take.
  [[nodiscard]] std::size_t stack_bytes() const {
    return std::max(code.stack_bytes(), compiled.code.stack_bytes());
  }

  const CompiledField& compiled;
  const BinaryPlanner& planner;
  const jit::BinaryBackend backend;
  field::TableSpace tables;
  jit::Module code;
};

}  // namespace gfjit::runtime
