// The stored form of the decision for a field of odd order. docs/formats.md specifies it.
#pragma once

#include "field/oef/odd_field.hpp"
#include "profile/oef_recipe.hpp"
#include "profile/stored/saved.hpp"

namespace gfjit::profile {

std::string write_saved(const OefDecision& decision, const field::OddField& field,
                        const HostKey& key);

// Throws Rejection. The variants are ones on offer; whether the rest makes a plan is for the caller
// to find.
OefDecision read_saved(std::string_view text, const field::OddField& field, const HostKey& key);

}  // namespace gfjit::profile
