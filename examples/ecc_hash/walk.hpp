// Goes through a directory tree of any depth, with two descriptors and one path.
#pragma once

#include <dirent.h>
#include <sys/stat.h>

#include <memory>
#include <optional>
#include <vector>

#include "files.hpp"

class Walk {
 public:
  using Folder = std::shared_ptr<DIR>;

  // Anything but a directory.
  struct Entry {
    Folder folder;
    std::string name;
    std::string path;  // below the root
    mode_t mode;
  };

  explicit Walk(const std::string& root) : root_(root) {
    listed_ = folder_of(open_path(root, O_RDONLY | O_DIRECTORY));
  }

  std::optional<Entry> next() {
    while (listed_) {
      errno = 0;
      const dirent* entry = readdir(listed_.get());
      if (entry == nullptr && errno != 0) fail_on(full_path(path_));
      if (entry == nullptr) {
        list_next_folder();
        continue;
      }
      const std::string name = entry->d_name;
      if (name == "." || name == "..") continue;
      const mode_t mode = entry->d_type == DT_UNKNOWN ? facts_of(listed_, name).st_mode
                                                      : static_cast<mode_t>(DTTOIF(entry->d_type));
      if (!S_ISDIR(mode)) return Entry{listed_, name, path_ + name, mode};
      found_.push_back(name);
    }
    return std::nullopt;
  }

  // For messages.
  [[nodiscard]] static std::string join(const std::string& root, const std::string& path) {
    return root.ends_with('/') || path.empty() ? root + path : root + "/" + path;
  }

 private:
  // A directory on the way down, which has directories in it.
  struct Level {
    std::vector<std::string> unvisited;
    std::size_t path_bytes;
    struct stat facts;
  };

  [[nodiscard]] std::string full_path(const std::string& path) const { return join(root_, path); }

  [[nodiscard]] struct stat facts_of(const Folder& folder, const std::string& name) const {
    struct stat facts {};
    if (fstatat(dirfd(folder.get()), name.c_str(), &facts, AT_SYMLINK_NOFOLLOW | AT_EMPTY_PATH) !=
        0)
      fail_on(full_path(path_ + name));
    return facts;
  }

  [[nodiscard]] Folder folder_of(int descriptor) const {
    DIR* const folder = descriptor < 0 ? nullptr : fdopendir(descriptor);
    if (folder == nullptr) fail_on(full_path(path_));
    return {folder, closedir};
  }

  void list_next_folder() {
    if (!found_.empty()) {
      levels_.push_back({std::exchange(found_, {}), path_.size(), facts_of(listed_, "")});
      deepest_ = listed_;
    }
    listed_ = nullptr;
    while (!levels_.empty() && levels_.back().unvisited.empty()) climb();
    if (levels_.empty()) return;
    const std::string name = std::move(levels_.back().unvisited.back());
    levels_.back().unvisited.pop_back();
    path_.resize(levels_.back().path_bytes);
    path_ += name + "/";
    listed_ =
        folder_of(openat(dirfd(deepest_.get()), name.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW));
  }

  // To keep every level open would run out of descriptors, and to open each by its path would take
  // quadratic time.
  void climb() {
    levels_.pop_back();
    if (levels_.empty()) return;
    const struct stat& expected = levels_.back().facts;
    path_.resize(levels_.back().path_bytes);
    deepest_ = folder_of(openat(dirfd(deepest_.get()), "..", O_RDONLY | O_DIRECTORY));
    if (const struct stat found = facts_of(deepest_, "");
        found.st_dev != expected.st_dev || found.st_ino != expected.st_ino)
      throw std::runtime_error("a directory in " + root_ + " was moved while it was read");
  }

  std::string root_;
  std::string path_;  // of the listed directory, below the root, with a slash after each name
  Folder listed_;
  std::vector<std::string> found_;  // the directories in it so far
  std::vector<Level> levels_;
  Folder deepest_;  // the last level's
};
