// Where elements come from. Threads share a source, and each feeds a multiset of its own.
#pragma once

#include <atomic>
#include <gfjit/curve.hpp>
#include <mutex>
#include <span>
#include <vector>

#include "files.hpp"
#include "options.hpp"

// One thread's share of the work.
// Threads write to theirs all the time, so each has cache lines of its own.
struct alignas(128) Shard {
  gfjit::Multiset set;
  std::vector<char> buffer = std::vector<char>(std::size_t{64} << 10);
  std::uint64_t elements = 0;

  // Both calls fail only for a null pointer.
  void take(std::span<const gfjit_slice> slices, bool removes) {
    elements += slices.size();
    if (!removes) gfjit_multiset_add_many(set.get(), slices.data(), slices.size());
    for (std::size_t i = 0; removes && i < slices.size(); ++i)
      gfjit_multiset_remove(set.get(), slices[i].bytes, slices[i].size);
  }
};

class Source {
 public:
  explicit Source(const Options& options) : options_(options) {}
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  // Feeds some elements to the shard. False once there are no more.
  virtual bool feed(Shard& shard) = 0;

  std::atomic<std::uint64_t> bytes_read{0};

 protected:
  const Options& options_;
  std::mutex mutex_;
  std::size_t opened_ = 0;  // of the inputs
};
