// A peer behind the interface of peer_plugin.h.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "bench/element.hpp"
#include "field/polynomial.hpp"

namespace gfjit::bench {

struct PeerField {
  void* library;
  std::shared_ptr<void> handle;

  // Empty if the peer lacks the function.
  [[nodiscard]] Steps steps_of(const char* function) const;
  [[nodiscard]] std::uint64_t table_bytes() const;
};

class Plugin {
 public:
  // Throws if it cannot be loaded. The library stays until exit.
  explicit Plugin(const std::string& path);

  // Nothing if the peer declines the field.
  [[nodiscard]] std::optional<PeerField> open(const field::Polynomial& modulus) const;

 private:
  void* library_;
};

}  // namespace gfjit::bench
