#include "bench/multiset_file.hpp"

#include <unistd.h>
#ifdef GFJIT_HAVE_SODIUM
#include <sodium.h>
#endif

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <random>
#include <stdexcept>

#include "bench/harness.hpp"
#include "bench/report.hpp"
#include "cli/output.hpp"

namespace gfjit::bench {
namespace {

std::string shell_word(const std::string& text) {
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? "'\\''" : std::string(1, letter);
  return word + "'";
}

#ifdef GFJIT_HAVE_SODIUM
// libsodium shows only encoded points, so each sum decodes two and encodes one.
void hash_over_ristretto(const std::string& path) {
  if (sodium_init() < 0) throw std::runtime_error("libsodium does not start");
  std::array<unsigned char, crypto_core_ristretto255_BYTES> sum{};
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    std::array<unsigned char, crypto_core_ristretto255_HASHBYTES> hash{};
    std::array<unsigned char, crypto_core_ristretto255_BYTES> point{};
    crypto_generichash(hash.data(), hash.size(), reinterpret_cast<unsigned char*>(line.data()),
                       line.size(), nullptr, 0);
    crypto_core_ristretto255_from_hash(point.data(), hash.data());
    if (crypto_core_ristretto255_add(sum.data(), sum.data(), point.data()) != 0)
      throw std::runtime_error("libsodium refuses its own point");
  }
}
#endif

}  // namespace

FileContest::FileContest(std::size_t lines, std::size_t line_bytes, int repeats)
    : lines_(lines),
      repeats_(repeats),
      path_(std::filesystem::temp_directory_path() / "gfjit-lines-XXXXXX") {
  sched_getaffinity(0, sizeof cores_, &cores_);
  if (close(mkstemp(path_.data())) != 0) throw std::runtime_error("cannot make " + path_);
  std::ofstream file(path_);
  std::mt19937_64 random(1);
  for (std::string line(line_bytes, ' '); lines-- > 0; file << line << '\n') {
    for (char& letter : line) letter = static_cast<char>('a' + random() % 26);
  }
  if (file.flush()) return;
  std::remove(path_.c_str());
  throw std::runtime_error("cannot write " + path_);
}

FileContest::~FileContest() { std::remove(path_.c_str()); }

std::string FileContest::output_of(const std::string& command, bool stays_on_core) const {
  cpu_set_t own;
  sched_getaffinity(0, sizeof own, &own);
  if (!stays_on_core) sched_setaffinity(0, sizeof cores_, &cores_);
  std::FILE* pipe =
      popen(command.c_str(), "r");  // NOLINT(bugprone-command-processor): it times a pipeline
  sched_setaffinity(0, sizeof own, &own);
  if (pipe == nullptr) throw std::runtime_error("cannot run " + command);
  std::string output;
  for (int letter = 0; (letter = std::fgetc(pipe)) != EOF;) output += static_cast<char>(letter);
  if (pclose(pipe) != 0) throw std::runtime_error(command + " failed");
  return output;
}

std::string FileContest::figures(const std::string& name, double seconds, double first) const {
  return row(name, {fixed(seconds, 3), fixed(seconds * 1e9 / static_cast<double>(lines_), 1),
                    first > 0 ? fixed(first / seconds, 2) : ""});
}

void FileContest::run_demo(const std::string& curve, const std::string& hash,
                           const std::function<void()>& in_memory) const {
  std::array best{HUGE_VAL, HUGE_VAL, HUGE_VAL};  // by threads
  std::array<std::string, 3> digests;
  for (int repeat = 0; repeat < repeats_; ++repeat) {
    best[0] = std::min(best[0], seconds_taken(in_memory));
    for (const std::size_t threads : {1U, 2U}) {
      const std::string command = "exec " + shell_word(GFJIT_ECC_HASH) + " --curve " +
                                  shell_word(curve) + " --hash " + hash + " --threads " +
                                  std::to_string(threads) + " " + shell_word(path_);
      best[threads] =
          std::min(best[threads],
                   seconds_taken([&] { digests[threads] = output_of(command, threads == 1); }));
    }
  }
  if (digests[1] != digests[2])
    throw std::runtime_error("two threads give another digest than one");
  cli::write_output(row(std::to_string(lines_) + " lines", {"seconds", "ns each", "rate"}) +
                    figures("  gfjit, in memory", best[0], best[0]) +
                    figures("  ecc_hash, one thread", best[1], best[0]) +
                    figures("  ecc_hash, two threads", best[2], best[0]));
}

void FileContest::run_others() const {
  double sorting = HUGE_VAL;
  for (int repeat = 0; repeat < repeats_; ++repeat) {
    sorting =
        std::min(sorting, seconds_taken([&] {
                   (void)output_of("LC_ALL=C sort " + shell_word(path_) + " | sha256sum", false);
                 }));
  }
  cli::write_output("Other digests\n" +
                    row(std::to_string(lines_) + " lines", {"seconds", "ns each"}) +
                    figures("  sort | sha256sum", sorting, 0));
#ifdef GFJIT_HAVE_SODIUM
  cli::write_output(
      figures("  Ristretto, one thread", seconds_taken([&] { hash_over_ristretto(path_); }), 0));
#else
  cli::write_output(row("  Ristretto", {}, "built without libsodium"));
#endif
}

}  // namespace gfjit::bench
