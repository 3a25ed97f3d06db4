// Times whole programs that digest a file of lines, start-up included.
#pragma once

#include <sched.h>

#include <cstddef>
#include <functional>
#include <string>

namespace gfjit::bench {

class FileContest {
 public:
  // Writes a temporary file of random lines. Programs with several threads get the cores that the
  // process has now, and the others share its own.
  FileContest(std::size_t lines, std::size_t line_bytes, int repeats);
  FileContest(const FileContest&) = delete;
  FileContest& operator=(const FileContest&) = delete;
  ~FileContest();

  // `in_memory` adds as many elements as the file has.
  void run_demo(const std::string& curve, const std::string& hash,
                const std::function<void()>& in_memory) const;
  // Sorting, and a multiset hash over Ristretto.
  void run_others() const;

 private:
  // What the shell command prints. Throws if it fails.
  [[nodiscard]] std::string output_of(const std::string& command, bool stays_on_core) const;
  [[nodiscard]] std::string figures(const std::string& name, double seconds, double first) const;

  std::size_t lines_;
  int repeats_;
  std::string path_;
  cpu_set_t cores_{};
};

}  // namespace gfjit::bench
