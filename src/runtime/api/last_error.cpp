// The texts lie in the library's own image, so unloading it releases them. The usual ways fail
// here: glibc ends the process if it cannot allocate a thread_local of a library that dlopen
// loaded, and seldom reclaims static thread-local storage; and a pthread key's destructor races
// with dlclose.
#include "runtime/api/last_error.hpp"

#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <new>

namespace gfjit::runtime {
namespace {

using ErrorText = std::array<char, 512>;

// A thread is known by its CPU clock, whose name is never 0. Unlike a pthread_t it is not reused at
// once, and the kernel can be asked whether its thread still lives. A fork changes the clock, so
// the thread that forked is known in the child by its pthread_t.
struct Thread {
  Thread() { pthread_getcpuclockid(handle, &clock); }

  pthread_t handle = pthread_self();
  pid_t process = getpid();
  clockid_t clock = 0;
};

bool has_ended(clockid_t thread) {
  timespec unused{};
  return clock_gettime(thread, &unused) != 0 && errno == EINVAL;
}

struct Owner {
  [[nodiscard]] bool is(const Thread& thread) const {
    return clock == thread.clock || (handle == thread.handle && process != thread.process &&
                                     syscall(SYS_gettid) == thread.process);
  }

  // A text from before a fork may still be the forking thread's, unless `thread` has its pthread_t.
  bool hand_over(const Thread& thread, bool has_thread_clocks) {
    clockid_t last = clock;
    const bool is_free = last == 0 || (has_thread_clocks && has_ended(last) &&
                                       (process == thread.process || handle == thread.handle));
    if (!is_free || !clock.compare_exchange_strong(last, thread.clock)) return false;
    handle = thread.handle;
    process = thread.process;
    return true;
  }

  std::atomic<clockid_t> clock = 0;
  std::atomic<pthread_t> handle{};
  std::atomic<pid_t> process = 0;
};

// Places are taken in order. One changes hands once its thread has ended, but never falls vacant.
struct ErrorShelf {
  static constexpr std::size_t places = 1024;

  std::array<Owner, places> owners{};
  std::atomic<ErrorShelf*> next = nullptr;  // from the heap, and never freed
  std::array<ErrorText, places> texts{};
};

constinit ErrorShelf first_shelf;
constinit std::atomic<bool> has_lost_a_cause = false;

ErrorText* text_of(const Thread& self) {
  for (ErrorShelf* shelf = &first_shelf; shelf != nullptr; shelf = shelf->next) {
    for (std::size_t place = 0; place < ErrorShelf::places; ++place) {
      if (shelf->owners[place].clock == 0) return nullptr;
      if (shelf->owners[place].is(self)) return &shelf->texts[place];
    }
  }
  return nullptr;
}

ErrorShelf* shelf_after(ErrorShelf& shelf) {
  if (shelf.next == nullptr) {
    ErrorShelf* none = nullptr;
    // Even the nothrow form of new throws on the way, which a full heap may not allow.
    void* const room = std::malloc(sizeof(ErrorShelf));
    if (room != nullptr && !shelf.next.compare_exchange_strong(none, new (room) ErrorShelf))
      std::free(room);
  }
  return shelf.next;
}

ErrorText* claim_text(const Thread& self) {
  const bool has_thread_clocks = !has_ended(self.clock);  // a sandbox may lack them
  for (ErrorShelf* shelf = &first_shelf; shelf != nullptr; shelf = shelf_after(*shelf)) {
    for (std::size_t place = 0; place < ErrorShelf::places; ++place) {
      if (shelf->owners[place].hand_over(self, has_thread_clocks)) return &shelf->texts[place];
    }
  }
  return nullptr;
}

// ThreadSanitizer cannot see that the place's last reader has ended, nor must it meet a memcpy.
__attribute__((noinline, no_sanitize("thread"))) void overwrite(volatile char* place,
                                                                const char* text) {
  for (; *text != '\0'; ++text, ++place) *place = *text;
  *place = '\0';
}

}  // namespace

const char* last_error() noexcept {
  if (const ErrorText* text = text_of(Thread())) return text->data();
  return has_lost_a_cause ? "out of memory, so the cause was not recorded" : "";
}

void set_last_error(const char* prefix, const char* cause) noexcept {
  ErrorText text;
  std::snprintf(text.data(), text.size(), "%s%s", prefix, cause);
  const Thread self;
  ErrorText* place = text_of(self);
  if (place == nullptr) place = claim_text(self);
  if (place == nullptr) {
    has_lost_a_cause = true;
  } else {
    overwrite(place->data(), text.data());
  }
}

}  // namespace gfjit::runtime
