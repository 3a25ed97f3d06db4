// Keeps keys out of messages. A key in the wrong place is quoted as a bad name, flag or file.
#pragma once

#include <string>
#include <string_view>

namespace gfjit::cli {

// For any command: the message, less each quotation that could be the start of a whole key.
std::string without_keys(std::string_view message);
// For a command that takes keys: also less whatever could be a scalar or a part of a key.
std::string without_secrets(std::string_view message);

}  // namespace gfjit::cli
