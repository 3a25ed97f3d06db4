// Both commands in the surroundings that a caller may give them: logs, non-blocking pipes and
// limits.
#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <future>
#include <thread>

#include "cli/command.hpp"
#include "support/catch.hpp"
#include "support/folder.hpp"
#include "support/thinning.hpp"

namespace gfjit::testing {
namespace {

using namespace std::chrono_literals;

struct Job {
  const char* program;
  Arguments arguments;
  std::string input;
};

std::vector<Job> jobs_on_standard_input() {
  return {
      {GFJIT_COMMAND, {"eval", "aes", "--effort", "estimate"}, "inv 53\ninv 2\n"},
#ifdef GFJIT_ECC_HASH
      {GFJIT_ECC_HASH, {"--curve", "61,a=1,b=1", "--budget", "4K"}, "one\ntwo\n"},
#endif
  };
}

std::string usual_output(const Job& job) {
  const Outcome outcome = run_on_text(job.program, job.arguments, job.input);
  REQUIRE(outcome.status == 0);
  return outcome.output;
}

struct Pipe {
  Pipe() {
    int ends[2]{};
    REQUIRE(pipe2(ends, O_CLOEXEC) == 0);
    out.reset(fdopen(ends[0], "r"));
    in.reset(fdopen(ends[1], "w"));
  }

  File out{nullptr, [](std::FILE* file) { return std::fclose(file); }};
  File in{nullptr, out.get_deleter()};
};

// The pause lets the command go on to the call that finds the pipe not ready.
template <class Condition>
void wait_until(const std::future<Outcome>& command, Condition holds) {
  while (!holds() && command.wait_for(1ms) != std::future_status::ready) {
  }
  command.wait_for(300ms);
}

TEST_CASE("a command waits for input on a non-blocking pipe") {
  for (const Job& job : jobs_on_standard_input()) {
    const test::Folder folder;
    const File output = open_file(folder.path("output").c_str(), "w");
    Pipe pipe;
    const int in = fileno(pipe.in.get());
    REQUIRE(fcntl(fileno(pipe.out.get()), F_SETFL, O_NONBLOCK) == 0);
    REQUIRE(write(in, job.input.data(), 3) == 3);
    auto command = std::async(std::launch::async, [&] {
      return run_program(job.program, job.arguments, pipe.out, output);
    });
    wait_until(command, [&] {
      int unread = 0;
      return ioctl(in, FIONREAD, &unread) != 0 || unread == 0;
    });
    std::fputs(&job.input[3], pipe.in.get());
    pipe.in.reset();
    CHECK(command.get().errors.empty());
    CHECK(test::contents_of(folder.path("output")) == usual_output(job));
  }
}

TEST_CASE("a command waits for room in a non-blocking pipe") {
  for (const Job& job : jobs_on_standard_input()) {
    const File input = temporary_file(job.input);
    Pipe pipe;
    const int in = fileno(pipe.in.get());
    REQUIRE(fcntl(in, F_SETFL, O_NONBLOCK) == 0);
    std::string expected;
    while (write(in, "x", 1) == 1) expected += 'x';
    auto command = std::async(std::launch::async, [&] {
      const File only_writer = std::move(pipe.in);
      return run_program(job.program, job.arguments, input, only_writer);
    });
    wait_until(command, [&] { return lseek(fileno(input.get()), 0, SEEK_CUR) > 0; });
    std::string output;
    for (int c = 0; (c = std::fgetc(pipe.out.get())) != EOF;) output += static_cast<char>(c);
    CHECK(command.get().errors.empty());
    CHECK(output == expected + usual_output(job));
  }
}

TEST_CASE("messages and the log wait for room in a non-blocking pipe") {
  const std::vector<std::pair<std::string, std::string>> scripts{
      {"GFJIT_LOG=info " GFJIT_COMMAND " plan aes --effort estimate", "the plan is"},
      {GFJIT_COMMAND " plan 8,4", "reducible"},
#ifdef GFJIT_ECC_HASH
      {GFJIT_ECC_HASH " --bogus", "'--bogus' is unknown"},
#endif
  };
  for (const auto& script : scripts) {
    Pipe pipe;
    const int in = fileno(pipe.in.get());
    REQUIRE(fcntl(in, F_SETFL, O_NONBLOCK) == 0);
    while (write(in, "x", 1) == 1) {
    }
    auto command = std::async(std::launch::async, [&] {
      const File only_writer = std::move(pipe.in);
      return run_program("/bin/sh", {"-c", script.first + " 2>&1 >/dev/null"}, temporary_file(),
                         only_writer);
    });
    command.wait_for(300ms);
    std::string output;
    for (int c = 0; (c = std::fgetc(pipe.out.get())) != EOF;) output += static_cast<char>(c);
    CHECK(output.substr(output.find_first_not_of('x')).find(script.second) != std::string::npos);
  }
}

TEST_CASE("a command works under a small limit on the stack") {
  if (test::is_sanitized) SKIP_TEST("the sanitizers' frames are larger");
  std::vector<Job> jobs = jobs_on_standard_input();
#ifdef GFJIT_ECC_HASH
  jobs.push_back({GFJIT_ECC_HASH, {}, "a\n"});
  jobs.push_back({GFJIT_COMMAND, {"curve", "K-283", "--constant-time"}, "mul 7\n"});
#endif
  for (const Job& job : jobs) {
    Arguments arguments{"-c", R"(ulimit -s 48 && exec "$0" "$@")", job.program};
    arguments.insert(arguments.end(), job.arguments.begin(), job.arguments.end());
    CHECK(usual_output({"/bin/sh", arguments, job.input}) == usual_output(job));
  }
}

TEST_CASE("a file that is sent to standard error keeps the log's other lines") {
  const test::Folder folder;
  const std::string log = folder.path("log");
  const std::string profile = "profile aes --effort estimate --output ";
  const std::string plot = "search --degree 8 --mul 4 --square 1 --table-size 1 --svg ";
  for (const std::string& flags : {profile, plot}) {
    const std::string alone =
        usual_output({"/bin/sh", {"-c", "\"$0\" " + flags + "-", GFJIT_COMMAND}, ""});
    for (const std::string& path : {std::string("/dev/stderr"), log}) {
      const std::string script = ("{ echo before >&2; \"$0\" " + flags)
                                     .append(path)
                                     .append("; echo after >&2; } 2>" + log);
      usual_output({"/bin/sh", {"-c", script, GFJIT_COMMAND}, ""});
      CHECK(test::contents_of(log) == "before\n" + alone + "after\n");
    }
  }
}

}  // namespace
}  // namespace gfjit::testing
