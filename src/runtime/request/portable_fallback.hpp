// A host can start to refuse executable memory at any time: part-way through an init, or between a
// field's init and that of something built on it. The work is then done again for the portable
// path.
#pragma once

#include <string>

#include "jit/host/code_memory.hpp"
#include "runtime/request/log.hpp"
#include "runtime/request/options.hpp"

namespace gfjit::runtime {

// The result of make(options), or else of make() with the same options for the portable target.
template <class Make>
auto with_portable_fallback(Options options, Make make) {
  try {
    return make(options);
  } catch (const jit::CodeRefused& refusal) {
    options.target = {};
    options.code_refusal = refusal.what();
    Log().info(options.code_refusal + "; starting again on the portable path");
    return make(options);
  }
}

}  // namespace gfjit::runtime
