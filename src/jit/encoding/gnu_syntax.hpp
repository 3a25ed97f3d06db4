// One instruction of a listing, as the assemblers of GNU and LLVM spell it.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "jit/host/target.hpp"

namespace gfjit::jit {

// What the listing's own names become.
struct LinkedNames {
  std::string tables;
  std::string constants;
  std::string routines;  // a prefix
  std::string labels;    // a prefix, for those within a routine
};

// `bytes` is its machine code. The result has no indent, and may have several lines.
std::string in_gnu_syntax(std::string_view listed, std::span<const std::uint8_t> bytes, Isa isa,
                          const LinkedNames& names);

}  // namespace gfjit::jit
