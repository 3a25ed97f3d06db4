// One process of the command answers all streams, so that its start counts for nothing. It runs on
// the benchmark's core. Its own time includes its system calls, and the time on the wall also
// includes the benchmark's ends of the pipes.
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <stdexcept>

#include "bench/curves.hpp"
#include "bench/report.hpp"
#include "cli/hex.hpp"
#include "cli/output.hpp"
#include "profile/statistics.hpp"

namespace gfjit::bench {
namespace {

class CurveCommand {
 public:
  explicit CurveCommand(std::vector<std::string> words) {
    std::vector<char*> arguments;
    arguments.reserve(words.size() + 1);
    for (std::string& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    std::array<int, 2> input{};
    std::array<int, 2> output{};
    expect(pipe2(input.data(), O_CLOEXEC) == 0 && pipe2(output.data(), O_CLOEXEC) == 0);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output[1], STDOUT_FILENO);
    expect(posix_spawn(&child_, arguments[0], &actions, nullptr, arguments.data(), environ) == 0);
    posix_spawn_file_actions_destroy(&actions);
    close(input[0]);
    close(output[1]);
    ends_ = {input[1], output[0]};
    fcntl(ends_[0], F_SETFL, O_NONBLOCK);
  }
  CurveCommand(const CurveCommand&) = delete;
  CurveCommand& operator=(const CurveCommand&) = delete;
  ~CurveCommand() {
    for (const int end : ends_) close(end);
    waitpid(child_, nullptr, 0);
  }

  // Returns once every line has its answer.
  void answer(std::string_view text, std::size_t lines) {
    while (lines > 0) {
      std::array<pollfd, 2> ready{
          {{text.empty() ? -1 : ends_[0], POLLOUT, 0}, {ends_[1], POLLIN, 0}}};
      expect(poll(ready.data(), ready.size(), -1) > 0);
      if (ready[0].revents != 0)
        text.remove_prefix(static_cast<std::size_t>(
            std::max<ssize_t>(write(ends_[0], text.data(), text.size()), 0)));
      if (ready[1].revents == 0) continue;
      const ssize_t size = read(ends_[1], block_.data(), block_.size());
      expect(size > 0);
      const std::string_view answers(block_.data(), static_cast<std::size_t>(size));
      // No right answer has these letters.
      expect(answers.find('r') == std::string_view::npos &&
             answers.find('n') == std::string_view::npos);
      for (std::size_t at = 0; (at = answers.find('\n', at)) != std::string_view::npos; ++at)
        --lines;
    }
  }

  [[nodiscard]] double processor_seconds() const {
    clockid_t clock = 0;
    timespec time{};
    expect(clock_getcpuclockid(child_, &clock) == 0 && clock_gettime(clock, &time) == 0);
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
  }

 private:
  static void expect(bool holds) {
    if (!holds) throw std::runtime_error("the command failed");
  }

  pid_t child_ = 0;
  std::array<int, 2> ends_{};
  std::array<char, 1 << 16> block_{};
};

// For the operations that the command has without a flag.
std::array<std::string, 6> lines_for(const CurveInputs& in) {
  const auto hex = [](std::span<const std::uint8_t> bytes) {
    std::string text = " ";
    cli::append_hex(text, bytes);
    return text;
  };
  const std::span signature(in.signature);
  return {"mul" + hex(in.k) + hex(in.point),
          "mul" + hex(in.k),
          "mul2" + hex(in.k) + hex(in.l) + hex(in.point),
          "verify" + hex(in.point) + " SHA-256" + hex(in.message) +
              hex(signature.first(signature.size() / 2)) +
              hex(signature.last(signature.size() / 2)),
          "ecdh" + hex(in.k) + hex(in.point),
          "sign" + hex(in.k) + " SHA-256" + hex(in.message)};
}

}  // namespace

// The command builds the benchmark's own plan, so that the two differ only in the stream.
void race_stream(const Curve& curve, const gfjit_options& options,
                 const std::vector<CurveInputs>& inputs, const std::vector<Workload>& in_memory,
                 std::size_t lines) {
  std::array<std::string, 6> streams;
  for (std::size_t line = 0; line < lines; ++line) {
    for (auto stream = streams.begin();
         const std::string& text : lines_for(inputs[line % inputs.size()]))
      *stream++ += text + "\n";
  }
  std::array<int, 2> ends{};
  const std::string saved = curve.save_profile();
  if (pipe(ends.data()) != 0 || write(ends[1], saved.data(), saved.size()) != std::ssize(saved))
    throw std::runtime_error("cannot pass the profile on");
  close(ends[1]);
  CurveCommand command({GFJIT_COMMAND, "curve", curve.name(), "--budget",
                        std::to_string(options.budget_bytes), "--effort",
                        options.effort == GFJIT_EFFORT_ESTIMATE ? "estimate" : "measure",
                        "--profile", "/dev/fd/" + std::to_string(ends[0])});
  close(ends[0]);

  std::string text = "The rate kept on a stream of " + std::to_string(lines) + " lines\n" +
                     row("", {"own time", "wall time"});
  for (std::size_t i = 0; i < streams.size(); ++i) {
    // The two of a round meet the same noise.
    std::vector<double> own;
    std::vector<double> wall;
    for (int round = 0; round < 51; ++round) {
      const double memory = seconds_taken([&] { in_memory[i](lines); });
      const double before = command.processor_seconds();
      wall.push_back(memory / seconds_taken([&] { command.answer(streams[i], lines); }));
      own.push_back(memory / (command.processor_seconds() - before));
    }
    text += row(curve_operation_names[i],
                {fixed(profile::median(own), 2), fixed(profile::median(wall), 2)});
  }
  cli::write_output(text + "\n");
}

}  // namespace gfjit::bench
