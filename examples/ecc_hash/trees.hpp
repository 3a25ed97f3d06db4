// The files of directory trees.
#pragma once

#include <array>
#include <optional>

#include "source.hpp"
#include "walk.hpp"

// An element is a letter for the kind of file, its path below the directory, a NUL, and its content
// or the target of its link. Directories themselves are no elements, so digests of subsets add up.
class Trees : public Source {
 public:
  using Source::Source;

  bool feed(Shard& shard) override {
    std::unique_lock lock(mutex_);
    std::optional<Walk::Entry> entry;
    while (!walk_ || !(entry = walk_->next())) {
      if (opened_ == options_.inputs.size()) return false;
      walk_.emplace(options_.inputs[opened_++].path);
    }
    const Input& root = options_.inputs[opened_ - 1];
    lock.unlock();

    const auto& [folder, name, path, mode] = entry.value();
    const std::string shown = Walk::join(root.path, path);
    std::vector<char>& buffer = shard.buffer;
    shard.set.append((S_ISREG(mode) ? 'f' : S_ISLNK(mode) ? 'l' : 'o') + path + '\0');
    if (S_ISLNK(mode)) {
      const ssize_t count =
          readlinkat(dirfd(folder.get()), name.c_str(), buffer.data(), buffer.size());
      if (count < 0) fail_on(shown);
      shard.set.append({buffer.data(), static_cast<std::size_t>(count)});
    } else if (S_ISREG(mode)) {
      File file(openat(dirfd(folder.get()), name.c_str(), O_RDONLY), shown);
      while (const std::size_t count = file.read(buffer.data(), buffer.size())) {
        shard.set.append({buffer.data(), count});
        bytes_read += count;
      }
    }
    shard.take(std::array<gfjit_slice, 1>{}, root.removes);
    return true;
  }

 private:
  std::optional<Walk> walk_;
};
