#include "jit/binary/rough_costs.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "field/division_steps.hpp"
#include "jit/ir/program.hpp"

namespace gfjit::jit {
namespace {

using field::MapLayout;
using field::MapMethod;

double reduction_cycles(const field::BinaryField& field, const Target& target) {
  const int words = field.words();
  const bool is_portable = target.isa == Isa::portable;
  if (shifted_copies(field) > max_shifted_copies)
    return 20 + (is_portable || words > 16 ? 2 : 1.2) * rough_product_cycles(words, target);
  return is_portable ? 20 + 12 * words : 12 + 30.0 * words / target.clmul_bytes();
}

double join_cycles(const MapLayout& layout, const field::BinaryField& field, const Target& target) {
  const int words = layout.output_words();
  const int joins = layout.chunks() - 1;
  if (joins == 0) return 0;
  if (layout.pairs_rows)
    return 20 + 0.72 * layout.join_rows() * std::ceil(2.0 * (words + 1) / layout.join_lanes) / 2;
  if (layout.join_lanes != 0)
    return 12 + 1.2 * layout.join_rows() * std::ceil(2.0 * words / layout.join_lanes) / 2;
  if (target.isa == Isa::portable) return joins * rough_multiply_cycles(field, target);
  return joins * (rough_product_cycles(words, target) + 2 * words) + 10 +
         reduction_cycles(field, target);
}

}  // namespace

int shifted_copies(const field::BinaryField& field) {
  const int degree = field.degree();
  const field::Polynomial tail = field.modulus().low(degree);
  const int gap = std::max(degree - tail.degree(), 1);
  return (degree - 1 + gap - 1) / gap * tail.weight();
}

double rough_product_cycles(int words, const Target& target) {
  constexpr double karatsuba_exponent = 1.585;
  if (target.isa == Isa::portable) return 50 * std::pow(words, karatsuba_exponent);
  const int lanes = target.clmul_bytes() / lane_bytes;
  const int schoolbook_products = words * ((words + 2 * lanes - 2) / lanes);
  return std::min(2.0 * schoolbook_products, 3 * std::pow(words, karatsuba_exponent) *
                                                 (lanes == 1 ? 1 : 1.2 / std::sqrt(lanes)));
}

double rough_multiply_cycles(const field::BinaryField& field, const Target& target) {
  return 8 + rough_product_cycles(field.words(), target) + reduction_cycles(field, target);
}

double rough_square_cycles(const field::BinaryField& field, const Target& target) {
  const double words = field.words();
  const double spreading = target.isa == Isa::portable
                               ? 10 * words
                               : (target.gfni ? 2 : 8) + 10 * words / target.clmul_bytes();
  return spreading + reduction_cycles(field, target);
}

// The steps or the long products bound it, and each hides the other in part.
double rough_division_cycles(int degree, const Target& target) {
  if (target.isa == Isa::portable) return field::portable_division_cycles(degree);
  const double words = degree / 64.0;
  const double steps = 3.6 * 2 * degree;
  const double products = 28 * words * words * lane_bytes / target.clmul_bytes();
  return 30 + std::max(steps, products) + std::min(steps, products) / 4;
}

double rough_matrix_instructions(const MapLayout& layout, const Target& target) {
  const int width = target.vector_bytes();
  const int entry = layout.entry_bytes();
  if (layout.method == MapMethod::lookups) {
    const int stripes = entry / width + std::popcount(static_cast<unsigned>(entry % width));
    return layout.blocks() * (2.5 + stripes);
  }
  const double vectors = static_cast<double>(entry) / width;
  if (layout.method == MapMethod::masks)
    return layout.chunk_bits * (2 * vectors + std::min(1.3, vectors));
  const int stripes = (layout.output_bits + width - 1) / width;
  return layout.chunk_bits / 8.0 * (1 + stripes);
}

double rough_matrix_cycles(const MapLayout& layout, const Target& target) {
  const double words = layout.output_words();
  const bool looks_up = layout.method == MapMethod::lookups;
  if (target.isa == Isa::portable)
    return looks_up ? layout.blocks() * (6 + words) : layout.chunk_bits * (1 + words / 2);
  return rough_matrix_instructions(layout, target) / (layout.method == MapMethod::bit_matrix ? 2
                                                      : looks_up                             ? 4
                                                                                             : 3.5);
}

double rough_map_cycles(const MapLayout& layout, const field::BinaryField& field,
                        const Target& target) {
  const double passes =
      layout.method == MapMethod::bit_matrix
          ? 1
          : std::max(1.0, static_cast<double>(layout.input_bits) / layout.chunk_bits);
  return 21 + passes * rough_matrix_cycles(layout, target) + join_cycles(layout, field, target);
}

double cache_miss_cycles(const MapLayout& layout, std::size_t all_table_bytes) {
  struct Level {
    double bytes;
    double first_line_cycles;
    double further_line_cycles;
  };
  constexpr std::array<Level, 3> beyond{
      {{32 << 10, 10, 0.7}, {768 << 10, 35, 3}, {16 << 20, 250, 20}}};
  const bool is_random = layout.method == MapMethod::lookups;
  const double lines = is_random
                           ? layout.chunks() * layout.blocks() * (layout.entry_bytes() + 48) / 64.0
                           : static_cast<double>(layout.bytes()) / 64;
  double cycles = 0;
  for (const Level& level : beyond) {
    const auto bytes = static_cast<double>(all_table_bytes);
    if (is_random) {
      const double missed = lines * std::max(1 - level.bytes / bytes, 0.0);
      cycles +=
          std::min(missed, 1.0) * level.first_line_cycles + missed * level.further_line_cycles;
    } else {
      // Tables that are read in turn push out just what is needed next, but are fetched ahead.
      cycles += lines * std::clamp(bytes / level.bytes - 1.1, 0.0, 1.0) *
                level.further_line_cycles * 0.75;
    }
  }
  return cycles;
}

}  // namespace gfjit::jit
