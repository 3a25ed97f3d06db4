// The files of directory trees.
#pragma once

#include <array>
#include <cstring>
#include <optional>

#include "large_files.hpp"
#include "source.hpp"
#include "walk.hpp"

// An element is a letter for the kind of file, its path below the directory, a NUL, and its content
// or the target of its link. Directories themselves are no elements, so digests of subsets add up.
class Trees : public Source {
 public:
  using Source::Source;

  // It gathers small files in the buffer, so that the library hashes several at once.
  bool feed(Shard& shard) override {
    Gathering files{shard};
    for (;;) {
      std::unique_lock lock(mutex_);
      std::optional<Walk::Entry> entry;
      while (!walk_ || !(entry = walk_->next())) {
        if (opened_ == options_.inputs.size()) break;
        walk_.emplace(options_.inputs[opened_++].path);
      }
      const Input& root = options_.inputs[opened_ - 1];
      lock.unlock();

      if (!entry || root.removes != shard.removes) files.flush();
      if (!entry) return finish_large_files(shard);
      shard.removes = root.removes;
      read(files, *entry, Walk::join(root.path, entry->path));
    }
  }

 private:
  // Whole elements at the start of a shard's buffer, and then a part of the next.
  struct Gathering {
    Shard& shard;
    std::vector<std::size_t> ends = {};
    std::size_t size = 0;

    // It is never empty.
    std::span<char> room() {
      if (size == shard.buffer.size()) {
        shard.grow_for(ends.size(), size);
        if (size == shard.buffer.size()) flush();
        if (size == shard.buffer.size())
          shard.set().append({shard.buffer.data(), std::exchange(size, 0)});
      }
      return std::span(shard.buffer).subspan(size);
    }

    void write(std::string_view text) {
      while (!text.empty()) {
        const std::span<char> rest = room();
        const std::size_t count = text.copy(rest.data(), rest.size());
        text.remove_prefix(count);
        size += count;
      }
    }

    void flush() {
      std::vector<gfjit_slice> slices;
      slices.reserve(ends.size());
      std::size_t start = 0;
      for (const std::size_t end : ends)
        slices.push_back({shard.buffer.data() + start, end - std::exchange(start, end)});
      shard.take(slices);
      ends.clear();
      size -= start;
      std::memmove(shard.buffer.data(), shard.buffer.data() + start, size);
    }
  };

  void read(Gathering& files, const Walk::Entry& entry, const std::string& shown) {
    const auto& [folder, name, path, mode] = entry;
    std::string start = (S_ISREG(mode) ? 'f' : S_ISLNK(mode) ? 'l' : 'o') + path + '\0';
    std::unique_ptr<File> file;
    if (S_ISREG(mode)) {
      file = std::make_unique<File>(openat(dirfd(folder.get()), name.c_str(), O_RDONLY), shown);
      if (const std::uint64_t size = file->size(); size > LargeFiles::largest_other)
        return large_files(files.shard)
            .add(files.shard, {std::move(start), std::move(file), size, &bytes_read});
    }
    files.write(start);
    if (S_ISLNK(mode)) {
      std::array<char, PATH_MAX> target{};
      const ssize_t count =
          readlinkat(dirfd(folder.get()), name.c_str(), target.data(), target.size());
      if (count < 0) fail_on(shown);
      files.write({target.data(), static_cast<std::size_t>(count)});
    } else if (file) {
      for (bool has_more = true; has_more;) {
        const std::span<char> room = files.room();
        const std::size_t count = file->read(room.data(), room.size());
        files.size += count;
        bytes_read += count;
        has_more = count == room.size();
      }
    }
    files.ends.push_back(files.size);
  }

  LargeFiles& large_files(const Shard& shard) { return shard.removes ? removed_ : added_; }

  bool finish_large_files(Shard& shard) {
    for (const bool removes : {false, true}) {
      shard.removes = removes;
      if (large_files(shard).finish_share(shard)) return true;
    }
    return false;
  }

  std::optional<Walk> walk_;
  LargeFiles added_{options_.threads};
  LargeFiles removed_{options_.threads};
};
