// Gives an interpreter a function pointer that takes no context, from a pool of precompiled ones.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "jit/host/functions.hpp"

namespace gfjit::jit {

class PooledEntry {
 public:
  // Each type of function has a pool of its own. Throws std::system_error when that is used up.
  PooledEntry(Interpreted interpreter, std::size_t operands, Convention convention);
  explicit PooledEntry(const BoundArrayFunction& bound);
  PooledEntry(const PooledEntry&) = delete;
  PooledEntry& operator=(const PooledEntry&) = delete;
  ~PooledEntry();

  [[nodiscard]] AnyFunction function() const { return function_; }

 private:
  // False if all of that type are taken.
  bool take(std::size_t type, const void* target);

  Interpreted interpreter_;
  BoundArrayFunction bound_;
  std::atomic<const void*>* owner_ = nullptr;
  AnyFunction function_ = nullptr;
};

}  // namespace gfjit::jit
