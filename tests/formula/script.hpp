// A formula that is built in C++, and gives both its text and the reference's answers.
#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "formula/answers.hpp"
#include "formula/reference_field.hpp"

namespace gfjit::test {

// Its text has only the brackets that precedence needs.
struct Expression {
  enum class Binding { sum, product, sign, power, atom };
  // A row has the value of each name.
  using Row = std::vector<Words>;

  [[nodiscard]] std::string text_within(Binding least) const {
    return binding < least ? "(" + text + ")" : text;
  }
  // Another, whose value is a function of this one's.
  [[nodiscard]] Expression mapped(
      std::string whole, Binding its_binding,
      std::function<Words(const ReferenceField&, const Words&)> map) const {
    return {std::move(whole), its_binding,
            [inner = value, map = std::move(map)](const ReferenceField& field, const Row& row) {
              return map(field, inner(field, row));
            }};
  }

  std::string text;
  Binding binding = Binding::atom;
  std::function<Words(const ReferenceField&, const Row&)> value;
};

inline Expression joined(const Expression& a, char symbol, const Expression& b) {
  using enum Expression::Binding;
  const bool adds = symbol == '+' || symbol == '-';
  return {adds ? a.text + ' ' + symbol + ' ' + b.text_within(product)
               : a.text_within(product) + symbol + b.text_within(sign),
          adds ? sum : product,
          [=, left = a.value, right = b.value](const ReferenceField& field,
                                               const Expression::Row& row) {
            const Words x = left(field, row);
            const Words y = right(field, row);
            return adds ? field.add(x, symbol == '-' ? field.negate(y) : y)
                        : field.multiply(x, symbol == '/' ? field.invert(y) : y);
          }};
}
inline Expression operator+(const Expression& a, const Expression& b) { return joined(a, '+', b); }
inline Expression operator-(const Expression& a, const Expression& b) { return joined(a, '-', b); }
inline Expression operator*(const Expression& a, const Expression& b) { return joined(a, '*', b); }
inline Expression operator/(const Expression& a, const Expression& b) { return joined(a, '/', b); }

inline Expression operator-(const Expression& a) {
  return a.mapped("-" + a.text_within(Expression::Binding::sign), Expression::Binding::sign,
                  &ReferenceField::negate);
}
inline Expression raised(const Expression& a, const NTL::ZZ& exponent) {
  return a.mapped(a.text_within(Expression::Binding::atom) + "^" + decimal_of(exponent),
                  Expression::Binding::power, [=](const ReferenceField& field, const Words& x) {
                    return field.power(x, exponent);
                  });
}
inline Expression raised(const Expression& a, long exponent) {
  return raised(a, NTL::ZZ(exponent));
}
inline Expression frob(const Expression& a, long count) {
  return a.mapped(
      "frob(" + a.text + ", " + std::to_string(count) + ")", Expression::Binding::atom,
      [=](const ReferenceField& field, const Words& x) { return field.frobenius(x, count); });
}
inline Expression square_root(const Expression& a) {
  return {"sqrt(" + a.text + ")", Expression::Binding::atom, frob(a, -1).value};
}

// The field must outlive it.
class Script {
 public:
  explicit Script(const ReferenceField& field) : field_(&field) {}

  [[nodiscard]] Expression constant(const Words& a) const {
    return {field_->text_of(a), Expression::Binding::atom,
            [=](const ReferenceField&, const Expression::Row&) { return a; }};
  }
  [[nodiscard]] Expression constant(std::uint64_t low_word) const {
    return constant(field_->constant(low_word));
  }

  Expression in(const std::string& name, bool is_base = false) {
    return declare("in", {name, GFJIT_OPERAND_IN, is_base ? 1 : field_->words, is_base}, {});
  }
  Expression uniform(const std::string& name, bool is_base = false) {
    return declare("uniform", {name, GFJIT_OPERAND_UNIFORM, is_base ? 1 : field_->words, is_base},
                   {});
  }
  Expression out(const std::string& name, const Expression& value) {
    return declare("out", {name, GFJIT_OPERAND_OUT, field_->words}, value);
  }
  void sum(const std::string& name, const Expression& term) {
    declare("sum", {name, GFJIT_OPERAND_SUM, field_->words}, term);
  }
  Expression let(const std::string& name, const Expression& value) {
    if (value.value) statements_ += name + " = " + value.text + "\n";
    definitions_.push_back(value);
    return {name, Expression::Binding::atom,
            [slot = definitions_.size() - 1](const ReferenceField&, const Expression::Row& row) {
              return row[slot];
            }};
  }

  [[nodiscard]] std::string text() const { return declarations_ + "\n" + statements_; }

  // In the first row every array has a zero. In the second, each has the last uniform's value.
  [[nodiscard]] Answers answers(std::size_t rows, std::mt19937_64& rng) const {
    Answers all{field_->p, rows};
    std::vector<Operand> operands = operands_;
    Expression::Row row(definitions_.size());
    Words shared = field_->awkward(rng);
    const auto set = [&](const Operand& input, const Words& a) {
      row[input.slot] = input.column.is_base ? field_->constant(a[0]) : a;
    };
    for (const Operand& operand : operands) {
      if (operand.column.kind == GFJIT_OPERAND_UNIFORM) set(operand, shared = field_->awkward(rng));
    }
    for (std::size_t i = 0; i < rows; ++i) {
      for (const Operand& operand : operands) {
        if (operand.column.kind != GFJIT_OPERAND_IN) continue;
        set(operand, i == 0 ? field_->constant(0) : i == 1 ? shared : field_->awkward(rng));
      }
      for (std::size_t slot = 0; slot < row.size(); ++slot) {
        if (definitions_[slot].value) row[slot] = definitions_[slot].value(*field_, row);
      }
      for (auto& [column, slot] : operands)
        std::copy_n(row[slot].begin(), column.digits, std::back_inserter(column.values));
    }
    for (auto& [column, slot] : operands)
      (definitions_[slot].value ? all.outputs : all.inputs).push_back(std::move(column));
    return all;
  }

 private:
  struct Operand {
    Column column;
    std::size_t slot;
  };

  Expression declare(const std::string& keyword, const Column& column, const Expression& value) {
    declarations_ += keyword + (column.is_base ? " base " : " ") + column.name + "; ";
    operands_.push_back({column, definitions_.size()});
    return let(column.name, value);
  }

  const ReferenceField* field_;
  std::string declarations_;
  std::string statements_;
  std::vector<Operand> operands_;
  std::vector<Expression> definitions_;  // an input's has no value
};

}  // namespace gfjit::test
