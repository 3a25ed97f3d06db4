// Prints the Elliptic Curve Multiset Hash of the lines of files, or of directory trees.
#include <pthread.h>
#include <sys/resource.h>

#include <chrono>
#include <cstdio>
#include <future>
#include <gfjit/detail/hex.hpp>
#include <memory>

#include "lines.hpp"
#include "options.hpp"
#include "trees.hpp"

namespace {

using Clock = std::chrono::steady_clock;

// The multiset of a flag's digest or saved state.
gfjit::Multiset set_of(const gfjit::Curve& curve, const Options& options, std::string_view text,
                       const std::string& flag) {
  gfjit::Multiset set(curve, options.hash, options.flags | GFJIT_MULTISET_UNBUFFERED);
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  text = text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
  try {
    if (text.find("gfjit") != std::string_view::npos) {
      set.resume(text);
    } else if (const auto digest = gfjit::detail::hex::whole_bytes(text)) {
      set.load_digest(*digest);
    } else {
      throw std::runtime_error(flag + " is neither whole bytes of hex nor a saved state");
    }
  } catch (const gfjit::Error& fault) {
    throw std::runtime_error(flag + ": " + fault.what());
  }
  return set;
}

std::string hex_of(const gfjit::Multiset::Digest& digest) {
  std::string hex;
  gfjit::detail::hex::append(hex, digest.data(), digest.size());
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

void print(const std::string& text) {
  if (!write_all(STDOUT_FILENO, text)) fail_on("standard output");
}

void print_digest(const Options& options) {
  const Clock::time_point start = Clock::now();
  const gfjit::Curve curve(options.curve, options.curve_options);
  if (options.is_verbose) write_all(STDERR_FILENO, "Curve " + curve.name() + "\n" + curve.dump());
  std::vector<Shard> shards;
  // Only a multiset that gets elements needs buffers.
  const auto new_set = [&](bool is_used) {
    return gfjit::Multiset(curve, options.hash,
                           options.flags | (is_used ? 0 : GFJIT_MULTISET_UNBUFFERED));
  };
  while (shards.size() < options.threads)
    shards.push_back(
        {new_set(true), new_set(std::ranges::any_of(options.inputs, &Input::removes))});
  gfjit::Multiset total = new_set(false);
  for (const std::string& text : options.starts)
    total.merge(set_of(curve, options, text, "--start"));
  std::optional<gfjit::Multiset::Digest> expected;
  if (options.expected) expected = set_of(curve, options, *options.expected, "--check").digest();

  std::unique_ptr<Source> source = std::make_unique<Lines>(options);
  if (options.is_tree) source = std::make_unique<Trees>(options);
  feed_all(*source, shards);
  double elements = 0;
  for (Shard& shard : shards) {
    total.merge(shard.added);
    total.subtract(shard.removed);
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
  print((options.saves ? total.save() : hex_of(total.digest())) + "\n");
  if (expected && *expected != total.digest())
    throw std::runtime_error("the digest is not the one that --check gives");
}

// `ulimit -s` may leave every thread less than init needs. A new one's stack is ours to size.
void print_digest_with_enough_stack(const Options& options) {
  constexpr std::size_t stack_bytes = 512 << 10;
  if (rlimit stack{}; getrlimit(RLIMIT_STACK, &stack) != 0 || stack.rlim_cur >= stack_bytes)
    return print_digest(options);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  pthread_setattr_default_np(&attributes);
  std::async([&] { print_digest(options); }).get();
}

}  // namespace

int main(int count, char** arguments) {
  try {
    const Options options = read_options(count, arguments);
    if (options.wants_help || options.wants_version) {
      print(options.wants_help ? usage : "ecc_hash (gfjit) " + std::string(gfjit_version()) + "\n");
    } else {
      print_digest_with_enough_stack(options);
    }
    return 0;
  } catch (const UsageError& fault) {
    write_all(STDERR_FILENO,
              "ecc_hash: " + std::string(fault.what()) + "\nTry 'ecc_hash --help'.\n");
    return 2;
  } catch (const std::exception& fault) {
    give_up(fault, false);
  }
}
