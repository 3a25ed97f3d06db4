#include "runtime/request/portable_fallback.hpp"

#include <iterator>
#include <vector>

namespace gfjit::runtime {

Options capped_at_portable(Options settings) {
  settings.allowed = {};
  return settings;
}

// The decision's notes start with the request's.
void note_refusal(CompiledField& compiled, const std::string& reason) {
  std::vector<std::string>& notes = compiled.decision.notes;
  notes.erase(notes.begin(), notes.begin() + std::ssize(compiled.request.notes));
  notes.insert(notes.begin(), reason);
  compiled.request.notes = {reason};
}

void note_refusal(CompiledOef& compiled, const std::string& reason) {
  compiled.request.host.reasons = {reason};
}

}  // namespace gfjit::runtime
