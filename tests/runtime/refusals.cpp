#include "runtime/refusals.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <random>

#include "runtime/ledger.hpp"
#include "support/catch.hpp"
#include "support/thinning.hpp"

namespace gfjit::test {
namespace {

// Before version 12, GCC does not destroy an aggregate's members when making a later one throws.
#if defined(__clang__) || __GNUC__ >= 12
constexpr bool unwinds_aggregates = true;
#else
constexpr bool unwinds_aggregates = false;
#endif

// A child's exit status.
enum Verdict { worked, said_no_memory, gave_wrong_status, gave_wrong_result, leaked };

struct Sweep {
  bool is_of_heap = false;
  std::uint64_t stride = 1;  // on average
  int spare_descriptor = -1;
  std::mt19937_64 rng{1};

  long requests = 0;
  long next_refused = 0;
  long refusals = 0;
  long errors = 0;
  long first_faulty_request = -1;
  int its_wait_status = 0;

  bool is_child = false;
  bool refuses_the_rest = false;
  Resource refused = Resource::heap;
};

Sweep sweep;  // NOLINT(bugprone-throwing-static-initialization): seeding does not throw

// True in the child.
bool fork_and_judge(long request) {
  // The two would share their place in a file that the call has open.
  const off_t place = lseek(sweep.spare_descriptor, 0, SEEK_CUR);
  const pid_t child = fork();
  if (child == 0) return true;
  int status = -1;
  if (child > 0) waitpid(child, &status, 0);
  if (place >= 0) lseek(sweep.spare_descriptor, place, SEEK_SET);

  ++sweep.refusals;
  if (WIFEXITED(status) && WEXITSTATUS(status) == said_no_memory) {
    ++sweep.errors;
  } else if (status != 0 && sweep.first_faulty_request < 0) {
    sweep.first_faulty_request = request;
    sweep.its_wait_status = status;
  }
  return false;
}

bool refuse_in_children(ResourceRequest request) {
  if (sweep.is_child) return sweep.refuses_the_rest && request.resource == sweep.refused;
  if ((request.resource == Resource::heap) != sweep.is_of_heap) return false;
  const long number = sweep.requests++;
  if (number < sweep.next_refused) return false;
  sweep.next_refused += 1 + static_cast<long>(sweep.rng() % (2 * sweep.stride - 1));
  sweep.refused = request.resource;
  for (const bool refuses_the_rest : {false, true}) {
    sweep.refuses_the_rest = refuses_the_rest;
    sweep.is_child = fork_and_judge(number);
    if (sweep.is_child) return true;
  }
  return false;
}

Verdict verdict_on(const Outcome& outcome, const Holdings& before) {
  if (!outcome.is_right) return gave_wrong_result;
  if (Holdings::now() != before && (unwinds_aggregates || outcome.status == GFJIT_OK))
    return leaked;
  if (outcome.status == GFJIT_OK) return worked;
  const bool names_cause = std::strstr(gfjit_error_message(), "memory") != nullptr;
  return outcome.status == GFJIT_ERROR_MEMORY && names_cause ? said_no_memory : gave_wrong_status;
}

void run_sweep(bool is_of_heap, long stride, const RefusedCall& call) {
  sweep = {is_of_heap, static_cast<std::uint64_t>(stride), dup(STDOUT_FILENO)};
  close(sweep.spare_descriptor);
  gfjit_init(nullptr, nullptr, 0);  // so that no earlier message speaks of memory
  const Holdings before = Holdings::now();
  ledger.gate = refuse_in_children;
  const Outcome outcome = call();
  ledger.gate = nullptr;
  const Verdict verdict = verdict_on(outcome, before);
  if (sweep.is_child) _exit(verdict);

  const int its_verdict = WEXITSTATUS(sweep.its_wait_status);
  const int its_signal = WTERMSIG(sweep.its_wait_status);
  CAPTURE(sweep.requests, its_verdict, its_signal);
  CHECK(verdict == worked);
  CHECK(sweep.first_faulty_request == -1);
  CHECK(sweep.refusals > 0);
}

// The process keeps what it loads once.
void warm_up(const RefusedCall& call) { REQUIRE(call().status == GFJIT_OK); }

}  // namespace

void check_refusals(long samples, const RefusedCall& call) {
  const long start = ledger.heap_requests;
  warm_up(call);
  const bool refuses_all = std::getenv("GFJIT_TEST_EVERY_ALLOCATION") != nullptr;
  if (is_under_qemu) samples = std::clamp(samples / 10, 10L, 50L);  // its forks are slow
  run_sweep(true, refuses_all ? 1 : std::max((ledger.heap_requests - start) / samples, 1L), call);
  CHECK(sweep.errors > 0);
}

void check_refused_mappings(const RefusedCall& call) {
  warm_up(call);
  run_sweep(false, 1, call);
}

}  // namespace gfjit::test
