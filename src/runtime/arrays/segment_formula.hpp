// A segment of a user's formula, in the terms of a backend.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "field/formula/formula_writer.hpp"
#include "runtime/arrays/schedule.hpp"
#include "runtime/calls/arithmetic.hpp"

namespace gfjit::runtime {

class SegmentWriter {
 public:
  // They outlive it.
  SegmentWriter(const field::ArrayFormula& formula, const Arithmetic& field,
                const jit::Backend& backend, int digit_bytes);

  jit::Sweep sweep(const ArrayStep& segment);
  // For one row, with the signature below.
  field::Formula formula(const ArrayStep& segment);
  [[nodiscard]] jit::Signature signature(const ArrayStep& segment) const;

 private:
  using Element = field::FormulaWriter::Element;

  [[nodiscard]] field::FormulaWriter::Constant constant(field::ArrayFormula::Ref ref) const;
  Element write(field::FormulaWriter& writer, const field::ArrayFormula::Node& node);
  Element value_of(field::FormulaWriter& writer, field::ArrayFormula::Ref ref);
  field::Formula::Ref raise(field::FormulaWriter& writer, field::Formula::Ref part, int count);

  const field::ArrayFormula& formula_;
  const field::BinaryField* binary_ = nullptr;
  const Arithmetic& field_;
  std::size_t parts_;
  int digit_bytes_;
  std::vector<Element> values_;  // by node
  std::optional<field::Polynomial> root_of_x_;
};

}  // namespace gfjit::runtime
