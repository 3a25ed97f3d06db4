// Names emitted code for the Linux profiler, if GFJIT_PERF=map asks for it.
#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "jit/host/code_symbol.hpp"

namespace gfjit::jit {

// It does nothing unless asked, and a name that cannot be written is only lost.
class PerfMap {
 public:
  PerfMap();
  PerfMap(const PerfMap&) = delete;
  PerfMap& operator=(const PerfMap&) = delete;
  // The code is unmapped by now. Its addresses stay taken, since perf knows one name for each.
  ~PerfMap();

  void publish(void* piece, std::size_t bytes, std::span<const CodeSymbol> symbols);

 private:
  bool is_wanted_;
  std::vector<std::pair<void*, std::size_t>> pieces_;
};

}  // namespace gfjit::jit
