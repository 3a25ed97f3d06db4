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
  static constexpr std::size_t most_buffer_bytes = 4 << 20;

  gfjit::Multiset added;
  gfjit::Multiset removed;
  bool removes = false;  // the elements that come next
  std::vector<char> buffer = std::vector<char>(std::size_t{64} << 10);
  std::vector<std::uint64_t> ends = {};  // of CSV records: a bit for each byte
  std::uint64_t elements = 0;

  gfjit::Multiset& set() { return removes ? removed : added; }

  void take(std::span<const gfjit_slice> slices) {
    elements += slices.size();
    gfjit_multiset_add_many(set().get(), slices.data(), slices.size());  // it fails only for null
  }

  [[nodiscard]] bool can_grow() const { return buffer.size() < most_buffer_bytes; }
  void grow() { buffer.resize(2 * buffer.size()); }
  // Long elements share the vector lanes only within one call, so the buffer should hold many.
  // Then threads also meet less often at the source's lock. A small one stays in the caches.
  void grow_for(std::uint64_t count, std::size_t bytes) {
    const std::uint64_t enough = buffer.size() < 256 << 10 ? 256 : 64;
    if (count < enough && 2 * bytes > buffer.size() && can_grow()) grow();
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
