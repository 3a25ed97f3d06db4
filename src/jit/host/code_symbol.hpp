// What a profiler or a debugger is told of one routine in a piece of code.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "jit/host/unwinding.hpp"

namespace gfjit::jit {

struct CodeSymbol {
  std::string name;
  std::size_t offset = 0;  // in the piece
  std::size_t bytes = 0;
  std::vector<UnwindRule> unwinding;
};

}  // namespace gfjit::jit
