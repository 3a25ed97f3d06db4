#include "runtime/arrays/segment_formula.hpp"

#include <algorithm>
#include <utility>

#include "field/field_constants.hpp"

namespace gfjit::runtime {

using field::ArrayFormula;
using field::Formula;
using field::FormulaWriter;

SegmentWriter::SegmentWriter(const ArrayFormula& formula, const Arithmetic& field,
                             const jit::Backend& backend, int digit_bytes)
    : formula_(formula),
      field_(field),
      parts_(field.parts()),
      digit_bytes_(digit_bytes),
      values_(formula.nodes.size()) {
  if (const auto* const of = dynamic_cast<const jit::BinaryBackend*>(&backend))
    binary_ = &of->field;
}

FormulaWriter::Constant SegmentWriter::constant(ArrayFormula::Ref ref) const {
  const std::size_t words = formula_.words / parts_;
  FormulaWriter::Constant parts;
  while (parts.size() < parts_)
    parts.emplace_back(formula_.constant(ref).subspan(parts.size() * words, words));
  return parts;
}

SegmentWriter::Element SegmentWriter::value_of(FormulaWriter& writer, ArrayFormula::Ref ref) {
  return formula_.nodes[ref].kind == ArrayFormula::Kind::constant ? writer.constant(constant(ref))
                                                                  : values_[ref];
}

// In lanes of bytes every power of Frobenius costs the same. Elsewhere a root costs a few
// squarings, and has no loop.
Formula::Ref SegmentWriter::raise(FormulaWriter& writer, Formula::Ref part, int count) {
  constexpr int squarings_for_root = 4;
  constexpr int most_roots = 16;
  const int roots = binary_->degree() - count;
  if (count == 0) return part;
  if (jit::has_byte_lanes(digit_bytes_) || roots > most_roots ||
      count <= squarings_for_root * roots)
    return writer.formula.square(part, count);
  if (!root_of_x_) root_of_x_ = field::square_root_of_x(*binary_);
  for (int i = 0; i < roots; ++i)
    part = writer.square_root(part, writer.formula.constant(root_of_x_.value()));
  return part;
}

SegmentWriter::Element SegmentWriter::write(FormulaWriter& writer, const ArrayFormula::Node& node) {
  using Kind = ArrayFormula::Kind;
  const Element a = value_of(writer, node.a);
  const auto count = static_cast<int>(node.number);
  switch (node.kind) {
    case Kind::add:
      return writer.add(a, value_of(writer, node.b));
    case Kind::subtract:
      return writer.subtract(a, value_of(writer, node.b));
    case Kind::multiply:
      if (node.a == node.b) return writer.square(a);
      if (binary_ != nullptr && formula_.nodes[node.b].kind == Kind::constant)
        return writer.times(a, constant(node.b));
      return writer.multiply(a, value_of(writer, node.b));
    case Kind::frobenius:
      if (binary_ == nullptr) return writer.frobenius(a, count);
      return writer.conjugate(a, count, [&](Formula::Ref part) {
        return raise(writer, part, count % binary_->degree());
      });
    default:
      return {writer.formula.append({.kind = Formula::Kind::invert, .a = a[0]})};
  }
}

Formula SegmentWriter::formula(const ArrayStep& segment) {
  // A formula has at least one operand, even if nothing reads it.
  FormulaWriter writer(std::max<std::size_t>(segment.reads.size(), 1), parts_, field_.step);
  for (std::size_t operand = 0; const ArrayPlace& place : segment.reads) {
    Element& value = values_[place.value] = writer.input(operand++);
    if (parts_ == 2 && place.digits < formula_.words) value[1] = writer.formula.constant({});
  }
  for (const ArrayFormula::Ref ref : segment.nodes)
    values_[ref] = write(writer, formula_.nodes[ref]);
  Element results;
  for (const ArrayPlace& place : segment.writes)
    std::ranges::copy(value_of(writer, place.value), back_inserter(results));
  return writer.finish(std::move(results));
}

jit::Signature SegmentWriter::signature(const ArrayStep& segment) const {
  jit::Signature signature(jit::Convention::tables);
  signature.digit_bytes = digit_bytes_;
  for (const ArrayPlace& place : segment.reads)
    signature.inputs.push_back({place.entry, place.digits < formula_.words});
  signature.inputs.resize(std::max<std::size_t>(segment.reads.size(), 1));
  for (const ArrayPlace& place : segment.writes) signature.outputs.push_back(place.entry);
  return signature;
}

jit::Sweep SegmentWriter::sweep(const ArrayStep& segment) {
  using Access = jit::Sweep::Access;
  jit::Sweep sweep{.name = "groups", .formula = formula(segment), .form = jit::Sweep::Form::tables};
  const FormulaWriter inputs(0, parts_);
  for (const ArrayPlace& place : segment.reads) {
    sweep.operands.push_back({.access = place.is_array ? Access::packed : Access::uniform,
                              .reads = inputs.input(sweep.operands.size()),
                              .entry = place.entry,
                              .is_residue = place.digits < formula_.words});
  }
  const Element results = sweep.formula.results();
  for (auto next = results.begin(); const ArrayPlace& place : segment.writes) {
    const auto first = std::exchange(next, next + static_cast<std::ptrdiff_t>(parts_));
    sweep.operands.push_back({.access = place.is_array ? Access::packed : Access::total,
                              .writes = {first, next},
                              .entry = place.entry});
  }
  return sweep;
}

}  // namespace gfjit::runtime
