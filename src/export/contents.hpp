// What an export holds, as its header, its choice of code and its test program need to know it.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "export/c/source.hpp"
#include "runtime/extend/user_formula.hpp"

namespace gfjit::exporting {

struct ExportedFunction {
  std::string name;     // without the export's prefix
  std::string comment;  // its contract; of a formula, the text
  // Either a planner's kernel, or a formula.
  std::string kernel = {};
  std::shared_ptr<const runtime::UserFormula> formula = {};
  // The symbols that do the work.
  std::string plain = {};
  std::string tuned = {};

  [[nodiscard]] bool takes_two() const { return kernel == "multiply"; }
  [[nodiscard]] std::string parameters() const {
    if (formula) return "void *const *outputs, const void *const *inputs, size_t count";
    return std::string("uint64_t *out, const uint64_t *a") +
           (takes_two() ? ", const uint64_t *b" : "");
  }
  [[nodiscard]] const char* arguments() const {
    return formula ? "outputs, inputs, count" : takes_two() ? "out, a, b" : "out, a";
  }
};

struct Contents {
  const runtime::CompiledField& field;  // on the host
  std::string name;
  std::vector<ExportedFunction> functions = {};
  std::optional<jit::Target> tuned_for = {};
  std::size_t plain_table_bytes = 0;
  std::size_t tuned_table_bytes = 0;
  bool is_constant_time = true;
};

// Each of these is a whole file but for its first comment. They are in header.cpp and
// test_program.cpp.
std::string header_of(const Contents& contents);
std::string test_program_of(const Contents& contents);

}  // namespace gfjit::exporting
