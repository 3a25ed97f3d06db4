// A backend is a field, a target, and the way to do that field's arithmetic there. It is all that a
// Module needs to compile a formula. Each kind of field has one.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "field/oef/residue_inverse.hpp"
#include "jit/binary/variant.hpp"
#include "jit/host/functions.hpp"
#include "jit/ir/kernel_port.hpp"
#include "jit/lanes/sweep.hpp"
#include "jit/oef/oef_variant.hpp"

namespace gfjit::jit {

class Backend {
 public:
  using Formula = field::Formula;

  virtual ~Backend() = default;
  [[nodiscard]] std::shared_ptr<const Backend> copy() const { return on(target); }
  // The target is its own, or the portable one.
  [[nodiscard]] virtual std::shared_ptr<const Backend> on(const Target& other) const = 0;
  // A slower one whose kernels take less stack, or null.
  [[nodiscard]] virtual std::shared_ptr<const Backend> with_less_stack() const { return nullptr; }
  [[nodiscard]] bool emits_code() const { return target.isa != Isa::portable; }
  // Its way to multiply, in words.
  [[nodiscard]] virtual std::string describe() const = 0;

  // The tables that a formula reads. Their memory holds zeros, and is aligned for vectors.
  [[nodiscard]] virtual std::size_t table_bytes(const Formula& formula) const = 0;
  virtual void write_tables(const Formula& formula, std::span<std::byte> memory) const = 0;
  [[nodiscard]] virtual bool is_constant_time(const Formula& formula) const = 0;

  // For one element at a time.
  [[nodiscard]] virtual Program lower(const Formula& formula, const std::byte* tables,
                                      const Signature& signature) const = 0;
  [[nodiscard]] virtual Interpreted interpret(const Formula& formula,
                                              const std::byte* tables) const = 0;

  // A sweep is a formula in a loop over arrays, and a digit is one integer of an array. This gives
  // the elements that a sweep takes at once. With 0, it lowers none.
  [[nodiscard]] virtual std::size_t lanes(int digit_bytes) const = 0;
  [[nodiscard]] virtual std::size_t vector_bytes(int /*digit_bytes*/) const {
    return static_cast<std::size_t>(target.vector_bytes());
  }
  [[nodiscard]] virtual Program lower_sweeps(std::span<const Sweep> sweeps,
                                             int digit_bytes) const = 0;

  Target target;

 protected:
  explicit Backend(const Target& given) : target(given) {}
  Backend(const Backend&) = default;
  Backend& operator=(const Backend&) = default;
};

class BinaryBackend final : public Backend {
 public:
  BinaryBackend(field::BinaryField given, const Target& given_target, const Variant& by,
                const std::optional<SweepVariant>& in_lanes = {})
      : Backend(given_target), field(std::move(given)), variant(by), sweep_variant(in_lanes) {}

  [[nodiscard]] std::shared_ptr<const Backend> on(const Target& other) const override;
  [[nodiscard]] std::shared_ptr<const Backend> with_less_stack() const override;
  [[nodiscard]] std::string describe() const override;
  [[nodiscard]] std::size_t table_bytes(const Formula& formula) const override;
  void write_tables(const Formula& formula, std::span<std::byte> memory) const override;
  [[nodiscard]] bool is_constant_time(const Formula& formula) const override;
  [[nodiscard]] Program lower(const Formula& formula, const std::byte* tables,
                              const Signature& signature) const override;
  [[nodiscard]] Interpreted interpret(const Formula& formula,
                                      const std::byte* tables) const override;
  [[nodiscard]] std::size_t lanes(int digit_bytes) const override;
  [[nodiscard]] std::size_t vector_bytes(int digit_bytes) const override;
  [[nodiscard]] Program lower_sweeps(std::span<const Sweep> sweeps, int digit_bytes) const override;

  field::BinaryField field;
  Variant variant;
  std::optional<SweepVariant> sweep_variant;
};

// For an optimal extension field.
class OefBackend final : public Backend {
 public:
  OefBackend(const field::Oef& given, const Target& given_target, const OefVariant& by = {},
             field::InverseMethod in_prime_field = field::InverseMethod::fixed_euclid)
      : Backend(given_target), field(given), variant(by), inverse(in_prime_field) {}

  [[nodiscard]] std::shared_ptr<const Backend> on(const Target& other) const override;
  [[nodiscard]] std::string describe() const override;
  [[nodiscard]] std::size_t table_bytes(const Formula& formula) const override;
  void write_tables(const Formula& formula, std::span<std::byte> memory) const override;
  [[nodiscard]] bool is_constant_time(const Formula& formula) const override;
  [[nodiscard]] Program lower(const Formula& formula, const std::byte* tables,
                              const Signature& signature) const override;
  [[nodiscard]] Interpreted interpret(const Formula& formula,
                                      const std::byte* tables) const override;
  [[nodiscard]] std::size_t lanes(int digit_bytes) const override;
  [[nodiscard]] Program lower_sweeps(std::span<const Sweep> sweeps, int digit_bytes) const override;
  // Of one call, by a model of a core.
  [[nodiscard]] double estimated_cycles(const Formula& formula) const;

  field::Oef field;
  OefVariant variant;
  field::InverseMethod inverse;  // of a formula that inverts in GF(p)
  std::optional<ResidueVariant> in_lanes = {};
};

}  // namespace gfjit::jit
