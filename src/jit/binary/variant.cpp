#include "jit/binary/variant.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include "jit/binary/rough_costs.hpp"
#include "jit/ir/builder.hpp"

namespace gfjit::jit {
namespace {

std::string name_of(Reduction reduction) {
  constexpr std::array<std::string_view, 5> names{"shifts", "carry-less folds", "Barrett",
                                                  "Barrett with shifts",
                                                  "carry-less products in place"};
  return std::string(names.at(static_cast<std::size_t>(reduction)));
}

void add_once(std::vector<int>& values, int value) {
  if (std::ranges::find(values, value) == values.end()) values.push_back(value);
}

std::vector<Reduction> reductions_for(const field::BinaryField& field) {
  const int weight = field.modulus().weight();
  std::vector<Reduction> reductions;
  if (shifted_copies(field) <= max_shifted_copies) reductions.push_back(Reduction::shifts);
  // One product then does the work of several shifts.
  if (!reductions.empty() && weight > 3) reductions.push_back(Reduction::lane_products);
  if (weight <= max_shifted_copies &&
      weight + (field::Polynomial::monomial(2 * field.degree()) / field.modulus()).weight() <=
          max_shifted_copies) {
    reductions.push_back(Reduction::barrett_shifts);
  }
  reductions.push_back(Reduction::barrett);
  // Folding a dense modulus costs a schoolbook product, with no help from Karatsuba.
  if (weight <= max_shifted_copies || field.words() <= 16) reductions.push_back(Reduction::folds);
  return reductions;
}

}  // namespace

std::string Variant::describe() const {
  const std::string product = prepares ? "with one factor prepared early"
                                       : "by Karatsuba above " + std::to_string(schoolbook_words) +
                                             (schoolbook_words == 1 ? " word" : " words");
  return "products in " + std::to_string(8 * vector_bytes) + "-bit vectors " + product +
         ", reduced by " + name_of(after_product) + "; squares " +
         (squares_by_gfni ? "by GFNI" : "reduced by " + name_of(after_square)) +
         (squarings_at_once > 1 ? ", up to " + std::to_string(squarings_at_once) + " at once"
                                : "") +
         "; " + std::to_string(working_bits) + " bits kept between steps";
}

VariantSpace::VariantSpace(const field::BinaryField& field, const Target& target)
    : vector_bytes{lane_bytes},
      working_bits{field.degree()},
      schoolbook_words{1},
      reductions{Reduction::barrett} {
  if (target.isa == Isa::portable) return;  // the interpreter has one way
  const int degree = field.degree();
  const int words = field.words();
  vector_bytes = {vector_for(words * lane_bytes, target.clmul_bytes())};
  // Some cores take twice as long over a product of twice the width.
  if (words <= 16 && vector_bytes[0] > lane_bytes) vector_bytes.push_back(vector_bytes[0] / 2);
  const int lanes = vector_bytes[0] / lane_bytes;

  working_bits.clear();
  for (const int unit : {8, 64, 1}) add_once(working_bits, (degree + unit - 1) / unit * unit);
  // A spare word lets one fold finish a reduction, whatever the modulus.
  if (shifted_copies(field) > max_shifted_copies && words <= 16)
    add_once(working_bits, working_bits[0] + 64);
  if (words <= 2 * lanes + 1) {
    for (const int unit : {64, 8, 1})
      add_once(prepared_bits, (degree + unit - 1) / unit * unit + 63);
  }

  schoolbook_words.clear();
  for (const int limit : {1, 2, 4, 8, 16}) {
    if (limit >= std::min(vector_bytes.back() == lane_bytes ? 1 : 2 * lanes, words) &&
        (words <= 16 || limit > 1))
      add_once(schoolbook_words, std::min(limit, words));
  }
  reductions = reductions_for(field);
  // A dense modulus makes the matrix of squaring dense too.
  const bool has_few_blocks =
      shifted_copies(field) <= 2 * max_shifted_copies ? words <= 4 * lanes : words <= 2;
  can_square_by_gfni = target.gfni && has_few_blocks;
  if (target.isa == Isa::avx512) usual_inline_limit = inline_limits[1];
  is_emitted = true;
}

bool VariantSpace::contains(const Variant& variant) const {
  const auto has = [](const auto& values, auto value) {
    return std::ranges::find(values, value) != values.end();
  };
  return has(vector_bytes, variant.vector_bytes) &&
         has(variant.prepares ? prepared_bits : working_bits, variant.working_bits) &&
         variant.schoolbook_words >= 1 && variant.schoolbook_words <= schoolbook_words.back() &&
         has(reductions, variant.after_product) && has(reductions, variant.after_square) &&
         (can_square_by_gfni || !variant.squares_by_gfni) && variant.squarings_at_once >= 1 &&
         variant.squarings_at_once <= (variant.squares_by_gfni ? most_squarings_at_once : 1) &&
         has(inline_limits, variant.inline_limit);
}

int VariantSpace::usual_schoolbook_words(int width) const {
  return std::min(width == lane_bytes ? 2 : width / 4, schoolbook_words.back());
}

Variant VariantSpace::fully_reducing(Variant variant) const {
  variant.working_bits = std::ranges::min(working_bits);
  if (variant.prepares) variant.after_product = reductions.back();
  variant.prepares = false;
  return variant;
}

Variant VariantSpace::first() const {
  const bool is_sparse = reductions.front() == Reduction::shifts;
  const bool prepares = is_sparse && !prepared_bits.empty() && prepared_bits.front() < 5 * 64;
  return {.vector_bytes = vector_bytes.front(),
          .working_bits = prepares ? prepared_bits.front() : working_bits.front(),
          .schoolbook_words = usual_schoolbook_words(vector_bytes.front()),
          .after_product = reductions.front(),
          .after_square = reductions.front(),
          .prepares = prepares,
          .squares_by_gfni = can_square_by_gfni && is_sparse,
          .reorders = is_emitted,
          .inline_limit = usual_inline_limit};
}

}  // namespace gfjit::jit
