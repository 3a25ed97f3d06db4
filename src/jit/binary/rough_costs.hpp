// Latencies in cycles on a typical core, from formulas. They may be a third off, which is enough to
// say what is worth timing and what is long enough to be a subroutine.
#pragma once

#include <cstddef>

#include "field/binary_field.hpp"
#include "field/map_layout.hpp"
#include "jit/host/target.hpp"

namespace gfjit::jit {

// How many shifted copies it takes to reduce a product by shifts alone.
int shifted_copies(const field::BinaryField& field);
// Beyond this many, shifts plainly lose to products.
inline constexpr int max_shifted_copies = 20;

// With no reduction.
double rough_product_cycles(int words, const Target& target);
double rough_multiply_cycles(const field::BinaryField& field, const Target& target);
double rough_division_cycles(int degree, const Target& target);
double rough_square_cycles(const field::BinaryField& field, const Target& target);

// Of the code for one chunk; with GFNI, for all.
double rough_matrix_instructions(const field::MapLayout& layout, const Target& target);
double rough_matrix_cycles(const field::MapLayout& layout, const Target& target);
// A whole map, with its table in the nearest cache.
double rough_map_cycles(const field::MapLayout& layout, const field::BinaryField& field,
                        const Target& target);
// What a map takes longer while tables of this many bytes compete for the caches.
double cache_miss_cycles(const field::MapLayout& layout, std::size_t all_table_bytes);

}  // namespace gfjit::jit
