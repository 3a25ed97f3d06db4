// A file's bytes, or its UTF-8 twin's.
#pragma once

#include <iconv.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "files.hpp"

class Text {
 public:
  // With `converts`, a file that starts with a UTF-16 byte-order mark is read as UTF-8.
  Text(const std::string& path, bool converts) : file_(path), ready_(2, '\0') {
    ready_.resize(file_.read(ready_.data(), ready_.size()));
    has_ended_ = ready_.size() < 2;
    is_utf16 = ready_ == "\xff\xfe" || ready_ == "\xfe\xff";
    if (!converts || !is_utf16) return;
    void* const opened = iconv_open("UTF-8", ready_[0] == '\xff' ? "UTF-16LE" : "UTF-16BE");
    if (reinterpret_cast<std::intptr_t>(opened) == -1) fail_on(name() + ": cannot convert UTF-16");
    converter_.reset(opened);
    raw_.swap(ready_);
  }

  [[nodiscard]] const std::string& name() const { return file_.name(); }

  // Fewer only at the end.
  std::size_t read(char* bytes, std::size_t size) {
    while (converter_ && !has_ended_ && ready_.size() < size) convert_more();
    const std::size_t count = ready_.copy(bytes, size);
    ready_.erase(0, count);
    return count + (converter_ || has_ended_ ? 0 : file_.read(bytes + count, size - count));
  }

  bool is_utf16 = false;

 private:
  void convert_more() {
    constexpr std::size_t piece_bytes = 32 << 10;
    const std::size_t kept = raw_.size();
    raw_.resize(kept + piece_bytes);
    raw_.resize(kept + file_.read(&raw_[kept], piece_bytes));
    has_ended_ = raw_.size() < kept + piece_bytes;

    std::size_t unread = raw_.size();
    std::size_t room = 2 * unread;
    ready_.resize(ready_.size() + room);
    char* in = raw_.data();
    char* out = &ready_[ready_.size() - room];
    // A piece may end within a character, but the file may not.
    const bool has_stopped = iconv(converter_.get(), &in, &unread, &out, &room) == SIZE_MAX;
    converted_bytes_ += raw_.size() - unread;
    if (has_stopped && (errno != EINVAL || has_ended_))
      throw std::runtime_error(name() + " starts as UTF-16, but has no valid character at byte " +
                               std::to_string(converted_bytes_ + 1));
    ready_.resize(ready_.size() - room);
    raw_.erase(0, raw_.size() - unread);
  }

  File file_;
  std::string ready_;  // for the caller
  std::string raw_;    // not yet converted
  bool has_ended_ = false;
  std::uint64_t converted_bytes_ = 0;
  std::unique_ptr<void, int (*)(iconv_t)> converter_{nullptr, iconv_close};
};
