// Describes what an init chose, for people and for programs.
#pragma once

#include <string>
#include <vector>

#include "runtime/init/compiled_field.hpp"

namespace gfjit::runtime {

std::string dump_text(const CompiledField& compiled);
std::string dump_json(const CompiledField& compiled);
std::string dump_dot(const CompiledField& compiled);
std::string dump_assembly(const CompiledField& compiled);

std::string dump_measurements(const CompiledField& compiled);

// The operations beside inversion: those that were named, as lines of text; all of them, as JSON;
// and the code of the inversion and the named ones.
std::vector<std::string> operation_lines(const CompiledField& compiled);
profile::Json operation_list(const CompiledField& compiled);
std::string operation_listings(const CompiledField& compiled);

// Phrases that the dumps share.
std::string size_of(std::uint64_t bytes);
std::string times_of(const CompiledField& compiled);
std::string times_of(double predicted_ns, std::optional<double> measured_ns);
std::string init_of(double init_ms, const ProfileOutcome& recall);
// As the head of a listing.
std::string commented(const std::string& text);
// Of an inversion. A product shows the time of the step that it is named after.
std::string graph_of(const field::Formula& formula, const std::string& title,
                     std::span<const PlanStep> steps);

}  // namespace gfjit::runtime
