#include "cli/command.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <stdexcept>

namespace gfjit::testing {
namespace {

void require(bool succeeded, const char* what) {
  if (!succeeded) throw std::runtime_error(std::string("cannot ") + what);
}

File own(std::FILE* file) {
  require(file != nullptr, "open a file");
  return {file, [](std::FILE* open) { return std::fclose(open); }};
}

std::string content_of(const File& file) {
  require(std::fseek(file.get(), 0, SEEK_SET) == 0, "rewind");
  std::string text;
  for (int c = 0; (c = std::fgetc(file.get())) != EOF;) text += static_cast<char>(c);
  return text;
}

pid_t spawn(const char* path, Arguments arguments, int input, int output, int errors) {
  arguments.insert(arguments.begin(), path);
  std::vector<char*> argv;
  for (std::string& argument : arguments) argv.push_back(argument.data());
  argv.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
  pid_t child = 0;
  const int error = posix_spawn(&child, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  require(error == 0, "start the command");
  return child;
}

}  // namespace

File open_file(const char* path, const char* mode) { return own(std::fopen(path, mode)); }

File temporary_file(const std::string& content) {
  File file = own(std::tmpfile());
  require(std::fwrite(content.data(), 1, content.size(), file.get()) == content.size(), "write");
  require(std::fseek(file.get(), 0, SEEK_SET) == 0, "rewind");
  return file;
}

Outcome run_gfjit_on(const Arguments& arguments, const File& input, const File& output) {
  return run_program(GFJIT_COMMAND, arguments, input, output);
}

Outcome run_program(const char* path, const Arguments& arguments, const File& input,
                    const File& output) {
  const File errors = temporary_file();
  const pid_t child =
      spawn(path, arguments, fileno(input.get()), fileno(output.get()), fileno(errors.get()));
  int status = 0;
  rusage usage{};
  require(wait4(child, &status, 0, &usage) == child, "wait for the command");
  Outcome outcome{WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), "",
                  content_of(errors), usage.ru_maxrss};
  // A sanitizer exits with 1 too, which would pass for a refusal.
  for (const char* report : {"Sanitizer", "runtime error:"}) {
    if (outcome.errors.find(report) != std::string::npos) throw std::runtime_error(outcome.errors);
  }
  return outcome;
}

Outcome run_gfjit(const Arguments& arguments, const std::string& input) {
  return run_on_text(GFJIT_COMMAND, arguments, input);
}

Outcome run_on_text(const char* path, const Arguments& arguments, const std::string& input) {
  const File output = temporary_file();
  Outcome outcome = run_program(path, arguments, temporary_file(input), output);
  outcome.output = content_of(output);
  return outcome;
}

Coprocess::Coprocess(const Arguments& arguments, const char* path) {
  int input[2]{};
  int output[2]{};
  require(pipe2(input, O_CLOEXEC) == 0 && pipe2(output, O_CLOEXEC) == 0, "make pipes");
  child_ = spawn(path, arguments, input[0], output[1], STDERR_FILENO);
  close(input[0]);
  close(output[1]);
  to_child_ = input[1];
  from_child_ = output[0];
}

Coprocess::~Coprocess() {
  close(to_child_);
  waitpid(child_, nullptr, 0);
  close(from_child_);
}

std::string Coprocess::ask(const std::string& text) {
  constexpr int patience_ms = 60'000;
  require(write(to_child_, text.data(), text.size()) == std::ssize(text), "send a line");
  while (unread_.find('\n') == std::string::npos) {
    pollfd answer{from_child_, POLLIN, 0};
    char block[4096];
    require(poll(&answer, 1, patience_ms) == 1, "get an answer");
    const ssize_t count = read(from_child_, block, sizeof block);
    require(count > 0, "get an answer");
    unread_.append(block, static_cast<std::size_t>(count));
  }
  std::string line = unread_.substr(0, unread_.find('\n') + 1);
  unread_.erase(0, line.size());
  return line;
}

}  // namespace gfjit::testing
