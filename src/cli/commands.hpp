// The subcommands, apart from their flags. Each writes its result to standard output, and throws
// on bad input or failure.
#pragma once

#include <cstdint>
#include <gfjit/gfjit.hpp>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "search/models.hpp"

namespace gfjit::cli {

// The words given do not fit the command, whatever their values.
class UsageError : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

struct FieldRequest {
  std::string name;
  gfjit_options options = GFJIT_OPTIONS_INIT;
  // At most one of these.
  std::optional<std::string> profile_path;
  std::optional<std::vector<gfjit_step>> chain;
  bool is_curve = false;  // the name is a curve's
};
// For a command whose job is to time: it says on standard error if this host cannot.
void report_coarse_clock(const FieldRequest& request);
// They say on standard error why a saved profile was not used, and how an ambiguous name was read.
void report_unused_profile(const gfjit_field* field, bool hides_keys = false);
Field make_field(const FieldRequest& request);
// Of a curve, it gives the field, whose dumps describe both.
std::shared_ptr<const gfjit_field> make_field_or_curve(const FieldRequest& request);

struct FormulaRequest {
  std::optional<std::string> text;
  std::uint32_t bits = 64;
};

struct PlanRequest {
  FieldRequest field;
  FormulaRequest formula;
  gfjit_format format = GFJIT_FORMAT_TEXT;
};
void run_plan(const PlanRequest& request);
void run_formula_plan(const PlanRequest& request);

struct ProfileRequest {
  FieldRequest field;
  gfjit_format format = GFJIT_FORMAT_TEXT;  // or JSON
  std::optional<std::string> output_path;
};
void run_profile(ProfileRequest request);

struct ExportRequest {
  FieldRequest field;
  std::string name = "gf";
  std::string folder = ".";
  std::vector<std::string> formulas;  // each as NAME=TEXT
  std::uint32_t bits = 64;
  std::vector<std::string> words;  // the command's own arguments
};
void run_export(const ExportRequest& request);

struct ParetoRequest {
  FieldRequest field;
  gfjit_format format = GFJIT_FORMAT_TEXT;  // or JSON
  std::optional<std::string> svg_path;
};
void run_pareto(const ParetoRequest& request);

struct SearchRequest {
  int degree = 0;
  search::Costs costs;
  search::Model model = search::Model::variable_cost;
  // The rest need the size of a table.
  std::optional<std::uint64_t> table_bytes;
  std::uint64_t budget_bytes = UINT64_MAX;
  double price_per_kib = 0;
  std::optional<std::string> svg_path;
  gfjit_format format = GFJIT_FORMAT_TEXT;  // or JSON
};
void run_search(const SearchRequest& request);

struct OefRequest {
  // By default Bailey and Paar's range. An end that the other one passes is left open.
  [[nodiscard]] std::uint32_t least() const {
    return least_order_bits.value_or(most_order_bits.value_or(256) < 130 ? 0 : 130);
  }
  [[nodiscard]] std::uint32_t most() const {
    return most_order_bits.value_or(least() > 256 ? 64 * 64 : 256);
  }

  std::uint32_t bits = 0;
  std::optional<std::uint32_t> least_order_bits;
  std::optional<std::uint32_t> most_order_bits;
  gfjit_format format = GFJIT_FORMAT_TEXT;  // or JSON
  // Only for `find`.
  std::uint32_t types = 0;
  std::uint64_t limit = 0;  // 0: none
};
void run_oef_find(const OefRequest& request);
void run_oef_count(const OefRequest& request);

// The usual form is hex, or over an odd prime decimal.
enum class ElementForm : std::uint32_t { usual, hex, decimal, binary, polynomial, ghash };

struct EvalRequest {
  FieldRequest field;
  ElementForm form = ElementForm::usual;
  FormulaRequest formula;
  // Its name, unless there is a formula, and then its operands. Empty: read standard input.
  std::vector<std::string> operation;
};
void run_eval(const EvalRequest& request);
void run_formula_eval(const EvalRequest& request);
void run_curve(const EvalRequest& request);
// The forms that each accepts, as "inv A".
std::string eval_operations();
std::string curve_operations();

}  // namespace gfjit::cli
