// A curve from the inside, compiled for any target. Link gfjit_curve and emulator.
#pragma once

#include <memory>
#include <string>
#include <utility>

#include "curve/curve_field.hpp"
#include "curve/multiset/digest.hpp"
#include "curve/multiset/multiset.hpp"
#include "jit/lanes/root_sweep.hpp"
#include "support/emulated_bundle.hpp"
#include "support/planning.hpp"
#include "support/processors.hpp"

namespace gfjit::test {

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
    const jit::BinaryBackend backend =
        backend_on(field.tools().backend.field, processor, choices.lanes_variant);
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
