// Where the records of a CSV file end.
#pragma once

#include <bit>
#include <cstdint>
#include <string_view>
#include <vector>

#include "masks.hpp"

// What the bytes before a block mean for it. As it is made, it suits the start of a record.
struct QuoteState {
  std::uint64_t is_inside = 0;  // all ones or 0
  std::uint64_t may_open = 1;
};

// A quote opens only at the start of a field, or right after the one that closed, which is how a
// quote is escaped. Inside, any quote closes.
class CsvScan {
 public:
  // Gives `ends` a bit for each byte that ends a record: an LF, or a CR with no LF after it. A CR
  // that is last counts only at the end of the file.
  CsvScan(std::vector<std::uint64_t>& ends, std::string_view text, bool is_last, QuoteState start)
      : state(start) {
    ends.assign((text.size() + 63) / 64, 0);
    Finder find_feeds(text, '\n');
    Finder find_returns(text, '\r');
    Finder find_quotes(text, '"');
    for (std::size_t at = 0; at < text.size(); at += 64) {
      const std::string_view block = text.substr(at);
      before_last_block = state;
      const std::uint64_t feeds = find_feeds(at);
      const std::uint64_t returns = find_returns(at);
      const std::uint64_t inside = quoted_in(block, find_quotes(at), feeds | returns);
      if ((feeds | returns) == 0) continue;
      std::uint64_t before_feeds = feeds >> 1;
      if (block.size() > 64 ? block[64] == '\n' : !is_last)
        before_feeds |= std::uint64_t{1} << (block.size() > 64 ? 63 : block.size() - 1);
      const std::uint64_t lone = returns & ~before_feeds & ~inside;
      const std::uint64_t found = (feeds & ~inside) | lone;
      ends[at / 64] = found;
      lone_returns |= lone;
      quoted_feeds |= feeds & inside;
      records += static_cast<std::uint64_t>(std::popcount(found));
      if (found != 0) whole_bytes = at + 64 - static_cast<std::size_t>(std::countl_zero(found));
    }
  }

  QuoteState state;  // at the end
  QuoteState before_last_block;
  std::size_t whole_bytes = 0;  // to the end of the last whole record
  std::uint64_t records = 0;
  // Not 0 if there are any.
  std::uint64_t lone_returns = 0;
  std::uint64_t quoted_feeds = 0;

 private:
  // The bytes from each opening quote up to its closing one.
  std::uint64_t quoted_in(std::string_view block, std::uint64_t quotes, std::uint64_t line_ends) {
    if (quotes == 0) {
      const char last = block.size() < 64 ? '\0' : block[63];
      state.may_open = line_ends >> 63 | (last == ',' || last == ';' || last == '\t' ? 1 : 0);
      return state.is_inside;
    }
    const std::uint64_t bounds = line_ends | places_in(block, ',', ';', '\t');
    std::uint64_t inside = state.is_inside;
    // Quotes take turns to open and close, once those that cannot open are struck out.
    while (quotes != 0) {
      std::uint64_t parity = quotes;
      for (int shift = 1; shift < 64; shift *= 2) parity ^= parity << shift;
      const std::uint64_t strays =
          quotes & (parity ^ inside) & ~((bounds | quotes) << 1 | state.may_open);
      if (strays == 0) {
        inside ^= parity;
        break;
      }
      quotes ^= strays & (0 - strays);
    }
    state = {0 - (inside >> 63), (bounds | quotes) >> 63};
    return inside;
  }
};
