// Text as a gfjit_stream.
#pragma once

#include <gfjit/curve.h>

#include <algorithm>
#include <cstdint>
#include <string_view>

namespace gfjit::test {

struct TextStream {
  std::string_view rest;
  std::size_t most_at_once = SIZE_MAX;
  bool fails_at_end = false;

  gfjit_stream stream() { return {read, this}; }

 private:
  static std::size_t read(void* context, void* bytes, std::size_t size) {
    TextStream& text = *static_cast<TextStream*>(context);
    if (text.rest.empty() && text.fails_at_end) return SIZE_MAX;
    const std::size_t count =
        text.rest.copy(static_cast<char*>(bytes), std::min(size, text.most_at_once));
    text.rest.remove_prefix(count);
    return count;
  }
};

}  // namespace gfjit::test
