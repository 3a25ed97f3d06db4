// A curve from the inside, compiled for any target. Link gfjit_curve and emulator.
#pragma once

#include <array>
#include <deque>
#include <memory>
#include <string>
#include <utility>

#include "curve/curve_field.hpp"
#include "curve/multiset/digest.hpp"
#include "curve/multiset/multiset.hpp"
#include "jit/lanes/root_sweep.hpp"
#include "runtime/binary/default_recipes.hpp"
#include "support/planning.hpp"
#include "support/processors.hpp"

namespace gfjit::test {

// Its functions run their programs in emulators. Only one may be alive.
class EmulatedBundle : public jit::CodeBundle {
 public:
  EmulatedBundle() { machines = &machines_; }
  ~EmulatedBundle() override { machines = nullptr; }

  std::vector<std::size_t> add(const jit::Program& program, const jit::Target& target) override {
    const jit::EncodedProgram code = encode(program, target, nullptr);
    machines_.emplace_back(code.bytes, target, code.entries.front());
    return {machines_.size() - 1};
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
inline jit::BinaryBackend backend_on(const curve::CurveField& of, const Processor& processor,
                                     std::size_t lanes_variant) {
  const field::BinaryField field = of.tools().backend.field;
  const jit::Target& target = processor.target;
  const std::vector<jit::SweepVariant> variants = sweep_variants(field, target);
  return {
      field, target, runtime::default_recipes({field, target}, std::nullopt).square,
      variants.empty() ? std::nullopt : std::optional(variants[lanes_variant % variants.size()])};
}

inline jit::Module module_on(const Processor& processor, std::shared_ptr<jit::CodeBundle> code) {
  if (!code && !processor.is_native) code = std::make_shared<EmulatedBundle>();
  return code ? jit::Module(std::move(code)) : jit::Module();
}

class ProcessorCurve {
 public:
  static curve::CurveField field_of(const std::string& name) {
    return {curve::parse_curve(name), by_estimate(plainest_target, 64 << 10)};
  }

  struct Choices {
    bool constant_time = false;
    bool has_root_table = true;
    std::size_t lanes_variant = 0;
    std::shared_ptr<jit::CodeBundle> code = {};  // by default, what the processor needs
  };

  ProcessorCurve(const std::string& name, const curve::CurveField& field,
                 const Processor& processor, const Choices& choices)
      : table_(jit::RootSweep(field.tools().backend.field, processor.target).table_bytes()),
        curve(curve::parse_curve(name), tools_for(field, processor, choices), choices.constant_time,
              module_on(processor, choices.code)) {}

 private:
  runtime::StageTools tools_for(const curve::CurveField& field, const Processor& processor,
                                const Choices& choices) {
    const jit::BinaryBackend backend = backend_on(field, processor, choices.lanes_variant);
    const jit::RootSweep roots(backend.field, backend.target);
    const std::span table(table_.data(), choices.has_root_table ? roots.table_bytes() : 0);
    if (choices.has_root_table) roots.write_table(table);
    return {field.compiled->arithmetic, backend, table};
  }

  curve::Buffer<std::byte> table_;

 public:
  const curve::Curve curve;
};

inline curve::Bytes bytes_of(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

inline std::string hex_of(curve::Bytes bytes) {
  std::string hex;
  for (const std::uint8_t byte : bytes) {
    for (const int shift : {4, 0}) hex += "0123456789abcdef"[byte >> shift & 15];
  }
  return hex;
}

inline std::string digest_of(const curve::Curve& curve, const curve::Word* point) {
  std::vector<std::uint8_t> digest(curve.arithmetic.shape.bytes());
  write_digest(digest, curve, point);
  return hex_of(digest);
}

}  // namespace gfjit::test
