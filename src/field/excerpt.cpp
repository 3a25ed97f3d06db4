#include "field/excerpt.hpp"

#include <gfjit/detail/hex.hpp>

namespace gfjit::field {

std::string quote_excerpt(std::string_view text, std::size_t max_length) {
  std::string quoted = "'";
  for (const char character : text) {
    if (quoted.size() > max_length) return quoted + "...'";
    const auto code = static_cast<unsigned char>(character);
    if (code >= ' ' && code <= '~') {
      quoted += character;
    } else {
      detail::hex::append(quoted += "\\x", &code, 1);
    }
  }
  return quoted + "'";
}

}  // namespace gfjit::field
