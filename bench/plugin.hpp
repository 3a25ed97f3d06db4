// A peer behind the interface of peer_plugin.h.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "bench/element.hpp"
#include "bench/peer_plugin.h"
#include "field/polynomial.hpp"

namespace gfjit::bench {

struct PeerField {
  void* library;
  std::shared_ptr<void> handle;

  // Empty if the peer lacks the function.
  [[nodiscard]] Steps steps_of(const char* function) const;
  [[nodiscard]] std::uint64_t table_bytes() const;
};

struct PeerMultiset {
  std::shared_ptr<void> handle;
  decltype(&gfjit_peer_multiset_add_each) add_each;
  decltype(&gfjit_peer_multiset_add_many) add_many;
  decltype(&gfjit_peer_multiset_digest) write_digest;

  [[nodiscard]] std::vector<std::uint8_t> digest() const;
};

struct PeerJob {
  std::shared_ptr<void> handle;
  decltype(&gfjit_peer_job_run) run;
  decltype(&gfjit_peer_job_result) write_result;
};

struct JobOperands {
  std::size_t count;
  Element a, b, c;
};

class Plugin {
 public:
  // Throws if it cannot be loaded. The library stays until exit.
  explicit Plugin(const std::string& path);

  // These give nothing if the peer declines, and throw if it lacks a function.
  [[nodiscard]] std::optional<PeerField> open(const field::Polynomial& modulus) const;
  [[nodiscard]] std::optional<PeerField> open_oef(std::uint64_t p, int m, std::uint64_t w) const;
  [[nodiscard]] std::optional<PeerMultiset> open_multiset(const std::string& curve,
                                                          const std::string& hash) const;

  [[nodiscard]] bool has_jobs() const;
  // One for each of the peer's methods.
  [[nodiscard]] std::vector<PeerJob> open_jobs(const std::string& field, const std::string& work,
                                               const JobOperands& operands) const;

 private:
  void* library_;
};

}  // namespace gfjit::bench
