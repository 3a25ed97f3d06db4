// The lines of files, their CSV records, or their elements that end with NUL.
#pragma once

#include <array>
#include <bit>
#include <optional>
#include <string_view>

#include "csv.hpp"
#include "masks.hpp"
#include "source.hpp"
#include "text.hpp"

// Gives the shard each element of the text. ends_at(i) has a bit for each of the 64 bytes from i
// that ends one. The last needs no end.
template <class Ends>
void take_all(Shard& shard, std::string_view text, Ends ends_at, bool drops_cr) {
  std::array<gfjit_slice, 256> lines;
  const char* line = text.data();
  for (std::size_t at = 0; at < text.size();) {
    std::size_t count = 0;
    for (; at < text.size() && count + 64 <= lines.size(); at += 64) {
      for (std::uint64_t ends = ends_at(at); ends != 0; ends &= ends - 1) {
        const char* end = text.data() + at + std::countr_zero(ends);
        const bool has_cr = drops_cr && end != line && end[-1] == '\r';
        lines[count++] = {line, static_cast<std::size_t>(end - line) - (has_cr ? 1 : 0)};
        line = end + 1;
      }
    }
    shard.take({lines.data(), count});
  }
  lines[0] = {line, static_cast<std::size_t>(text.data() + text.size() - line)};
  if (lines[0].size > 0) shard.take({lines.data(), 1});
}

class Lines : public Source {
 public:
  using Source::Source;

  bool feed(Shard& shard) override {
    std::unique_lock lock(mutex_);
    if (!file_ && opened_ == options_.inputs.size()) return false;
    if (!file_) open(options_.inputs[opened_++].path);
    shard.removes = options_.inputs[opened_ - 1].removes;
    const std::string_view text = next_elements(shard);
    lock.unlock();

    const std::uint64_t before = shard.elements;
    const char separator = options_.separator;
    const bool drops_cr = separator == '\n';
    if (options_.is_csv) {
      take_all(
          shard, text, [&](std::size_t at) { return shard.ends[at / 64]; }, drops_cr);
    } else {
      take_all(shard, text, Finder(text, separator), drops_cr);
    }
    shard.grow_for(shard.elements - before, text.size());
    return true;
  }

 private:
  // All that is known of the file that is open.
  struct Reading {
    Reading(const std::string& path, bool is_csv) : text(path, is_csv) {}

    Text text;
    bool is_at_start = true;
    bool has_ended = false;
    bool is_named_csv = false;
    bool may_warn = false;
    std::uint64_t records = 0;  // so far, where they are scanned
  };

  void open(const std::string& path) {
    Reading& file = file_.emplace(path, options_.is_csv);
    file.is_named_csv = lower_case(path).ends_with(".csv");
    file.may_warn = !options_.is_csv && options_.separator == '\n';
    if (file.text.is_utf16)
      warn(file, "is UTF-16, whose lines are not found, so the digest depends on their order");
  }

  static void warn(Reading& file, const char* fault) {
    if (!std::exchange(file.may_warn, false)) return;
    write_all(STDERR_FILENO, "ecc_hash: warning: " + file.text.name() + " " + fault +
                                 "; --csv reads it as records\n");
  }

  // Whole elements. One that outgrows the buffer goes to the multiset in pieces.
  std::string_view next_elements(Shard& shard) {
    Reading& file = file_.value();
    for (QuoteState state;;) {
      const bool is_start = std::exchange(file.is_at_start, false);
      std::string_view text = fill(file, shard);
      if (is_start && options_.separator == '\n' && text.starts_with("\xef\xbb\xbf"))
        text.remove_prefix(3);
      std::size_t whole_bytes = options_.is_csv ? 0 : text.rfind(options_.separator) + 1;
      QuoteState before_last_block;
      if (options_.is_csv || (file.may_warn && (is_start || file.is_named_csv))) {
        const CsvScan scan(shard.ends, text, file.has_ended, state);
        judge(file, scan);
        before_last_block = scan.before_last_block;
        if (options_.is_csv) whole_bytes = scan.whole_bytes;
      }
      if (file.has_ended) {
        file_.reset();
        return text;
      }
      if (whole_bytes > 0) {
        unfinished_ = text.substr(whole_bytes);
        return text.substr(0, whole_bytes);
      }
      if (shard.can_grow()) {
        unfinished_ = text;
        shard.grow();
        continue;
      }
      // The last block waits, since it may end with a CR.
      const std::size_t piece_bytes = (text.size() - 1) / 64 * 64;
      shard.set().append(text.substr(0, piece_bytes));
      unfinished_ = text.substr(piece_bytes);
      state = before_last_block;
    }
  }

  void judge(Reading& file, const CsvScan& scan) const {
    file.records += scan.records;
    const bool ends_open = file.has_ended && scan.state.is_inside != 0;
    if (options_.is_csv && ends_open)
      throw std::runtime_error(file.text.name() + ": a quote in record " +
                               std::to_string(file.records + 1) + " is never closed");
    if (file.is_named_csv && (scan.quoted_feeds != 0 || ends_open))
      warn(file, "has a line with an open quote, so other tables can have its digest");
    if (scan.lone_returns != 0) warn(file, "has a CR with no LF after it, which ends no line");
  }

  std::string_view fill(Reading& file, Shard& shard) {
    // Another thread's buffer may have been larger.
    while (shard.buffer.size() <= unfinished_.size()) shard.grow();
    char* const buffer = shard.buffer.data();
    const std::size_t kept = unfinished_.copy(buffer, unfinished_.size());
    const std::size_t count = file.text.read(buffer + kept, shard.buffer.size() - kept);
    unfinished_.clear();
    bytes_read += count;
    file.has_ended = kept + count < shard.buffer.size();
    return {buffer, kept + count};
  }

  std::optional<Reading> file_;
  std::string unfinished_;  // the start of an element
};
