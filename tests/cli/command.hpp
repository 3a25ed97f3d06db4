// Runs the built gfjit command as a child process.
#pragma once

#include <sys/types.h>

#include <cstdio>
#include <memory>
#include <string>
#include <vector>

namespace gfjit::testing {

using Arguments = std::vector<std::string>;
using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

File open_file(const char* path, const char* mode);
// Nameless, and positioned at its start.
File temporary_file(const std::string& content = "");

struct Outcome {
  int status = 0;  // minus the signal's number, if one ended the command
  std::string output;
  std::string errors;
  long peak_kib = 0;
};

Outcome run_gfjit(const Arguments& arguments, const std::string& input = "");
Outcome run_on_text(const char* path, const Arguments& arguments, const std::string& input);
// These leave Outcome::output empty.
Outcome run_gfjit_on(const Arguments& arguments, const File& input, const File& output);
Outcome run_program(const char* path, const Arguments& arguments,
                    const File& input = temporary_file(), const File& output = temporary_file());

// The command at the far end of two pipes.
class Coprocess {
 public:
  explicit Coprocess(const Arguments& arguments, const char* path = GFJIT_COMMAND);
  Coprocess(const Coprocess&) = delete;
  Coprocess& operator=(const Coprocess&) = delete;
  ~Coprocess();

  // Sends `text` and returns the next line. Throws rather than hang if none comes.
  std::string ask(const std::string& text);

 private:
  std::string unread_;
  pid_t child_ = 0;
  int to_child_ = -1;
  int from_child_ = -1;
};

}  // namespace gfjit::testing
