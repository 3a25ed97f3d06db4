// An ELF object that names the routines of some code in memory, and says how to unwind them.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "jit/host/code_symbol.hpp"

namespace gfjit::jit {

// For the host's architecture. It holds no copy of the code.
std::string debug_object(const void* piece, std::size_t bytes, std::span<const CodeSymbol> symbols);

}  // namespace gfjit::jit
