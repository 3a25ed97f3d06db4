// The types of kernels.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

namespace gfjit::jit {

// How a kernel meets its caller.
enum class Convention {
  addresses,  // of the result, then of the operands
  words,      // it takes and returns elements of one word
  tables      // a RowFunction, which is only ever emitted
};

using UnaryFunction = void (*)(std::uint64_t* out, const std::uint64_t* a);
using BinaryFunction = void (*)(std::uint64_t* out, const std::uint64_t* a, const std::uint64_t* b);
using UnaryWordFunction = std::uint64_t (*)(std::uint64_t a);
using BinaryWordFunction = std::uint64_t (*)(std::uint64_t a, std::uint64_t b);
using RowFunction = void (*)(void* const* outputs, const void* const* inputs);
using ArrayFunction = void (*)(void* const* outputs, const void* const* inputs, std::size_t count);
// A function over arrays, and the last argument that an ArrayFunction adds for it.
struct BoundArrayFunction {
  void (*function)(void* const*, const void* const*, std::size_t, const void* context) = nullptr;
  const void* context = nullptr;
};
// What stands in for a kernel on the portable path.
using Interpreted =
    std::function<void(std::uint64_t* out, const std::uint64_t* a, const std::uint64_t* b)>;
// To be cast back to its own type.
using AnyFunction = void (*)();

}  // namespace gfjit::jit
