// A host can start to refuse executable memory at any time: part-way through an init, or between a
// field's init and that of something built on it. The work is then done again for the portable
// path.
#pragma once

#include <string>

#include "jit/host/code_memory.hpp"
#include "runtime/init/compiled_field.hpp"
#include "runtime/oef/compiled_oef.hpp"
#include "runtime/request/log.hpp"

namespace gfjit::runtime {

// The result of `usual`, or else of `portable`, which is told the reason.
template <class Usual, class Portable>
auto with_portable_fallback(Usual usual, Portable portable) {
  try {
    return usual();
  } catch (const jit::CodeRefused& refusal) {
    const std::string reason = refusal.what();
    Log().info(reason + "; starting again on the portable path");
    return portable(reason);
  }
}

Options capped_at_portable(Options settings);

// For a field with those settings: its notes give the reason, in place of a cap that nobody set.
void note_refusal(CompiledField& compiled, const std::string& reason);
void note_refusal(CompiledOef& compiled, const std::string& reason);

}  // namespace gfjit::runtime
