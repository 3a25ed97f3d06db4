// Where elements come from. Threads share a source, and each feeds a multiset of its own.
#pragma once

#include <fcntl.h>
#include <unistd.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include <atomic>
#include <bit>
#include <cerrno>
#include <filesystem>
#include <gfjit/curve.hpp>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "options.hpp"

class File {
 public:
  explicit File(const std::string& path)
      : name_(path == "-" ? "standard input" : path),
        descriptor_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY)) {
    if (descriptor_ < 0) fail();
  }
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() { close(descriptor_); }

  // Fewer only at the end.
  std::size_t read(char* bytes, std::size_t size) {
    std::size_t done = 0;
    for (ssize_t count = 1; done < size && count != 0;) {
      count = ::read(descriptor_, bytes + done, size - done);
      if (count < 0 && errno != EINTR) fail();
      if (count > 0) done += static_cast<std::size_t>(count);
    }
    return done;
  }

 private:
  [[noreturn]] void fail() const {
    if (errno == EISDIR) throw std::runtime_error(name_ + " is a directory; --tree hashes those");
    throw std::system_error(errno, std::generic_category(), name_);
  }

  std::string name_;
  int descriptor_;
};

// One thread's share of the work.
// Threads write to theirs all the time, so each has cache lines of its own.
struct alignas(128) Shard {
  gfjit::Multiset set;
  std::vector<char> buffer = std::vector<char>(std::size_t{64} << 10);
  std::uint64_t elements = 0;

  void take(std::string_view element, bool removes) {
    removes ? set.remove(element) : set.add(element);
    ++elements;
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

// On short lines, a call of memchr for each would take a tenth as long as hashing them.
template <class Visit>
void for_each_place_of(char wanted, std::string_view text, Visit visit) {
#ifdef __SSE2__
  for (; text.size() >= 64; text.remove_prefix(64)) {
    std::uint64_t found = 0;
    for (int i = 0; i < 4; ++i) {
      const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(text.data()) + i);
      const int bits = _mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(wanted)));
      found |= static_cast<std::uint64_t>(bits) << 16 * i;
    }
    for (; found != 0; found &= found - 1) visit(text.data() + std::countr_zero(found));
  }
#endif
  for (std::size_t at = 0; (at = text.find(wanted, at)) != std::string_view::npos; ++at)
    visit(&text[at]);
}

class Lines : public Source {
 public:
  using Source::Source;

  bool feed(Shard& shard) override {
    std::unique_lock lock(mutex_);
    const bool is_start = !file_;
    if (is_start && opened_ == options_.inputs.size()) return false;
    if (is_start) file_.emplace(options_.inputs[opened_++].path);
    const bool removes = options_.inputs[opened_ - 1].removes;
    const char separator = options_.separator;
    const bool is_text = separator == '\n';

    std::string_view text = fill(shard.buffer);
    if (is_start && is_text && text.substr(0, 3) == "\xef\xbb\xbf") text.remove_prefix(3);
    // A line that outgrows the buffer goes in pieces. Its last byte waits, since it may be a CR.
    while (file_ && text.find(separator) == std::string_view::npos) {
      shard.set.append(text.substr(0, text.size() - 1));
      unfinished_ = text.back();
      text = fill(shard.buffer);
    }
    if (file_) {
      unfinished_ = text.substr(text.rfind(separator) + 1);
      text.remove_suffix(unfinished_.size());
    }
    lock.unlock();

    const char* line = text.data();
    for_each_place_of(separator, text, [&](const char* end) {
      const bool has_cr = is_text && end != line && end[-1] == '\r';
      shard.take({line, has_cr ? end - 1 : end}, removes);
      line = end + 1;
    });
    if (line != text.data() + text.size()) shard.take({line, text.data() + text.size()}, removes);
    return true;
  }

 private:
  // At the file's end, it closes the file.
  std::string_view fill(std::vector<char>& buffer) {
    const std::size_t kept = unfinished_.copy(buffer.data(), buffer.size());
    const std::size_t count = file_.value().read(buffer.data() + kept, buffer.size() - kept);
    unfinished_.clear();
    bytes_read += count;
    if (kept + count < buffer.size()) file_.reset();
    return {buffer.data(), kept + count};
  }

  std::optional<File> file_;
  std::string unfinished_;  // the start of a line
};

// An element is a letter for the kind of file, its path below the directory, a NUL, and its content
// or the target of its link. Directories themselves are no elements, so digests of subsets add up.
class Trees : public Source {
 public:
  using Source::Source;

  bool feed(Shard& shard) override {
    std::unique_lock lock(mutex_);
    std::error_code fault;
    while (walk_ == end(walk_)) {
      if (folders_.empty() && opened_ == options_.inputs.size()) return false;
      if (folders_.empty()) folders_.emplace_back(options_.inputs[opened_++].path);
      walk_ = std::filesystem::directory_iterator(folders_.back(), fault);
      if (fault) throw std::system_error(fault, folders_.back().string());
      folders_.pop_back();
    }
    const Input& root = options_.inputs[opened_ - 1];
    const std::filesystem::directory_entry entry = *walk_;
    if (walk_.increment(fault); fault)
      throw std::system_error(fault, entry.path().parent_path().string());
    const std::filesystem::file_status status = entry.symlink_status(fault);
    if (fault) throw std::system_error(fault, entry.path().string());
    if (is_directory(status)) {
      folders_.push_back(entry.path());
      return true;
    }
    lock.unlock();

    const char kind = is_regular_file(status) ? 'f' : is_symlink(status) ? 'l' : 'o';
    std::string path = entry.path().string().substr(root.path.size());
    path.erase(0, path.find_first_not_of('/'));
    shard.set.append(kind + path + '\0');
    if (kind == 'l') shard.set.append(read_symlink(entry.path()).string());
    if (kind == 'f') {
      File file(entry.path().string());
      while (const std::size_t count = file.read(shard.buffer.data(), shard.buffer.size())) {
        shard.set.append({shard.buffer.data(), count});
        bytes_read += count;
      }
    }
    shard.take({}, root.removes);
    return true;
  }

 private:
  std::filesystem::directory_iterator walk_;
  std::vector<std::filesystem::path> folders_;  // still to be walked
};
