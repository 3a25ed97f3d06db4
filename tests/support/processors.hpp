// Running kernels on every target, whatever this host has. Link `emulator`.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "emulator/emulator.hpp"
#include "jit/binary/lowering.hpp"
#include "jit/encoding/encoder.hpp"
#include "support/kernels.hpp"

namespace gfjit::test {

// A target, and the ways in which its code is run.
struct Processor {
  jit::Target target;
  bool is_native = false;
  bool is_emulated = false;
};

// The host runs the targets that it has, and the emulator the rest of those of x86. The host's
// lowest and highest run both ways, which checks the emulator against hardware.
inline std::vector<Processor> processors() {
  std::vector<Processor> all;
  for (const jit::Target& target : all_targets) {
    const bool is_native = jit::choose_target(target).target == target;
    const bool is_control = target.isa == jit::Isa::sse || target == jit::choose_target().target;
    const bool is_x86 = target.isa != jit::Isa::portable && target.isa != jit::Isa::neon;
    const bool is_emulated = emulator::is_available() && is_x86 && (!is_native || is_control);
    if (is_native || is_emulated) all.push_back({target, is_native, is_emulated});
  }
  return all;
}

inline std::string describe(const Processor& processor) {
  return describe(processor.target) + (processor.is_native ? "" : " (emulated)");
}

// A formula with its tables, compiled for a processor.
class ProcessorKernel {
 public:
  ProcessorKernel(const field::Formula& formula, const field::BinaryField& field,
                  const Processor& processor, const jit::Variant& variant)
      : words_(field.words()) {
    const jit::Target& target = processor.target;
    if (processor.is_native) native_.emplace(formula, field, target, variant);
    if (processor.is_emulated) {
      pages_ = {formula.table_bytes(), SIZE_MAX, field::PagePolicy::small_only};
      formula.write_tables(pages_.bytes(), field);
      const std::byte* tables = pages_.bytes().data();
      const jit::Program program = jit::lower(formula, field, target, variant, tables);
      emulator_.emplace(jit::encode(program, target, nullptr).bytes, target);
      compile_on_words_ = [=] {
        return emulator::Emulator(
            encode(lower(formula, field, target, variant, tables, jit::Convention::words), target,
                   nullptr)
                .bytes,
            target);
      };
    }
  }

  using Words = std::vector<std::uint64_t>;

  field::Polynomial operator()(const field::Polynomial& a,
                               const std::optional<field::Polynomial>& b = {}) {
    return field::Polynomial(
        (*this)(a.to_words(words_), b ? std::optional(b->to_words(words_)) : std::nullopt));
  }

  // The output overwrites the last input. Throws if the host and the emulator disagree.
  Words operator()(const Words& first, const std::optional<Words>& b = {}) {
    Words by_host = b.value_or(first);
    Words by_emulator = by_host;
    if (native_ && b) native_->binary()(by_host.data(), first.data(), by_host.data());
    if (native_ && !b) native_->unary()(by_host.data(), by_host.data());
    if (!emulator_) return by_host;

    const std::uint64_t out = emulator::address_of(by_emulator.data());
    if (b) emulator_->call({out, emulator::address_of(first.data()), out});
    if (!b) emulator_->call({out, out});
    if (native_ && by_host != by_emulator)
      throw std::logic_error("the host and the emulator disagree on " +
                             field::Polynomial(first).to_hex());
    return by_emulator;
  }

  // The same formula, taking and returning words. The processor must be emulated.
  std::uint64_t on_words(std::uint64_t a, std::uint64_t b) {
    return compile_on_words_().call({a, b});
  }

 private:
  int words_;
  field::TablePages pages_;
  std::optional<CompiledFormula> native_;
  std::optional<emulator::Emulator> emulator_;
  std::function<emulator::Emulator()> compile_on_words_;
};

}  // namespace gfjit::test
