// Modules whose code runs on any processor. Link gfjit_runtime and emulator.
#pragma once

#include <array>
#include <deque>
#include <memory>
#include <utility>

#include "jit/module.hpp"
#include "runtime/binary/default_recipes.hpp"
#include "support/processors.hpp"

namespace gfjit::test {

// Its functions run their programs in emulators. Only one may be alive.
class EmulatedBundle : public jit::CodeBundle {
 public:
  EmulatedBundle() { machines = &machines_; }
  ~EmulatedBundle() override { machines = nullptr; }

  std::vector<std::size_t> add(const jit::Program& program, const jit::Target& target) override {
    const jit::EncodedProgram code = encode(program, target, nullptr);
    std::vector<std::size_t> offsets;
    for (const std::size_t entry : code.entries) {
      offsets.push_back(machines_.size());
      machines_.emplace_back(code.bytes, target, entry);
    }
    return offsets;
  }

  [[nodiscard]] jit::AnyFunction at(std::size_t offset) const override {
    return [&]<std::size_t... i>(std::index_sequence<i...>) {
      return reinterpret_cast<jit::AnyFunction>(std::array{run<i>...}.at(offset));
    }
    (std::make_index_sequence<48>());
  }

 private:
  struct Machine {
    Machine(std::span<const std::uint8_t> code, const jit::Target& target, std::size_t start)
        : emulator(code, target), entry(start) {}

    emulator::Emulator emulator;
    std::size_t entry;
  };

  // Every kernel takes at most so many integers, and ignores the others.
  template <std::size_t index>
#ifdef __clang__
  [[clang::no_sanitize("function")]]
#endif
  static void
  run(std::uint64_t a, std::uint64_t b, std::uint64_t c, std::uint64_t d, std::uint64_t e) {
    Machine& machine = (*machines)[index];
    machine.emulator.call({a, b, c, d, e}, machine.entry);
  }

  static inline std::deque<Machine>* machines = nullptr;
  std::deque<Machine> machines_;
};

// For formulas on another target than the field's, whose own kernels always run on the host.
inline jit::BinaryBackend backend_on(const field::BinaryField& field, const Processor& processor,
                                     std::size_t lanes_variant) {
  const jit::Target& target = processor.target;
  const std::vector<jit::SweepVariant> variants = sweep_variants(field, target);
  return {
      field, target, runtime::default_recipes({field, target}, std::nullopt).square,
      variants.empty() ? std::nullopt : std::optional(variants[lanes_variant % variants.size()])};
}

inline jit::Module module_on(const Processor& processor,
                             std::shared_ptr<jit::CodeBundle> code = {}) {
  if (!code && !processor.is_native) code = std::make_shared<EmulatedBundle>();
  return code ? jit::Module(std::move(code)) : jit::Module();
}

}  // namespace gfjit::test
