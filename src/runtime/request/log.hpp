// Tells why choices were made, on stderr, when GFJIT_LOG asks for it.
#pragma once

#include <string>

namespace gfjit::runtime {

// It leaves the host program's spdlog alone.
class Log {
 public:
  Log();

  void debug(const std::string& message) const;  // measurements, and candidates left out
  void info(const std::string& message) const;   // choices and fallbacks

 private:
  bool has_debug_ = false;
  bool has_info_ = false;
};

}  // namespace gfjit::runtime
