#include "jit/lanes/sweep_evaluation.hpp"

#include <stdexcept>
#include <utility>

namespace gfjit::jit {

using field::Formula;

Evaluation::Evaluation(Slicing& slicing, const Formula& formula, const std::vector<bool>& is_needed,
                       Inputs inputs)
    : slicing_(slicing),
      formula_(formula),
      inputs_(std::move(inputs)),
      values_(formula.operations().size()) {
  for (Ref ref = 0; ref < values_.size(); ++ref) {
    if (!is_needed[ref] || is_leaf(ref)) continue;
    slicing.code.annotate(formula.describe(ref));
    values_[ref] = evaluate(formula.operations()[ref]);
  }
}

bool Evaluation::is_leaf(Ref ref) const {
  const Formula::Kind kind = formula_.operations()[ref].kind;
  return kind == Formula::Kind::input || kind == Formula::Kind::constant;
}

const Sliced& Evaluation::operator[](Ref ref) {
  std::optional<Sliced>& value = values_[ref];
  if (value) return *value;
  const Formula::Operation& leaf = formula_.operations()[ref];
  return value.emplace(leaf.kind == Formula::Kind::input ? inputs_.read(ref)
                                                         : slicing_.constant(leaf.constant));
}

const Sliced& Evaluation::reduced(Ref ref) {
  Sliced value = slicing_.reduced((*this)[ref]);
  return values_[ref].emplace(std::move(value));
}

Sliced Evaluation::product(Ref a, Ref b) {
  if (const Formula::Operation& other = formula_.operations()[b];
      other.kind == Formula::Kind::constant)
    return slicing_.times(reduced(a), other.constant);
  const Sliced first = reduced(a);
  if (const std::optional<Sliced> factor = inputs_.prepared(b))
    return slicing_.multiply(first, *factor);
  return slicing_.multiply(first, reduced(b));
}

Sliced Evaluation::evaluate(const Formula::Operation& operation) {
  if (operation.kind == Formula::Kind::multiply) return product(operation.a, operation.b);
  if (operation.kind == Formula::Kind::add || operation.kind == Formula::Kind::subtract) {
    const Sliced& first = (*this)[operation.a];
    const Sliced& second = (*this)[operation.b];
    return operation.kind == Formula::Kind::add ? slicing_.add(first, second)
                                                : slicing_.subtract(first, second);
  }
  const Sliced a = reduced(operation.a);
  switch (operation.kind) {
    case Formula::Kind::square:
      return slicing_.square(a, operation.count);
    case Formula::Kind::conjugate:
      return slicing_.conjugate(a, operation.count);
    case Formula::Kind::invert:
      return slicing_.invert(a);
    case Formula::Kind::shifts:
      return slicing_.shifts(a, operation.constant);
    case Formula::Kind::alternate_bits:
      return slicing_.alternate_bits(a, operation.count);
    case Formula::Kind::parity:
      return slicing_.parity(a, operation.constant);
    case Formula::Kind::either:
      return slicing_.either(a, reduced(operation.b));
    case Formula::Kind::unless_zero:
      return slicing_.unless_zero(a, reduced(operation.b));
    default:
      throw std::logic_error("a sweep cannot apply this operation");
  }
}

}  // namespace gfjit::jit
