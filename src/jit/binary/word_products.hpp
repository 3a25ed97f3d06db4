// Packs 64-bit carry-less products into vector lanes. Every multiplication and every fold is a sum
// of rows, each a word times a polynomial.
#pragma once

#include <limits>
#include <span>

#include "jit/binary/lane_poly.hpp"

namespace gfjit::jit {

// Some bits of a polynomial, from a byte on. Those after them in their last byte are zero.
struct Slice {
  int first_byte = 0;
  int bits = 0;

  friend bool operator==(const Slice&, const Slice&) = default;
};

// digit * factor * x^(64 * column)
struct Row {
  Slice digit;  // a word at most
  Slice factor;
  int column = 0;
};

// The words of a product that its user needs. The others may come out wrong.
struct Columns {
  int first = 0;
  int end = std::numeric_limits<int>::max();
};

// How many rows share an instruction, where the last columns leave lanes to spare.
int copies_of_columns(int columns, int rows, int lanes);

LanePoly sum_of_rows(Builder& code, const LanePoly& digits, const LanePoly& factors,
                     std::span<const Row> rows, int width, Columns needed = {});

}  // namespace gfjit::jit
