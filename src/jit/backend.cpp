#include "jit/backend.hpp"

#include "field/formula/interpreter.hpp"
#include "field/formula/scratch_places.hpp"
#include "field/oef/oef_interpreter.hpp"
#include "jit/binary/lowering.hpp"
#include "jit/oef/oef_lowering.hpp"

namespace gfjit::jit {

std::shared_ptr<const Backend> BinaryBackend::on(const Target& other) const {
  return std::make_shared<BinaryBackend>(field, other, variant,
                                         other == target ? sweep_variant : std::nullopt);
}

// Operations in line share their loads and constants, which then wait on the stack. Subroutines
// share none.
std::shared_ptr<const Backend> BinaryBackend::with_less_stack() const {
  if (variant.inline_limit == 0) return nullptr;
  const auto shallow = std::make_shared<BinaryBackend>(*this);
  shallow->variant.inline_limit = 0;
  return shallow;
}

std::string BinaryBackend::describe() const {
  return emits_code() ? variant.describe() : "portable";
}

std::size_t BinaryBackend::table_bytes(const Formula& formula) const {
  return formula.table_bytes();
}

void BinaryBackend::write_tables(const Formula& formula, std::span<std::byte> memory) const {
  formula.write_tables(memory, field);
}

bool BinaryBackend::is_constant_time(const Formula& formula) const {
  return formula.is_constant_time();
}

Program BinaryBackend::lower(const Formula& formula, const std::byte* tables,
                             const Signature& signature) const {
  return jit::lower(formula, field, target, variant, tables, signature);
}

Interpreted BinaryBackend::interpret(const Formula& formula, const std::byte* tables) const {
  return field::Interpreter(field, formula, tables);
}

std::size_t BinaryBackend::lanes(int digit_bytes) const {
  return sweep_variant ? group_size(target, *sweep_variant, digit_bytes) : 0;
}

std::size_t BinaryBackend::vector_bytes(int digit_bytes) const {
  return static_cast<std::size_t>(has_byte_lanes(digit_bytes) ? target.vector_bytes()
                                                              : sweep_variant.value().vector_bytes);
}

Program BinaryBackend::lower_sweeps(std::span<const Sweep> sweeps, int digit_bytes) const {
  return jit::lower(sweeps, field, target, sweep_variant.value(), digit_bytes);
}

std::shared_ptr<const Backend> OefBackend::on(const Target& other) const {
  const auto made = std::make_shared<OefBackend>(field, other, variant, inverse);
  if (other == target) made->in_lanes = in_lanes;
  return made;
}

std::string OefBackend::describe() const {
  return emits_code() ? variant.describe(field) : "portable";
}

std::size_t OefBackend::table_bytes(const Formula&) const {
  return inverse == field::InverseMethod::table ? field::ResidueInverse::table_bytes(field.base)
                                                : 0;
}

void OefBackend::write_tables(const Formula&, std::span<std::byte> memory) const {
  if (!memory.empty()) field::ResidueInverse::write_table(memory, field.base);
}

bool OefBackend::is_constant_time(const Formula&) const {
  return inverse == field::InverseMethod::fixed_euclid;
}

Program OefBackend::lower(const Formula& formula, const std::byte* tables,
                          const Signature& signature) const {
  // The interpreter's limit on live values bounds the stack of emitted code too.
  field::place_results(formula, field.words());
  return jit::lower(formula, field, target, variant, {inverse, tables}, signature);
}

Interpreted OefBackend::interpret(const Formula& formula, const std::byte* tables) const {
  return field::OefInterpreter(field, formula, {inverse, tables});
}

std::size_t OefBackend::lanes(int digit_bytes) const {
  return in_lanes ? vector_bytes(digit_bytes) / word_bytes *
                        residue_sets(field, digit_bytes < word_bytes)
                  : 0;
}

Program OefBackend::lower_sweeps(std::span<const Sweep> sweeps, int digit_bytes) const {
  return jit::lower(sweeps, field, target, in_lanes.value(), digit_bytes);
}

double OefBackend::estimated_cycles(const Formula& formula) const {
  constexpr double interpreters_slowdown = 4;
  const double cycles =
      jit::lower(formula, field, target, variant, {inverse}).routines.front().estimated_cycles;
  return emits_code() ? cycles : interpreters_slowdown * cycles;
}

}  // namespace gfjit::jit
