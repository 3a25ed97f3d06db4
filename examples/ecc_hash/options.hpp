// The command line.
#pragma once

#include <getopt.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <gfjit/curve.hpp>
#include <gfjit/detail/size.hpp>
#include <optional>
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
  --csv            elements are CSV records, whose quoted fields may hold line ends
  --tree           each FILE is a directory: hash its files, by path and content
  --start DIGEST   start from an earlier digest, or from a line that --save printed; repeatable
  --check DIGEST   fail unless the result is this digest or saved line
  --remove FILE    take this file's elements out; repeatable
  --save           print the digest with its curve, hash and map, which --start then takes over
  --threads N      by default, one for each core
  --budget SIZE    memory for tables, as 0, 64K or 4MiB (the default)
  --constant-time  for secret elements; their lengths still show
  -v, --verbose    show the chosen inversion chain and the rate, on standard error
  --version
  -h, --help

Example: ecc_hash --csv monday.csv --remove deleted.csv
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
  std::vector<std::string> starts;
  std::optional<std::string> expected;
  std::size_t threads = 1;
  bool is_csv = false;
  bool is_tree = false;
  bool saves = false;
  bool is_verbose = false;
  bool wants_help = false;
  bool wants_version = false;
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
  try {
    return gfjit::detail::parse_size(text);
  } catch (const std::invalid_argument& fault) {
    throw UsageError("--budget: '" + text + "' " + fault.what());
  }
}

inline gfjit_multiset_hash hash_of(const std::string& name) {
  if (lower_case(name) == "blake2s") return GFJIT_MULTISET_BLAKE2S;
  if (lower_case(name) == "blake2b") return GFJIT_MULTISET_BLAKE2B;
  throw UsageError("--hash is '" + name + "', not blake2s or blake2b");
}

// A saved state supplies what the flags left open. The library checks it, and finds any conflict.
inline void take_over_state(Options& options, const std::string& state, bool has_curve,
                            bool has_hash) {
  std::istringstream words(state);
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
  static constexpr std::array<option, 20> known{
      {{"curve", 1, nullptr, 'c'},
       {"hash", 1, nullptr, 'H'},
       {"compatible", 0, nullptr, 'C'},
       {"zero", 0, nullptr, 'z'},
       {"csv", 0, nullptr, 'x'},
       {"check", 1, nullptr, 'e'},
       {"tree", 0, nullptr, 'T'},
       {"start", 1, nullptr, 's'},
       {"remove", 1, nullptr, 'r'},
       {"save", 0, nullptr, 'S'},
       {"threads", 1, nullptr, 't'},
       {"budget", 1, nullptr, 'b'},
       {"constant-time", 0, nullptr, 'k'},
       {"verbose", 0, nullptr, 'v'},
       // These abbreviate --verbose, though --version starts so too.
       {"v", 0, nullptr, 'v'},
       {"ve", 0, nullptr, 'v'},
       {"ver", 0, nullptr, 'v'},
       {"version", 0, nullptr, 'V'},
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
    if (key == 'x') options.is_csv = true;
    if (key == 's') options.starts.emplace_back(optarg);
    if (key == 'e' && options.expected) throw UsageError("--check is given twice");
    if (key == 'e') options.expected = optarg;
    if (key == 'r') options.inputs.push_back({optarg, true});
    if (key == 'S') options.saves = true;
    if (key == 't') options.threads = threads_of(optarg);
    if (key == 'b') options.curve_options.budget_bytes = size_of(optarg);
    if (key == 'k') options.curve_options.constant_time = 1;
    if (key == 'v') options.is_verbose = true;
    if (key == 'V') options.wants_version = true;
    if (key == 'h') options.wants_help = true;
  }
  if (options.is_csv && (options.is_tree || given.contains('z')))
    throw UsageError("--csv goes with neither --zero nor --tree");
  std::vector<std::string> states = options.starts;
  states.push_back(options.expected.value_or(""));
  for (const std::string& state : states)
    take_over_state(options, state, given.contains('c'), given.contains('H'));
  std::vector<Input>& inputs = options.inputs;
  if (optind == count && inputs.empty() && !options.is_tree) inputs.push_back({"-"});
  for (int i = optind; i < count; ++i) inputs.push_back({arguments[i]});
  if (inputs.empty() && !options.wants_help && !options.wants_version)
    throw UsageError("--tree needs a directory");
  return options;
}
