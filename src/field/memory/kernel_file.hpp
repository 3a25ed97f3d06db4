// Reads the lines of a file in /proc or /sys.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdio>
#include <optional>
#include <string_view>

namespace gfjit::field {

// Unlike a stream, it opens the file close-on-exec. One that cannot be opened has no lines.
class KernelFile {
 public:
  explicit KernelFile(const char* path) : file_(std::fopen(path, "re")) {}
  KernelFile(const KernelFile&) = delete;
  KernelFile& operator=(const KernelFile&) = delete;
  ~KernelFile() {
    if (file_ != nullptr) std::fclose(file_);
  }

  [[nodiscard]] int descriptor() const { return file_ == nullptr ? -1 : fileno(file_); }

  // The start of the next line that begins with `prefix`, without the prefix.
  std::optional<std::string_view> next(std::string_view prefix) {
    while (read_piece()) {
      const bool starts_line = at_line_start_;
      at_line_start_ = piece().ends_with('\n');
      if (starts_line && piece().starts_with(prefix)) return piece().substr(prefix.size());
    }
    return std::nullopt;
  }

  // Of the lines that are left, in bytes.
  std::size_t longest_line() {
    std::size_t longest = 0;
    for (std::size_t length = 0; read_piece();) {
      length += piece().size();
      longest = std::max(longest, length);
      if (piece().ends_with('\n')) length = 0;
    }
    return longest;
  }

  std::size_t number_after(std::string_view prefix) {
    std::string_view text = next(prefix).value_or("");
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    std::size_t number = 0;
    std::from_chars(text.data(), text.data() + text.size(), number);
    return number;
  }

 private:
  bool read_piece() {
    return file_ != nullptr &&
           std::fgets(buffer_.data(), static_cast<int>(buffer_.size()), file_) != nullptr;
  }
  [[nodiscard]] std::string_view piece() const { return buffer_.data(); }

  std::FILE* file_;
  std::array<char, 512> buffer_{};
  bool at_line_start_ = true;
};

}  // namespace gfjit::field
