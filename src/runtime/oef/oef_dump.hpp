// Describes what an init chose for an optimal extension field, in the forms of dump.hpp.
#pragma once

#include <string>

#include "runtime/oef/compiled_oef.hpp"

namespace gfjit::runtime {

std::string dump_text(const CompiledOef& compiled);
std::string dump_json(const CompiledOef& compiled);
std::string dump_dot(const CompiledOef& compiled);
std::string dump_assembly(const CompiledOef& compiled);
std::string dump_measurements(const CompiledOef& compiled);

}  // namespace gfjit::runtime
