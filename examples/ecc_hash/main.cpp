// Prints the Elliptic Curve Multiset Hash of the lines of files, or of directory trees.
#include <pthread.h>
#include <sys/resource.h>

#include <chrono>
#include <cstdio>
#include <future>
#include <memory>

#include "lines.hpp"
#include "options.hpp"
#include "trees.hpp"

namespace {

using Clock = std::chrono::steady_clock;

void start_from(gfjit::Multiset& set, std::string_view text) {
  if (text.find("gfjit") != std::string_view::npos) return set.resume(text);
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  text = text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
  if (text.substr(0, 2) == "0x") text.remove_prefix(2);
  gfjit::Multiset::Digest digest(text.size() / 2);
  bool is_hex = text.size() % 2 == 0;
  for (const char* digits = text.data(); std::uint8_t & byte : digest) {
    is_hex = is_hex && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    digits += 2;
  }
  if (!is_hex) throw std::runtime_error("--start is neither whole bytes of hex nor a saved state");
  set.load_digest(digest);
}

std::string hex_of(const gfjit::Multiset::Digest& digest) {
  std::string hex;
  for (const std::uint8_t byte : digest) {
    for (const int shift : {4, 0}) hex += "0123456789abcdef"[byte >> shift & 15];
  }
  return hex;
}

// The first failure ends the process, since another thread may be waiting for input that never
// comes.
[[noreturn]] void give_up(const std::exception& fault, bool clears_line) {
  static std::mutex once;
  once.lock();
  for (const char* piece : {clears_line ? "\r\033[K" : "", "ecc_hash: ", fault.what(), "\n"})
    write_all(STDERR_FILENO, piece);
  std::_Exit(1);
}

void feed_all(Source& source, std::vector<Shard>& shards) {
  const bool is_terminal = isatty(STDERR_FILENO) != 0;
  std::vector<std::future<void>> threads;
  threads.reserve(shards.size());
  const auto work = [&](Shard* shard) {
    try {
      while (source.feed(*shard)) {
      }
    } catch (const std::exception& fault) {
      give_up(fault, is_terminal);
    }
  };
  try {
    for (Shard& shard : shards) threads.push_back(std::async(std::launch::async, work, &shard));
  } catch (const std::system_error& fault) {
    // Fewer threads give the same digest.
    if (threads.empty()) throw std::system_error(fault.code(), "cannot start a thread");
  }
  bool shows_progress = false;
  for (const std::future<void>& thread : threads) {
    while (thread.wait_for(std::chrono::milliseconds(500)) != std::future_status::ready) {
      shows_progress = is_terminal && source.bytes_read > 0;
      if (shows_progress)
        std::fprintf(stderr, "\r%.1f MB read", static_cast<double>(source.bytes_read) / 1e6);
    }
  }
  if (shows_progress) std::fputs("\r\033[K", stderr);
}

std::string digest_of(const Options& options) {
  const Clock::time_point start = Clock::now();
  const gfjit::Curve curve(options.curve, options.curve_options);
  if (options.is_verbose) write_all(STDERR_FILENO, "Curve " + curve.name() + "\n" + curve.dump());
  std::vector<Shard> shards;
  while (shards.size() < options.threads)
    shards.push_back({gfjit::Multiset(curve, options.hash, options.flags)});
  gfjit::Multiset total(curve, options.hash, options.flags | GFJIT_MULTISET_UNBUFFERED);
  if (options.start != nullptr) start_from(total, options.start);

  std::unique_ptr<Source> source = std::make_unique<Lines>(options);
  if (options.is_tree) source = std::make_unique<Trees>(options);
  feed_all(*source, shards);
  double elements = 0;
  for (Shard& shard : shards) {
    total.merge(shard.set);
    elements += static_cast<double>(shard.elements);
  }
  if (options.is_verbose) {
    const double seconds = std::chrono::duration<double>(Clock::now() - start).count();
    std::array<char, 200> line{};
    std::snprintf(
        line.data(), line.size(),
        "Rate: %.0f elements in %.3f s, %.2f million and %.1f MB a second; threads: %zu\n",
        elements, seconds, elements / seconds / 1e6,
        static_cast<double>(source->bytes_read) / seconds / 1e6, shards.size());
    write_all(STDERR_FILENO, line.data());
  }
  return options.saves ? total.save() : hex_of(total.digest());
}

// `ulimit -s` may leave every thread less than init needs. A new one's stack is ours to size.
std::string digest_with_enough_stack(const Options& options) {
  constexpr std::size_t stack_bytes = 512 << 10;
  if (rlimit stack{}; getrlimit(RLIMIT_STACK, &stack) != 0 || stack.rlim_cur >= stack_bytes)
    return digest_of(options);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  pthread_setattr_default_np(&attributes);
  return std::async([&] { return digest_of(options); }).get();
}

}  // namespace

int main(int count, char** arguments) {
  try {
    const Options options = read_options(count, arguments);
    if (!write_all(STDOUT_FILENO,
                   options.wants_help ? usage : digest_with_enough_stack(options) + "\n"))
      fail_on("standard output");
    return 0;
  } catch (const UsageError& fault) {
    write_all(STDERR_FILENO,
              "ecc_hash: " + std::string(fault.what()) + "\nTry 'ecc_hash --help'.\n");
    return 2;
  } catch (const std::exception& fault) {
    give_up(fault, false);
  }
}
