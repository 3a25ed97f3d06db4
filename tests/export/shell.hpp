// Commands in a temporary folder.
#pragma once

#include <string>

#include "cli/command.hpp"
#include "support/catch.hpp"
#include "support/folder.hpp"

namespace gfjit::test {

inline constexpr const char* strict_flags =
    " -Wall -Wextra -pedantic -Wconversion -Wshadow -Werror ";

inline testing::Outcome try_shell(const Folder& folder, const std::string& command) {
  return testing::run_on_text("/bin/sh", {"-c", "cd '" + folder.path("") + "' && " + command}, "");
}

// It must succeed, and say nothing on standard error.
inline std::string shell(const Folder& folder, const std::string& command) {
  const testing::Outcome outcome = try_shell(folder, command);
  INFO(command.substr(0, 400) << "\n"
                              << outcome.output.substr(0, 3000) << outcome.errors.substr(0, 3000));
  REQUIRE(outcome.status == 0);
  REQUIRE(outcome.errors.empty());
  return outcome.output;
}

// The first of these commands that is on the path, or an empty string.
inline std::string tool(const std::string& names) {
  const std::string path =
      testing::run_on_text(
          "/bin/sh", {"-c", "for name in " + names + "; do command -v $name && break; done"}, "")
          .output;
  return path.substr(0, path.find('\n'));
}

inline std::string clang() { return tool("clang-16 clang"); }
inline std::string arm_gcc() {
  return tool("qemu-aarch64").empty() ? "" : tool("aarch64-linux-gnu-gcc");
}

}  // namespace gfjit::test
