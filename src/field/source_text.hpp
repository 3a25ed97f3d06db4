// Pieces of the C and the assembly that gfjit writes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace gfjit::field {

// Any text as one line of a /* comment */. A byte becomes \xNN if it is not printable ASCII, or if
// it would finish a comment's bracket or a trigraph.
std::string comment_text(std::string_view text);

// As 0x1b, with at least so many digits.
std::string hex_literal(std::uint64_t value, int digits = 1);

// Each of `words` with so many digits, separated by commas, and with `line_break` after each line.
std::string hex_rows(std::span<const std::uint64_t> words, int digits, std::size_t in_line,
                     std::string_view line_break);

}  // namespace gfjit::field
