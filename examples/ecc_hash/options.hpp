// The command line.
#pragma once

#include <getopt.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <gfjit/curve.hpp>
#include <set>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

inline constexpr const char* usage = R"(Usage: ecc_hash [OPTION...] [FILE...]
Prints a digest of the lines of the files, whatever their order. It reads standard input for -,
or if there is no FILE and no --remove.

  --curve NAME     GLS254 (the default), or a SEC or NIST name such as K-283
  --hash NAME      blake2s (the default) or blake2b
  --compatible     give the digests of jbms/ecmh
  -z, --zero       elements end with NUL, and are taken byte for byte
  --tree           each FILE is a directory: hash its files, by path and content
  --start DIGEST   start from an earlier digest, or from a line that --save printed
  --remove FILE    take this file's elements out; repeatable
  --save           print the digest with its curve, hash and map, which --start then takes over
  --threads N      by default, one for each core
  --budget SIZE    memory for tables, as 0, 64K or 4MiB (the default)
  --constant-time  for secret elements; their lengths still show
  -v, --verbose    show the chosen inversion chain and the rate, on standard error
  -h, --help
)";

struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Input {
  std::string path;
  bool removes = false;
};

struct Options {
  std::string curve = "GLS254";
  gfjit_options curve_options = GFJIT_OPTIONS_INIT;
  gfjit_multiset_hash hash = GFJIT_MULTISET_BLAKE2S;
  std::uint32_t flags = 0;
  char separator = '\n';
  const char* start = nullptr;
  std::size_t threads = 1;
  bool is_tree = false;
  bool saves = false;
  bool is_verbose = false;
  bool wants_help = false;
  std::vector<Input> inputs;
};

inline std::string lower_case(std::string text) {
  for (char& letter : text) letter = letter >= 'A' && letter <= 'Z' ? char(letter | ' ') : letter;
  return text;
}

inline std::size_t threads_of(const std::string& text) {
  std::size_t count = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, count).ptr != end || count < 1 || count > 1024)
    throw UsageError("--threads is '" + text + "', not a number from 1 to 1024");
  return count;
}

inline std::uint64_t size_of(const std::string& text) {
  double size = -1;
  std::string unit = lower_case(
      std::from_chars(text.data(), text.data() + text.size(), size, std::chars_format::fixed).ptr);
  unit.erase(0, unit.find_first_not_of(' '));
  for (const std::string prefix : {"", "k", "m", "g"}) {
    const bool fits =
        unit == prefix || unit == prefix + "b" || (!prefix.empty() && unit == prefix + "ib");
    if (fits && size >= 0) return static_cast<std::uint64_t>(std::min(size, 1e18));
    size *= 1024;
  }
  throw UsageError("--budget is '" + text + "', not a size such as 0, 64K or 4MiB");
}

inline gfjit_multiset_hash hash_of(const std::string& name) {
  if (lower_case(name) == "blake2s") return GFJIT_MULTISET_BLAKE2S;
  if (lower_case(name) == "blake2b") return GFJIT_MULTISET_BLAKE2B;
  throw UsageError("--hash is '" + name + "', not blake2s or blake2b");
}

// A saved state supplies what the flags left open. The library checks it, and finds any conflict.
inline void take_over_state(Options& options, bool has_curve, bool has_hash) {
  std::istringstream words(options.start);
  std::string mark, version, curve, hash, map;
  if (!(words >> mark >> version >> curve >> hash >> map) || version != "1") return;
  if (!has_curve) options.curve = curve;
  if (!has_hash && hash == "blake2b") options.hash = GFJIT_MULTISET_BLAKE2B;
  if (map == "compatible") options.flags = GFJIT_MULTISET_COMPATIBLE;
}

// getopt would print the cause through stdio, which drops it where a non-blocking pipe is full.
[[noreturn]] inline void refuse_option(int key, const std::string& last_word) {
  if (key == ':') throw UsageError(last_word + " needs a value");
  const bool is_long =
      last_word.starts_with("--") && (optopt == 0 || last_word.find('=') != std::string::npos);
  if (is_long && optopt != 0)
    throw UsageError(last_word.substr(0, last_word.find('=')) + " takes no value");
  throw UsageError(is_long
                       ? "the option '" + last_word + "' is unknown or ambiguous"
                       : std::string("the option '-") + static_cast<char>(optopt) + "' is unknown");
}

inline Options read_options(int count, char** arguments) {
  static constexpr std::array<option, 14> known{{{"curve", 1, nullptr, 'c'},
                                                 {"hash", 1, nullptr, 'H'},
                                                 {"compatible", 0, nullptr, 'C'},
                                                 {"zero", 0, nullptr, 'z'},
                                                 {"tree", 0, nullptr, 'T'},
                                                 {"start", 1, nullptr, 's'},
                                                 {"remove", 1, nullptr, 'r'},
                                                 {"save", 0, nullptr, 'S'},
                                                 {"threads", 1, nullptr, 't'},
                                                 {"budget", 1, nullptr, 'b'},
                                                 {"constant-time", 0, nullptr, 'k'},
                                                 {"verbose", 0, nullptr, 'v'},
                                                 {"help", 0, nullptr, 'h'}}};
  Options options;
  // Timing the host would take longer than most inputs do, and a batch inverts seldom.
  options.curve_options.effort = GFJIT_EFFORT_ESTIMATE;
  if (cpu_set_t cores; sched_getaffinity(0, sizeof cores, &cores) == 0)
    options.threads = static_cast<std::size_t>(CPU_COUNT(&cores));
  std::set<int> given;
  for (int key = 0; (key = getopt_long(count, arguments, ":zvh", known.data(), nullptr)) != -1;
       given.insert(key)) {
    if (key == '?' || key == ':') refuse_option(key, arguments[optind - 1]);
    if (key == 'c') options.curve = optarg;
    if (key == 'H') options.hash = hash_of(optarg);
    if (key == 'C') options.flags = GFJIT_MULTISET_COMPATIBLE;
    if (key == 'z') options.separator = '\0';
    if (key == 'T') options.is_tree = true;
    if (key == 's' && options.start != nullptr) throw UsageError("--start is given twice");
    if (key == 's') options.start = optarg;
    if (key == 'r') options.inputs.push_back({optarg, true});
    if (key == 'S') options.saves = true;
    if (key == 't') options.threads = threads_of(optarg);
    if (key == 'b') options.curve_options.budget_bytes = size_of(optarg);
    if (key == 'k') options.curve_options.constant_time = 1;
    if (key == 'v') options.is_verbose = true;
    if (key == 'h') options.wants_help = true;
  }
  if (options.start != nullptr) take_over_state(options, given.contains('c'), given.contains('H'));
  std::vector<Input>& inputs = options.inputs;
  if (optind == count && inputs.empty() && !options.is_tree) inputs.push_back({"-"});
  for (int i = optind; i < count; ++i) inputs.push_back({arguments[i]});
  if (inputs.empty() && !options.wants_help) throw UsageError("--tree needs a directory");
  return options;
}
