// A report is the account of what an init chose. Every format of a dump shows this one value.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "jit/module.hpp"
#include "profile/stored/json.hpp"
#include "runtime/request/profile_loading.hpp"
#include "runtime/request/request.hpp"

namespace gfjit::runtime {

// It refers to its field's kernels, pages and request.
struct Report {
  struct Step {
    std::string equation;
    std::string method = {};
    std::optional<double> ns = {};
    profile::Json json = {};  // null for a line that only the text has
  };
  // Beside inversion.
  struct Operation {
    std::string name;
    std::string method;
    std::size_t table_bytes = 0;
    bool is_named = false;  // in the options
    bool is_tuned = false;
  };

  const Request& request;
  const field::TablePages& pages;
  const jit::Kernel& inversion;
  std::vector<const jit::Kernel*> listed = {};  // after the inversion
  std::vector<Operation> operations = {};
  std::size_t table_bytes = 0;
  std::size_t code_bytes = 0;  // of all kernels
  std::size_t stack_bytes = 0;
  bool is_constant_time = false;
  ProfileOutcome outcome = {};
  std::vector<std::string> notes = {};
  double init_ms = 0;

  // The field's planner gives the rest.
  std::string title = {};
  std::string legend = {};  // lines that say what the names in the steps mean
  std::vector<Step> steps = {};
  const field::Formula* graphed = nullptr;
  std::string algorithm = {};
  std::string best_chain = {};  // and what beat it; empty if the plan is a chain
  bool optimal = false;
  profile::Effort effort = profile::Effort::estimate;
  double predicted_ns = 0;
  std::optional<double> measured_ns = {};
  std::string arithmetic = {};
  std::string tables = {};  // of the inversion, in words; empty if it has none
  std::string measurements = {};
  // What only some fields have: members of the JSON, and a last part of the text.
  profile::Json json = profile::Json::object();
  std::string appendix = {};
};

// In a gfjit_format. Throws std::invalid_argument for any other.
std::string render(const Report& report, std::uint32_t format);

std::string with_line_ends(const std::string& text, const char* line_end);
std::string size_of(std::uint64_t bytes);
std::string times_of(const Report& report);

}  // namespace gfjit::runtime
