// Writes formulas that may also divide and solve quadratic equations, in a field of odd degree or
// its extension. The same text serves one element at a time, or one in each vector lane.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <vector>

#include "field/formula/formula_writer.hpp"
#include "field/formula/staged_formula.hpp"

namespace gfjit::field {

// What a formula's runner can do, beside calling the field's kernels.
struct StageAbilities {
  bool carries_streams = false;  // for Montgomery's trick
  bool solves_parts = false;
};

class StageWriter : public FormulaWriter {
 public:
  // `field` is the base of an extension.
  StageWriter(const BinaryField& field, std::size_t operands, std::size_t parts,
              StageAbilities abilities = {});

  // The trace of a part, in its own field.
  Ref trace(Ref part) { return formula.parity(part, trace_bits_, "a trace"); }
  // numerator / a, for an `a` that is not 0.
  Element divide(const Polynomial& numerator, const Element& a);
  // Either root of z^2 + z = c, for a c of trace 0.
  Element quadratic_root(const Element& c);

  // The results replace the inputs, which come after so many elements of the record.
  StagedFormula finish(std::initializer_list<Element> results, std::size_t kept_elements = 0);

 private:
  // Gives what the barrier makes of its operands.
  Element cut(Barrier barrier, const Element& operands);
  // Multiplies the carried value by a factor. Gives the value from before.
  Ref carry(Ref factor);

  Polynomial trace_bits_;
  StageAbilities abilities_;
  std::vector<Cut> cuts_{1};  // the last is that of the stage being written
};

}  // namespace gfjit::field
