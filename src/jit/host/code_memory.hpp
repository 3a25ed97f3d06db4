// A private, executable copy of some machine code. No page is ever writable and executable.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <system_error>

#include "field/memory/mapping.hpp"

namespace gfjit::jit {

class CodeRefused : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  explicit CodeRefused(int error)
      : std::runtime_error("cannot map executable memory: " +
                           std::generic_category().message(error)) {}
};

class CodeMemory {
 public:
  // Throws CodeRefused when the host refuses.
  explicit CodeMemory(std::span<const std::uint8_t> code);

  [[nodiscard]] void* address() const { return mapping_.start(); }

 private:
  field::Mapping mapping_;
};

}  // namespace gfjit::jit
