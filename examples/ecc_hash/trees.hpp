// The files of directory trees.
#pragma once

#include <array>
#include <filesystem>

#include "source.hpp"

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
    shard.take(std::array<gfjit_slice, 1>{}, root.removes);
    return true;
  }

 private:
  std::filesystem::directory_iterator walk_;
  std::vector<std::filesystem::path> folders_;  // still to be walked
};
