#include "jit/oef/oef_lowering.hpp"

#include <algorithm>
#include <stdexcept>

#include "jit/oef/oef_products.hpp"
#include "jit/oef/residue_inversion.hpp"

namespace gfjit::jit {
namespace {

bool has_several_products(const field::Formula& formula) {
  using Kind = field::Formula::Kind;
  return std::ranges::count_if(formula.operations(), [](const auto& operation) {
           return operation.kind == Kind::multiply || operation.kind == Kind::square;
         }) > 1;
}

class OefLowering {
 public:
  OefLowering(Program& program, const field::Formula& formula, const field::Oef& field,
              const Target& target, const OefVariant& variant, const field::ResidueInverse& inverse)
      : formula_(formula),
        field_(field),
        inverse_(inverse),
        code_(program, target),
        sums_(code_, field.base, variant),
        products_(sums_, field, variant, has_several_products(formula)) {}

  // Nothing is stored until all is read, so the result may overwrite an operand.
  Routine run(const Signature& signature) {
    KernelPort port(code_, formula_, signature);
    for (std::size_t operand = 0; operand < formula_.operands(); ++operand) {
      for (std::size_t part = 0; part < formula_.parts(); ++part)
        values_.push_back(load(port, operand, part));
    }
    while (values_.size() < formula_.operations().size()) {
      code_.annotate(formula_.describe(values_.size()));
      values_.push_back(evaluate(formula_.operations()[values_.size()]));
    }
    code_.annotate("the result");
    std::vector<Value> words;
    for (const field::Formula::Ref result : formula_.results()) {
      for (const Residue& coefficient : values_[result])
        words.push_back(sums_.value_of(coefficient));
    }
    if (port.takes_words) return code_.finish("kernel", words, Routine::Kind::kernel);
    const auto digit = static_cast<std::size_t>(port.digit_bytes);
    const std::size_t m = field_.words();
    for (std::size_t i = 0; i < words.size(); ++i) {
      const auto [address, offset] = port.result(i / m, m * digit);
      code_.store_digit(port.digit_bytes, address, offset + i % m * digit, words[i]);
    }
    return code_.finish("kernel", {}, Routine::Kind::kernel);
  }

 private:
  Residues load(KernelPort& port, std::size_t operand, std::size_t part) {
    const auto digit = static_cast<std::size_t>(port.digit_bytes);
    const Value address = port.operand(operand);
    Residues element(field_.words());
    if (port.takes_words) return {{1, address}};
    if (port.is_residue(operand) && part > 0) return element;
    for (std::size_t i = 0; i < (port.is_residue(operand) ? 1 : element.size()); ++i)
      element[i] = {
          1, code_.load_digit(port.digit_bytes, address, (part * element.size() + i) * digit)};
    return element;
  }

  Residues combine(const Residues& a, const Residues& b, bool subtracts) {
    Residues sum(a.size());
    for (std::size_t i = 0; i < a.size(); ++i) {
      ResidueTerms terms{{a[i].factor, a[i].value},
                         {subtracts ? field_.base.negate(b[i].factor) : b[i].factor, b[i].value}};
      sums_.merge(terms);
      sum[i] = sums_.sum(terms);
    }
    return sum;
  }

  Residues conjugate(const Residues& a, int count) {
    std::vector<ResidueTerms> rows(a.size());
    for (std::size_t i = 0; const auto& image : field_.conjugation(count)) {
      for (const auto& [place, factor] : image)
        rows[place].push_back({field_.base.multiply(a[i].factor, factor), a[i].value});
      ++i;
    }
    Residues result;
    for (ResidueTerms& terms : rows) {
      sums_.merge(terms);
      result.push_back(sums_.sum(terms));
    }
    return result;
  }

  // In an extension, a product by a cofactor follows, and that takes 0 to 0.
  Value inverse_of(Value a) {
    const Value inverse = invert_residue(sums_.out, field_.base, inverse_, a);
    if (field_.degree > 1) return inverse;
    return sums_.out.if_less(a, sums_.out.word(1), a, inverse);
  }

  Residues evaluate(const field::Formula::Operation& operation) {
    using Kind = field::Formula::Kind;
    const Residues& a = values_[operation.a];
    const Residues& b = values_[operation.b];
    const std::size_t m = field_.words();
    Residues result(m);
    switch (operation.kind) {
      case Kind::constant:
        for (std::size_t i = 0; i < m; ++i)
          result[i] = {operation.constant.word(static_cast<int>(i))};
        return result;
      case Kind::add:
      case Kind::subtract:
        return combine(a, b, operation.kind == Kind::subtract);
      case Kind::multiply:
        return products_.multiply(
            a, b, operation.count == 0 ? m : static_cast<std::size_t>(operation.count));
      case Kind::square:
        return products_.multiply(a, a, m);
      case Kind::conjugate:
        return conjugate(a, operation.count);
      case Kind::invert_residue:
        result[0] = {1, inverse_of(sums_.value_of(a[0]))};
        return result;
      default:
        throw std::logic_error("an extension field has no such operation");
    }
  }

  const field::Formula& formula_;
  const field::Oef& field_;
  const field::ResidueInverse& inverse_;
  Builder code_;
  ResidueSums sums_;
  OefProducts products_;
  std::vector<Residues> values_;
};

}  // namespace

Program lower(const field::Formula& formula, const field::Oef& field, const Target& target,
              const OefVariant& variant, const field::ResidueInverse& inverse,
              const Signature& signature) {
  Program program{.routines = {Routine()},
                  .constants = {},
                  .tables = inverse.table,
                  .has_word_arithmetic = true};
  program.title = field.name() + " " + formula.name;
  Routine kernel = OefLowering(program, formula, field, target, variant, inverse).run(signature);
  program.routines.front() = std::move(kernel);
  return program;
}

}  // namespace gfjit::jit
