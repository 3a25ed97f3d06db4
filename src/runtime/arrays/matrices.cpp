#include "runtime/arrays/matrices.hpp"

#include <algorithm>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "runtime/calls/element_calls.hpp"

namespace gfjit::runtime {
namespace {

using field::ArrayFormula;

void check_size(std::size_t rows, std::size_t columns) {
  if (std::min(rows, columns) == 0 || std::max(rows, columns) > GFJIT_MATRIX_MAX_SIZE)
    throw std::invalid_argument("a matrix of " + std::to_string(rows) + " by " +
                                std::to_string(columns) + " is outside the limit of 1 to " +
                                std::to_string(GFJIT_MATRIX_MAX_SIZE) + " rows and columns");
}

void check_entries(const Arithmetic& field, const std::uint64_t* entries, std::size_t rows,
                   std::size_t columns) {
  const std::size_t first = find_unreduced(field, entries, rows * columns);
  if (first < rows * columns)
    throw std::invalid_argument("the entry in row " + std::to_string(first / columns) +
                                ", column " + std::to_string(first % columns) +
                                " is not reduced: " + field.unreduced_cause());
}

std::size_t most_rows_in_band(const Arithmetic& field, const jit::Target& target, int digit_bytes) {
  // In words a sum is not reduced, so it has twice the words, each in two halves.
  const bool is_in_bytes = jit::has_byte_lanes(digit_bytes);
  const int sum = is_in_bytes ? digit_bytes : static_cast<int>(4 * field.shape.words());
  // Two inputs and their products, with the nibbles and the tables where there is no GFNI.
  const int others = is_in_bytes ? (target.gfni ? 2 : 3) * digit_bytes + 3 : sum + 2;
  return static_cast<std::size_t>(std::max((target.vector_registers() - others) / sum, 1));
}

}  // namespace

ArrayFormula matrix_formula(const Arithmetic& field, const jit::Target& target, int digit_bytes,
                            const std::uint64_t* entries, std::size_t rows, std::size_t columns) {
  using Kind = ArrayFormula::Kind;
  check_size(rows, columns);
  const std::size_t words = field.shape.words();
  if (rows * columns * words * sizeof *entries > GFJIT_FORMULA_MAX_CONSTANT_BYTES)
    throw std::invalid_argument(field::too_many_constants);
  check_entries(field, entries, rows, columns);

  ArrayFormula formula{.words = words, .is_matrix = true};
  for (std::uint32_t column = 0; column < columns; ++column) {
    formula.inputs.push_back(
        {.name = "x" + std::to_string(column), .value = formula.append({.number = column})});
  }
  const std::size_t most = most_rows_in_band(field, target, digit_bytes);
  const std::size_t bands = (rows + most - 1) / most;
  for (std::size_t band = 0; band < bands; ++band) {
    const std::size_t first = rows * band / bands;
    std::vector<std::optional<ArrayFormula::Ref>> sums(rows * (band + 1) / bands - first);
    for (std::size_t column = 0; column < columns; ++column) {
      for (std::size_t row = first; std::optional<ArrayFormula::Ref> & sum : sums) {
        const std::uint64_t* entry = entries + (row++ * columns + column) * words;
        const bool is_long = field::mask_unless_zero(entry + 1, words - 1) != 0;
        if (!is_long && entry[0] == 0) continue;
        ArrayFormula::Ref term = formula.inputs[column].value;
        if (is_long || entry[0] != 1)
          term = formula.append({Kind::multiply, term, formula.append_constant(entry)});
        sum = sum ? formula.append({Kind::add, *sum, term}) : term;
      }
    }
    for (const std::optional<ArrayFormula::Ref>& sum : sums) {
      formula.outputs.push_back({"y" + std::to_string(formula.outputs.size()), GFJIT_OPERAND_OUT,
                                 false, sum ? *sum : formula.append_constant(ElementWords().data()),
                                 static_cast<std::uint32_t>(band)});
    }
  }
  return formula;
}

// Gauss and Jordan's elimination, on the matrix with the identity beside it. A pivot of 0 is mended
// by adding later rows, which in constant time are all added, times 0 or 1.
bool invert_matrix(const Arithmetic& field, const ArrayCalls& arrays, std::uint64_t* inverse,
                   const std::uint64_t* entries, std::size_t size) {
  check_size(size, size);
  check_entries(field, entries, size, size);
  // With two conditions, the compiler could branch on the secret one first.
  const auto is_known_zero = [hidden = field.hides_exponents ? UINT64_MAX : 0](std::uint64_t bit) {
    return field::opaque(bit | hidden) == 0;
  };
  const std::size_t words = field.shape.words();
  std::vector<std::uint64_t> both(2 * size * size * words);
  const auto at = [&](std::size_t row, std::size_t column) {
    return &both[(2 * size * row + column) * words];
  };
  const auto is_nonzero = [&](const std::uint64_t* a) {
    return field::mask_unless_zero(a, words) & 1;
  };
  for (std::size_t row = 0; row < size; ++row) {
    std::copy_n(entries + row * size * words, size * words, at(row, 0));
    *at(row, size + row) = 1;
  }

  std::uint64_t has_inverse = 1;
  std::size_t end = size;  // no row that has been a pivot's has an entry from here on
  for (std::size_t pivot = 0; pivot < size; ++pivot) {
    ElementWords factor{};
    const auto add_row = [&](std::size_t to, std::size_t from) {
      arrays.multiply_add(at(to, pivot), at(from, pivot), factor.data(), at(to, pivot),
                          end - pivot);
    };
    end = std::max(end, size + pivot + 1);
    for (std::size_t row = pivot + 1; row < size; ++row) {
      factor[0] = 1 ^ is_nonzero(at(pivot, pivot));
      if (is_known_zero(factor[0])) break;
      end = std::max(end, size + row + 1);
      add_row(pivot, row);
    }
    has_inverse &= is_nonzero(at(pivot, pivot));
    field.invert(factor.data(), at(pivot, pivot));
    arrays.multiply_add<std::uint64_t>(at(pivot, pivot), at(pivot, pivot), factor.data(), nullptr,
                                       end - pivot);
    for (std::size_t row = 0; row < size; ++row) {
      if (row == pivot || is_known_zero(is_nonzero(at(row, pivot)))) continue;
      std::copy_n(at(row, pivot), words, factor.begin());
      if (!field.is_binary()) field.negate(factor.data(), factor.data());
      add_row(row, pivot);
    }
  }
  if (has_inverse == 0) return false;
  for (std::size_t row = 0; row < size; ++row)
    std::copy_n(at(row, size), size * words, inverse + row * size * words);
  return true;
}

}  // namespace gfjit::runtime
