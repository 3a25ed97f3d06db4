// Code that the library itself calls: emitted, or on the portable path interpreted. It takes no
// entry point from that path's pool.
#pragma once

#include <cstdint>

#include "jit/host/functions.hpp"
#include "jit/lanes/lane_lookup.hpp"
#include "jit/lanes/sweep.hpp"

namespace gfjit::runtime {

// A formula on one record, or on one group of them. `out` is an operand, or is apart from both.
// Each operand has room for all the formula's parts.
struct Fused {
  enum class Form : std::uint8_t { binary, unary, sweep };

  void operator()(std::uint64_t* out, const std::uint64_t* a,
                  const std::uint64_t* b = nullptr) const noexcept {
    if (interpreter) return interpreter(out, a, b);
    if (form == Form::sweep)
      return reinterpret_cast<jit::SweepFunction>(function)(1, out, a, b, nullptr);
    if (form == Form::unary) return reinterpret_cast<jit::UnaryFunction>(function)(out, a);
    reinterpret_cast<jit::BinaryFunction>(function)(out, a, b);
  }

  jit::AnyFunction function = nullptr;
  Form form = Form::binary;
  jit::Interpreted interpreter = {};
  double estimated_ns = 0;
};

struct Lookup {
  void operator()(std::uint64_t* out, const std::uint64_t* table,
                  const std::uint64_t* selectors) const noexcept {
    if (function == nullptr) return jit::look_up(shape, out, table, selectors[0]);
    reinterpret_cast<jit::LookupFunction>(function)(out, table, selectors);
  }

  jit::LaneLookup shape;
  jit::AnyFunction function = nullptr;
};

}  // namespace gfjit::runtime
