// Arrays hold their elements in digits, which are integers of 8 to 64 bits. Kernels take words.
#pragma once

#include <cstddef>
#include <string>

#include "export/c/source.hpp"

namespace gfjit::exporting {

struct Digits {
  [[nodiscard]] bool are_words() const { return bytes == sizeof(std::uint64_t); }
  [[nodiscard]] std::string bits() const { return std::to_string(8 * bytes); }
  [[nodiscard]] std::string type() const { return "uint" + bits() + "_t"; }

  // (words, digits, count): the rest of the element is zeros.
  [[nodiscard]] std::string load() const {
    return source.define("plain_load_" + bits(), [&](const std::string& self) {
      return source.fill(R"(
static inline void $self(uint64_t *out, const $digit *a, size_t digits) {
  for (size_t i = 0; i < @WORDS; ++i) out[i] = i < digits ? a[i] : 0;
}
)",
                         {{"self", self}, {"digit", type()}});
    });
  }

  // (digits, words)
  [[nodiscard]] std::string store() const {
    return source.define("plain_store_" + bits(), [&](const std::string& self) {
      return source.fill(R"(
static inline void $self($digit *out, const uint64_t *a) {
  for (size_t i = 0; i < @WORDS; ++i) out[i] = ($digit)a[i];
}
)",
                         {{"self", self}, {"digit", type()}});
    });
  }

  CSource& source;
  std::size_t bytes;
};

}  // namespace gfjit::exporting
