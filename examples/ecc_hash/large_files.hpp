// Large files wait for each other here, open, so that a thread can hash several at once.
#pragma once

#include <sys/resource.h>

#include <algorithm>
#include <exception>
#include <memory>

#include "source.hpp"

class LargeFiles {
 public:
  // A thread's buffer holds one of these for each vector lane.
  static constexpr std::uint64_t largest_other = Shard::most_buffer_bytes / 16;

  struct Element {
    std::string start;  // what comes before the content
    std::unique_ptr<File> file;
    std::uint64_t size;
    std::atomic<std::uint64_t>* bytes_read;
    std::exception_ptr fault = {};
  };

  explicit LargeFiles(std::size_t threads) : threads_(threads), shares_left_(threads) {
    rlimit descriptors{};
    getrlimit(RLIMIT_NOFILE, &descriptors);
    // As many may wait as are being read, and half of the limit is left for the rest.
    share_ = std::clamp<rlim_t>(descriptors.rlim_cur / (4 * threads), 1, 16);
  }

  // Once every thread could have a full share, this one hashes its own.
  void add(Shard& shard, Element element) {
    std::unique_lock lock(mutex_);
    waiting_.push_back(std::move(element));
    if (waiting_.size() > (share_ - 1) * threads_) hash_share(shard, threads_, lock);
  }

  // For a thread that finds no more files. False once none wait.
  bool finish_share(Shard& shard) {
    std::unique_lock lock(mutex_);
    if (waiting_.empty()) return false;
    hash_share(shard, shares_left_ > 1 ? shares_left_-- : 1, lock);
    return true;
  }

 private:
  static std::size_t read(void* context, void* bytes, std::size_t size) noexcept {
    Element& element = *static_cast<Element*>(context);
    if (const std::size_t count = element.start.copy(static_cast<char*>(bytes), size); count > 0) {
      element.start.erase(0, count);
      return count;
    }
    try {
      const std::size_t count = element.file->read(static_cast<char*>(bytes), size);
      *element.bytes_read += count;
      return count;
    } catch (const std::exception&) {
      element.fault = std::current_exception();
      return SIZE_MAX;
    }
  }

  // Dealt by size, so that the largest go to different threads.
  void hash_share(Shard& shard, std::size_t shares, std::unique_lock<std::mutex>& lock) {
    std::ranges::sort(waiting_, std::greater(), &Element::size);
    std::vector<Element> own;
    for (std::size_t i = 0; i < waiting_.size(); i += shares) own.push_back(std::move(waiting_[i]));
    std::erase_if(waiting_, [](const Element& element) { return !element.file; });
    lock.unlock();

    std::vector<gfjit_stream> streams;
    streams.reserve(own.size());
    for (Element& element : own) streams.push_back({read, &element});
    gfjit_multiset_add_streams(shard.set().get(), streams.data(), streams.size());
    for (const Element& element : own) {
      if (element.fault) std::rethrow_exception(element.fault);
    }
    shard.elements += own.size();
  }

  std::mutex mutex_;
  std::vector<Element> waiting_;
  std::size_t threads_;
  std::size_t shares_left_;
  std::size_t share_;
};
