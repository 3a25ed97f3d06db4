#include "cli/line_reader.hpp"

#include <cerrno>
#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <system_error>

#include "cli/output.hpp"
#include "profile/stored/descriptor.hpp"

namespace gfjit::cli {
namespace {

// The length of the blank that starts `text`, or 0. A byte-order mark counts as one anywhere, since
// files get concatenated; so does the no-break space of pasted text.
std::size_t blank_length(std::string_view text) {
  for (const std::string_view blank : {" ", "\t", "\f", "\v", "\xef\xbb\xbf", "\xc2\xa0"}) {
    if (text.starts_with(blank)) return blank.size();
  }
  return 0;
}

// No blank starts within so many bytes. It looks at eight at a time.
std::size_t printable_length(std::string_view text) {
  constexpr std::uint64_t each_byte = 0x0101010101010101;
  std::size_t length = 0;
  for (std::uint64_t word = 0; length + sizeof word <= text.size(); length += sizeof word) {
    std::memcpy(&word, &text[length], sizeof word);
    if ((((word - '!' * each_byte) | word) & 0x80 * each_byte) != 0) break;
  }
  while (length < text.size() && text[length] >= '!' && text[length] <= '~') ++length;
  return length;
}

}  // namespace

bool LineReader::fill() {
  if (unread_.empty() && !ended_) {
    flush_output();
    const ssize_t count = profile::read_some(descriptor_, block_);
    if (count < 0)
      throw std::system_error(errno, std::generic_category(), "cannot read standard input");
    ended_ = count == 0;
    unread_ = {block_.data(), static_cast<std::size_t>(count)};
  }
  return !unread_.empty();
}

void LineReader::read_to_end_of_line(bool keeps) {
  is_within_line_ = true;
  while (is_within_line_ && (!keeps || line_.size() <= max_line_bytes) && fill()) {
    // A piece at a time, since a search for the line end that a file lacks runs to the end.
    constexpr std::size_t piece_bytes = 1024;
    const std::string_view piece = unread_.substr(0, piece_bytes);
    const std::string_view to_feed = piece.substr(0, piece.find('\n'));
    const std::string_view text = to_feed.substr(0, to_feed.find('\r'));
    if (keeps) line_ += text;
    is_within_line_ = text.size() == piece.size();
    after_carriage_return_ = text.size() < to_feed.size();
    unread_.remove_prefix(text.size() + (is_within_line_ ? 0 : 1));
  }
}

bool LineReader::next() {
  if (is_within_line_) read_to_end_of_line(false);
  line_.clear();
  // The LF of a CRLF is dropped here: to look for it right after the CR could block.
  if (after_carriage_return_ && fill() && unread_.front() == '\n') unread_.remove_prefix(1);
  if (!fill()) return false;
  read_to_end_of_line(true);
  if (++number_ == 1 && (line_.starts_with("\xff\xfe") || line_.starts_with("\xfe\xff"))) {
    throw std::runtime_error("standard input is UTF-16; save it as UTF-8 or ASCII");
  }
  return true;
}

std::span<const std::string_view> LineReader::words() {
  if (line_.size() > max_line_bytes) {
    throw std::invalid_argument("longer than " + std::to_string(max_line_bytes) + " bytes");
  }
  words_.clear();
  for (std::string_view rest = line_; !rest.empty();) {
    std::size_t length = printable_length(rest);
    while (length < rest.size() && blank_length(rest.substr(length)) == 0) ++length;
    if (length > 0) words_.push_back(rest.substr(0, length));
    rest.remove_prefix(length + blank_length(rest.substr(length)));
  }
  return words_;
}

}  // namespace gfjit::cli
