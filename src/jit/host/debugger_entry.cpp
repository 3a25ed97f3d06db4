#include "jit/host/debugger_entry.hpp"

#include <atomic>
#include <utility>

#include "field/memory/process_lock.hpp"

namespace gfjit::jit {

enum class DebuggerAction : std::uint32_t { none, add, remove };

struct DebuggerList {
  std::uint32_t version = 1;
  DebuggerAction action = DebuggerAction::none;
  DebuggerLink* changed = nullptr;
  DebuggerLink* first = nullptr;
};

// A debugger finds these two by name, in each library apart. Neither is exported.
[[gnu::used]] DebuggerList debugger_list asm("__jit_debug_descriptor");
void tell_debugger() asm("__jit_debug_register_code");
[[gnu::used, gnu::noinline]] void tell_debugger() { asm volatile("" ::: "memory"); }

namespace {

std::atomic<pid_t> debugger_list_holder{0};

// One store changes the forward links, so they are whole even in a child that was forked in the
// middle of a change. The backward ones are then made again.
template <class Change>
void change_debugger_list(DebuggerAction action, DebuggerLink& link, Change change) {
  const field::ProcessLock lock(debugger_list_holder);
  if (lock.was_abandoned()) {
    DebuggerLink* previous = nullptr;
    for (DebuggerLink* each = debugger_list.first; each != nullptr; each = each->next)
      each->previous = std::exchange(previous, each);
  }
  change();
  debugger_list.action = action;
  debugger_list.changed = &link;
  tell_debugger();
}

}  // namespace

DebuggerEntry::DebuggerEntry(std::string object)
    : object_(std::move(object)), link_{.object = object_.data(), .object_bytes = object_.size()} {
  change_debugger_list(DebuggerAction::add, link_, [&] {
    link_.next = debugger_list.first;
    __atomic_store_n(&debugger_list.first, &link_, __ATOMIC_RELEASE);
    if (link_.next != nullptr) link_.next->previous = &link_;
  });
}

DebuggerEntry::~DebuggerEntry() {
  change_debugger_list(DebuggerAction::remove, link_, [&] {
    (link_.previous == nullptr ? debugger_list.first : link_.previous->next) = link_.next;
    if (link_.next != nullptr) link_.next->previous = link_.previous;
  });
}

}  // namespace gfjit::jit
