// What a caller's options come to on this host, for an init that starts now.
#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "profile/ranker.hpp"
#include "profile/stored/document.hpp"
#include "runtime/request/options.hpp"

namespace gfjit::runtime {

// Its target is the best that the host has and the options allow.
struct Request : Options {
  using Clock = std::chrono::steady_clock;

  explicit Request(const Options& options);

  [[nodiscard]] Clock::time_point deadline() const {
    return time_limit.count() == 0 ? Clock::time_point::max() : start + time_limit;
  }
  [[nodiscard]] double elapsed_ms() const {
    return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
  }
  [[nodiscard]] bool may_time() const {
    return effort > profile::Effort::estimate && Clock::now() < deadline();
  }
  [[nodiscard]] jit::Target export_target() const {
    return target.isa == jit::Isa::portable ? spare_target : target;
  }
  // Gives the ranker this effort and deadline, and the log.
  void direct(profile::Ranker& ranker) const;
  [[nodiscard]] profile::HostKey host_key() const;

  Clock::time_point start = Clock::now();
  std::vector<std::string> notes;  // why each better target was passed over
};

}  // namespace gfjit::runtime
