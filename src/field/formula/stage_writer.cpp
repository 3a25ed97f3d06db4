#include "field/formula/stage_writer.hpp"

#include <stdexcept>

#include "field/field_constants.hpp"

namespace gfjit::field {

StageWriter::StageWriter(const BinaryField& field, std::size_t operands, std::size_t parts,
                         StageAbilities abilities)
    : FormulaWriter(operands, parts), trace_bits_(trace_bits(field)), abilities_(abilities) {}

StageWriter::Element StageWriter::cut(Barrier barrier, const Element& operands) {
  cuts_.back().end = formula.operations().size();
  cuts_.back().barrier = barrier;
  cuts_.back().operands = operands;
  cuts_.emplace_back();
  Element given(operands.size());
  for (Ref& part : given) part = formula.append({.kind = Formula::Kind::input});
  return given;
}

Formula::Ref StageWriter::carry(Ref factor) {
  Cut& stage = cuts_.back();
  if (stage.carried_in) throw std::logic_error("two divisions need a root between them");
  const Ref before = formula.append({.kind = Formula::Kind::input});
  stage.carried_in = before;
  stage.carried_out = formula.multiply(before, factor);
  return before;
}

// The second stage meets the records in the opposite order.
StageWriter::Element StageWriter::divide(const Polynomial& numerator, const Element& a) {
  if (!abilities_.carries_streams) return times(cut(Barrier::invert, a), {numerator});
  const Ref in_base = norm(a);
  const Ref prefix = carry(in_base);
  cuts_.back().numerator = numerator;
  cut(Barrier::invert_streams, {});
  return inverse(a, formula.multiply(prefix, carry(in_base)));
}

// (x + yu)^2 + x + yu is x^2 + x + y^2 + (y^2 + y) u, where y^2 = y + c[1]. Of the two roots y, one
// leaves a trace of 0 to solve for x.
StageWriter::Element StageWriter::quadratic_root(const Element& c) {
  if (!abilities_.solves_parts) return cut(Barrier::solve, c);
  if (c.size() == 1) return cut(Barrier::solve_part, c);
  const Ref known = formula.add(c[0], c[1]);
  const Ref y = cut(Barrier::solve_part, {c[1]})[0];
  const Ref rest = formula.add(y, known);
  const Ref miss = trace(rest);
  const Ref other_y = formula.add(y, miss);
  return {cut(Barrier::solve_part, {formula.add(rest, miss)})[0], other_y};
}

StagedFormula StageWriter::finish(std::initializer_list<Element> results,
                                  std::size_t kept_elements) {
  Cut& last = cuts_.back();
  last.end = formula.operations().size();
  for (const Element& result : results)
    last.operands.insert(last.operands.end(), result.begin(), result.end());
  return cut_into_stages(formula, cuts_, kept_elements * formula.parts());
}

}  // namespace gfjit::field
