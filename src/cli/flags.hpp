// Flags and exit statuses that the command and the benchmarks share. All inline, because each
// source file that includes CLI11 is slow to compile: a program does so once, in its main file.
#pragma once

#include <gfjit/gfjit.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <cstdint>
#include <exception>
#include <sstream>
#include <stdexcept>
#include <string>
#include <system_error>
#include <type_traits>
#include <utility>
#include <vector>

#include "cli/output.hpp"
#include "cli/size.hpp"
#include "field/excerpt.hpp"

namespace gfjit::cli {

inline constexpr int exit_failure = 1;
inline constexpr int exit_usage = 2;

// Accepts one of the names, in either case, and hands on its value. CLI::CheckedTransformer would
// accept the bare values too, and show them in the help.
inline CLI::Validator one_of(const std::vector<std::pair<std::string, std::uint32_t>>& choices) {
  std::string names;
  for (const auto& choice : choices) names += (names.empty() ? "" : "|") + choice.first;
  const auto replace = [=](std::string& text) {
    for (const auto& [name, value] : choices) {
      if (name == CLI::detail::to_lower(text)) {
        text = std::to_string(value);
        return std::string();
      }
    }
    return field::quote_excerpt(text) + " is not one of " + names;
  };
  return {replace, names};
}

// Stricter than CLI11, which reads 0233 as octal and an empty value as zero.
template <typename Number>
Number parse_decimal(std::string text) {
  CLI::detail::trim(text);
  Number value = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error == std::errc() && stop == end) return value;
  const char* const cause = error == std::errc::result_out_of_range ? "out of range"
                            : std::is_integral_v<Number>            ? "not a whole number"
                                                                    : "not a decimal number";
  throw std::invalid_argument(field::quote_excerpt(text) + " is " + cause);
}

// A flag whose text `parse` reads. If that throws std::invalid_argument, the usage is wrong.
template <typename Value, typename Parse>
CLI::Option* add_parsed(CLI::App& app, const char* flag, Value& value, Parse parse,
                        const char* help) {
  const auto set = [flag, &value, parse = std::move(parse)](const std::string& text) {
    try {
      value = parse(text);
    } catch (const std::invalid_argument& error) {
      throw CLI::ValidationError(flag, error.what());
    }
  };
  return app.add_option_function<std::string>(flag, set, help);
}

template <typename Number>
CLI::Option* add_decimal(CLI::App& app, const char* flag, Number& value, const char* help) {
  return add_parsed(app, flag, value, parse_decimal<Number>, help);
}

// A list of names, each of which sets a bit.
inline void add_bits(CLI::App& app, const char* flag, std::uint32_t& bits, const char* help,
                     const std::vector<std::pair<std::string, std::uint32_t>>& choices) {
  const auto set = [&bits](const std::vector<std::uint32_t>& chosen) {
    for (const std::uint32_t bit : chosen) bits |= bit;
  };
  app.add_option_function<std::vector<std::uint32_t>>(flag, set, help)
      ->type_name("NAMES")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->transform(one_of(choices));
}

// The flags that fill in `options`, whose present values are the defaults.
inline void add_field_flags(CLI::App& app, gfjit_options& options) {
  add_parsed(app, "--budget", options.budget_bytes, parse_size,
             "Most memory for tables, as in 0, 65536, 64K or 4MiB")
      ->type_name("SIZE")
      ->default_str(std::to_string(options.budget_bytes >> 20) + "MiB");
  add_decimal(app, "--price", options.price_ns_per_kib,
              "The nanoseconds that each KiB of tables must save")
      ->type_name("NS");
  app.add_flag_callback(
      "--constant-time", [&options] { options.constant_time = 1; },
      "Let no branch or address depend on an element");
  app.add_option("--effort", options.effort, "Plan from a model of the CPU, or time this host")
      ->type_name("NAME")
      ->transform(one_of({{"estimate", GFJIT_EFFORT_ESTIMATE},
                          {"measure", GFJIT_EFFORT_MEASURE},
                          {"thorough", GFJIT_EFFORT_THOROUGH}}));
  add_decimal(app, "--time-limit", options.time_limit_ms, "Stop timing after so many milliseconds")
      ->type_name("MS");
  app.add_option("--huge-pages", options.huge_pages, "The pages that may hold the tables")
      ->type_name("NAME")
      ->transform(one_of({{"auto", GFJIT_HUGE_PAGES_AUTO},
                          {"transparent", GFJIT_HUGE_PAGES_TRANSPARENT},
                          {"off", GFJIT_HUGE_PAGES_OFF}}));
  app.add_option("--max-isa", options.max_isa, "The highest instruction set to use")
      ->type_name("NAME")
      ->transform(one_of({{"portable", GFJIT_ISA_PORTABLE},
                          {"sse", GFJIT_ISA_SSE},
                          {"avx2", GFJIT_ISA_AVX2},
                          {"avx512", GFJIT_ISA_AVX512},
                          {"neon", GFJIT_ISA_NEON}}));
  add_bits(app, "--disable", options.disabled_features,
           "CPU features to leave unused, joined by commas",
           {{"vpclmulqdq", GFJIT_FEATURE_VPCLMULQDQ},
            {"gfni", GFJIT_FEATURE_GFNI},
            {"eor3", GFJIT_FEATURE_EOR3}});
  add_bits(app, "--operations", options.operations,
           "Operations that get tables and tuning beside inversion, joined by commas",
           {{"sqrt", GFJIT_OPERATION_SQRT},
            {"solve", GFJIT_OPERATION_SOLVE},
            {"frobenius", GFJIT_OPERATION_FROBENIUS},
            {"multiply", GFJIT_OPERATION_MULTIPLY},
            {"arrays", GFJIT_OPERATION_ARRAYS}});
}

// What was written before the fault still goes out, and first.
inline void report_fault(const char* name, const std::exception& fault) noexcept {
  try {
    flush_output();
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): the first fault is told
  }
  for (const char* piece : {name, ": ", fault.what(), "\n"}) write_error(piece);
}

// Calls `body`, which declares the flags on an App and parses them, and turns the way it ends into
// a message and an exit status.
template <typename Body>
int run_program(const char* name, const char* description, Body body) noexcept {
  try {
    CLI::App app(description, name);
    try {
      body(app);
    } catch (const CLI::Success& help_or_version) {
      std::ostringstream text;
      app.exit(help_or_version, text);
      write_output(text.str());
    }
    flush_output();
    return 0;
  } catch (const CLI::ParseError& error) {
    report_fault(name, error);
    write_error("Run with --help for the usage.\n");
    return exit_usage;
  } catch (const std::exception& error) {
    report_fault(name, error);
    return exit_failure;
  }
}

}  // namespace gfjit::cli
