// A size in a flag.
#pragma once

#include <gfjit/detail/size.hpp>

#include "field/excerpt.hpp"

namespace gfjit::cli {

// Throws std::invalid_argument, quoting the text.
inline std::uint64_t parse_size(std::string_view text) {
  try {
    return detail::parse_size(text);
  } catch (const std::invalid_argument& fault) {
    throw std::invalid_argument(field::quote_excerpt(text) + " " + fault.what());
  }
}

}  // namespace gfjit::cli
