// A field's kernels, and formulas over it, as files that need nothing of gfjit.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runtime/extend/user_formula.hpp"

namespace gfjit::exporting {

struct NamedFormula {
  std::string name;
  std::string text;
  std::shared_ptr<const runtime::UserFormula> compiled;
};

struct ExportRequest {
  std::string name;
  std::string command;  // that made it; it may be empty
  std::vector<NamedFormula> formulas = {};
  // Unless it is the field's own, it is planned from the model. With the portable one there is no
  // assembly.
  jit::Target target = {};
};

struct ExportedFile {
  std::string name;
  std::string text;
};

// The name of the file of assembly, and what it has in its first lines.
std::string tuned_file_name(const std::string& name);
inline constexpr const char* terms_of_use =
    "You may use, change and share this file without conditions.";

// Throws std::invalid_argument for a name that cannot be used.
void check_names(const runtime::CompiledField& field, const ExportRequest& request);
std::vector<ExportedFile> export_files(const runtime::CompiledField& field,
                                       const ExportRequest& request);

}  // namespace gfjit::exporting
