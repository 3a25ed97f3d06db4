// Lets a formula on records of field elements be written as arithmetic.
#pragma once

#include <array>
#include <cstddef>
#include <initializer_list>
#include <utility>

#include "field/formula/formula_writer.hpp"

namespace gfjit::curve {

// Each operation goes into the formula as it is made.
struct Coordinate {
  field::FormulaWriter* writer = nullptr;
  field::Formula::Ref ref = 0;

  [[nodiscard]] Coordinate with(field::Formula::Ref other) const { return {writer, other}; }
  [[nodiscard]] Coordinate squared() const { return with(writer->formula.square(ref, 1)); }
  [[nodiscard]] Coordinate unless_zero(Coordinate test) const {
    return with(writer->formula.unless_zero(ref, test.ref));
  }
  // Bits are 0 or 1.
  [[nodiscard]] Coordinate is_zero() const { return with(writer->is_zero({{ref}})); }
  [[nodiscard]] Coordinate chooses(Coordinate if_set, Coordinate otherwise) const {
    return with(writer->select(ref, {if_set.ref}, {otherwise.ref})[0]);
  }

  friend Coordinate operator+(Coordinate a, Coordinate b) {
    return a.with(a.writer->formula.add(a.ref, b.ref));
  }
  friend Coordinate operator*(Coordinate a, Coordinate b) {
    return a.with(a.writer->formula.multiply(a.ref, b.ref));
  }
  friend Coordinate operator|(Coordinate a, Coordinate b) {
    return a.with(a.writer->formula.either(a.ref, b.ref));
  }
  friend Coordinate operator+(Coordinate a, const field::Polynomial& b) {
    return a.with(a.writer->plus({a.ref}, {b})[0]);
  }
  friend Coordinate operator*(Coordinate a, const field::Polynomial& b) {
    return a.with(a.writer->times({a.ref}, {b})[0]);
  }
  // It spends nothing on a factor of 0.
  [[nodiscard]] Coordinate plus_multiple(Coordinate b, const field::Polynomial& factor) const {
    return factor.is_zero() ? *this : *this + b * factor;
  }
};

template <std::size_t parts>
class RecordWriter {
 public:
  explicit RecordWriter(std::size_t operands) : writer_(operands, parts) {}

  std::array<Coordinate, parts> operand(std::size_t number) {
    std::array<Coordinate, parts> record;
    for (std::size_t i = 0; i < parts; ++i) record[i] = {&writer_, number * parts + i};
    return record;
  }

  field::Formula finish(std::initializer_list<Coordinate> results) {
    field::FormulaWriter::Element refs;
    for (const Coordinate& result : results) refs.push_back(result.ref);
    return writer_.finish(std::move(refs));
  }

 private:
  field::FormulaWriter writer_;
};

}  // namespace gfjit::curve
