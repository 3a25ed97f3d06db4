// Standard input as lines of words, in bounded memory.
#pragma once

#include <unistd.h>

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gfjit::cli {

// A line ends in LF, CRLF or CR. Standard output is flushed before each read of more input, so a
// caller who waits for an answer gets it, and a bulk pipe pays once a block.
class LineReader {
 public:
  static constexpr std::size_t max_line_bytes = std::size_t{1} << 20;

  explicit LineReader(int descriptor = STDIN_FILENO) : descriptor_(descriptor) {}

  // Moves to the next line; false at the end of the input. Throws if the input cannot be read.
  bool next();
  // From 1.
  [[nodiscard]] std::size_t number() const { return number_; }
  // Valid until next(). Throws std::invalid_argument for a line past max_line_bytes.
  [[nodiscard]] std::span<const std::string_view> words();

 private:
  // Whether there is more to read.
  bool fill();
  // Stops early where it would keep too much, so that the line is refused before its end comes.
  void read_to_end_of_line(bool keeps);

  int descriptor_;
  std::vector<char> block_ = std::vector<char>(std::size_t{1} << 16);
  std::string_view unread_;  // of block_
  std::string line_;         // cut a little past max_line_bytes
  std::vector<std::string_view> words_;
  std::size_t number_ = 0;
  bool is_within_line_ = false;
  bool after_carriage_return_ = false;
  bool ended_ = false;  // a terminal can be read past its end
};

}  // namespace gfjit::cli
