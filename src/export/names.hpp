// The names that a user gives an export and its formulas.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace gfjit::exporting {

// These throw std::invalid_argument, naming the cause.
void check_export_name(std::string_view name);
// `taken` has the names of the export's other functions, without its prefix.
void check_formula_name(std::string_view name, const std::string& of_export,
                        std::span<const std::string> taken);

}  // namespace gfjit::exporting
