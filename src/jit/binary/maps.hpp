// Applies a linear map from its table: the matrix to each chunk, then the join.
#pragma once

#include <string>

#include "field/map_layout.hpp"
#include "jit/binary/context.hpp"

namespace gfjit::jit {

// `table` is the address of a table with this layout. The result may be a word longer than the
// working length.
LanePoly apply_map(Context& context, const LanePoly& input, const field::MapLayout& layout,
                   Value table);

// A name that tells layouts apart, so that maps with the same one share their code.
std::string subroutine_name(const field::MapLayout& layout);

}  // namespace gfjit::jit
