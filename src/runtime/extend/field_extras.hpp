// Adds code and tables to a compiled field, for what is built on it. The tables lie in room that
// was kept for them in the field's pages, so one budget covers all.
#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "jit/host/wipe_registers.hpp"
#include "runtime/backend.hpp"
#include "runtime/fused.hpp"
#include "runtime/linker.hpp"

namespace gfjit::runtime {

enum class Secrecy : std::uint8_t { secret, none };

// What it compiles lasts as long as it does, and can be called after the next `link`.
class FieldExtras {
 public:
  // `room` holds zeros. It and the field outlive the annex.
  FieldExtras(const CompiledField& compiled, Backend backend, std::span<std::byte> room);
  FieldExtras(const FieldExtras&) = delete;
  FieldExtras& operator=(const FieldExtras&) = delete;

  [[nodiscard]] const CompiledField& compiled() const { return compiled_; }
  [[nodiscard]] const field::BinaryField& field() const { return backend_.field; }
  [[nodiscard]] const Arithmetic& arithmetic() const { return *backend_.arithmetic; }
  [[nodiscard]] std::size_t lanes() const;

  const Fused& compile(const std::string& name, const field::Formula& formula);
  const Fused& compile_in_lanes(const std::string& name, const field::Formula& formula);
  const Lookup& compile(const jit::LaneLookup& lookup);
  const Fused& compile_with_tables(const std::string& name, field::Formula formula,
                                   const field::BinaryField& field, const jit::Target& target,
                                   const jit::Variant& variant, const std::byte* tables);
  // The field's own if that has the timing, or else one with at most so many bytes of tables.
  const Fused& inversion(Secrecy secrecy, std::size_t most_bytes);

  void link() { linker_.link(); }

  [[nodiscard]] std::size_t free_bytes() const { return room_.size(); }
  // Aligned for vectors. Throws std::logic_error beyond free_bytes().
  std::span<std::byte> take(std::size_t bytes);
  // The setting, narrowed to a timing and to so much of the room.
  [[nodiscard]] profile::Problem within(profile::Problem problem, Secrecy secrecy,
                                        std::size_t most_bytes) const;
  // The nanoseconds that tables of this size must save.
  [[nodiscard]] double rent(std::size_t bytes) const {
    return compiled_.request.problem.rent(bytes);
  }

  // The nanoseconds of each, unless the effort or the time limit rules timing out.
  [[nodiscard]] std::optional<std::vector<double>> time(
      std::span<const std::function<void()>> work) const;
  [[nodiscard]] double estimated_ns(const jit::LaneLookup& lookup) const;
  [[nodiscard]] double inversion_ns() const { return compiled_.predicted_ns(); }
  [[nodiscard]] const profile::Profile& profile() const { return compiled_.decision.profile; }

  // Annotated assembly of all that it compiled.
  [[nodiscard]] std::string listing() const;
  // The most stack that a call of its code, or of the field's kernels, can take.
  [[nodiscard]] std::size_t stack_bytes() const;
  static void clear_registers() noexcept { jit::clear_scratch_registers(); }

 private:
  // It is lowered again for a listing, which saves keeping the program.
  struct Emitted {
    std::string name;
    jit::Target target;
    std::function<jit::Program()> lower;
  };

  void emit(Emitted emitted, jit::AnyFunction& function);

  const CompiledField& compiled_;
  Backend backend_;
  std::span<std::byte> room_;
  std::deque<Fused> formulas_;
  std::deque<Lookup> lookups_;
  std::vector<Emitted> emitted_;
  Linker linker_{backend_.code};
};

}  // namespace gfjit::runtime
