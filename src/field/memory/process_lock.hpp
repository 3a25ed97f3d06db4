// A lock among a process's threads, for short work that is seldom done.
#pragma once

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <thread>

namespace gfjit::field {

// The holder is a process id, or 0, because a forked child could inherit a mutex locked for good.
class ProcessLock {
 public:
  explicit ProcessLock(std::atomic<pid_t>& holder) : holder_(holder) {
    const pid_t self = getpid();
    pid_t last = 0;
    while ((last = holder_.exchange(self)) == self)
      std::this_thread::sleep_for(std::chrono::microseconds(50));
    was_abandoned_ = last != 0;
  }
  ProcessLock(const ProcessLock&) = delete;
  ProcessLock& operator=(const ProcessLock&) = delete;
  ~ProcessLock() { holder_ = 0; }

  // Whether this process was forked while a thread held the lock, and so never saw that work end.
  [[nodiscard]] bool was_abandoned() const { return was_abandoned_; }

 private:
  std::atomic<pid_t>& holder_;
  bool was_abandoned_ = false;
};

}  // namespace gfjit::field
