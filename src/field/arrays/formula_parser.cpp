#include "field/arrays/formula_parser.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <stdexcept>
#include <utility>

#include "field/arrays/formula_numbers.hpp"
#include "field/excerpt.hpp"

namespace gfjit::field {
namespace {

bool is_reserved(std::string_view word) {
  return std::ranges::count(operand_keywords, word) > 0 || word == "base" || word == "frob" ||
         word == "sqrt";
}

class FormulaParser {
 public:
  FormulaParser(std::string_view text, const ElementShape& shape, std::uint64_t characteristic)
      : text_(text), shape_(shape), characteristic_(characteristic) {
    formula_.words = shape.words();
  }

  ArrayFormula run() {
    const Mark start = text_.start();
    while (text_.next_statement()) {
      const auto* const keyword = std::ranges::find(operand_keywords, text_.next_word());
      if (keyword == operand_keywords.end()) {
        read_assignment();
      } else {
        read_declaration(static_cast<gfjit_operand_kind>(keyword - operand_keywords.begin()));
      }
    }
    if (formula_.outputs.empty())
      text_.fail_at(start, "the formula has no output: declare one with 'out' or 'sum'");
    for (ArrayFormula::Operand& output : formula_.outputs) {
      const auto& [name, meaning] = *names_.find(output.name);
      if (!meaning.value)
        text_.fail_at(FormulaCursor::mark_of(name),
                      "the output " + quote_excerpt(name) + " is never assigned");
      output.value = meaning.value.value_or(0);
    }
    return std::move(formula_);
  }

 private:
  using Kind = ArrayFormula::Kind;
  using Mark = FormulaCursor::Mark;
  using Ref = ArrayFormula::Ref;

  struct Meaning {
    std::optional<gfjit_operand_kind> kind;  // none for a temporary
    std::optional<Ref> value;
  };

  // An expression in brackets, as far as it has been read.
  struct Open {
    std::string_view function = {};
    std::optional<Ref> sum = {};
    bool subtracts = false;
    std::optional<Ref> product = {};
    bool divides = false;
    bool negates = false;
  };

  std::string_view take_name() {
    const std::string_view name = text_.next_word();
    if (name.empty() || text_.at_digit()) text_.fail_for("a name");
    if (is_reserved(name)) fail_as_reserved(name);
    return text_.take(name.size());
  }

  [[noreturn]] void fail_as_reserved(std::string_view word) const {
    text_.fail_at(FormulaCursor::mark_of(word),
                  quote_excerpt(word) + " is reserved, and cannot be a name");
  }

  void read_declaration(gfjit_operand_kind kind) {
    const std::string_view keyword = text_.take(text_.next_word().size());
    if (text_.at("=")) fail_as_reserved(keyword);
    const bool is_input = kind == GFJIT_OPERAND_IN || kind == GFJIT_OPERAND_UNIFORM;
    const bool is_base = text_.next_word() == "base";
    if (is_base) {
      const std::string_view word = text_.take(text_.next_word().size());
      if (text_.next_word().empty()) fail_as_reserved(word);
      if (characteristic_ == 2)
        text_.fail_at(FormulaCursor::mark_of(word), "'base' is only for fields over an odd prime");
      if (!is_input)
        text_.fail_at(FormulaCursor::mark_of(word), "'base' is only for 'in' and 'uniform'");
    }
    do {
      const std::string_view name = take_name();
      if (formula_.inputs.size() + formula_.outputs.size() == GFJIT_FORMULA_MAX_OPERANDS)
        refuse_beyond(FormulaCursor::mark_of(name), GFJIT_FORMULA_MAX_OPERANDS, "operands");
      const auto [known, is_new] = names_.try_emplace(name, Meaning{kind, {}});
      if (!is_new)
        text_.fail_at(FormulaCursor::mark_of(name),
                      quote_excerpt(name) +
                          (known->second.kind ? " is already declared, at "
                                              : " must be declared before it is assigned, at ") +
                          text_.place_of(FormulaCursor::mark_of(known->first)));
      if (is_input)
        known->second.value =
            formula_.append({.number = static_cast<std::uint32_t>(formula_.inputs.size())});
      (is_input ? formula_.inputs : formula_.outputs)
          .push_back({std::string(name), kind, is_base, known->second.value.value_or(0)});
    } while (text_.accept(","));
    if (!text_.at_end()) text_.fail_for("',' or the end of the declaration");
  }

  void read_assignment() {
    const std::string_view name = take_name();
    if (!text_.accept("="))
      text_.fail_for(
          "'=' after " + quote_excerpt(name) +
          (text_.next_word().empty() ? "" : ", which is none of in, uniform, out and sum"));
    if (const auto known = names_.find(name); known != names_.end() && known->second.value) {
      const bool is_input =
          known->second.kind == GFJIT_OPERAND_IN || known->second.kind == GFJIT_OPERAND_UNIFORM;
      text_.fail_at(FormulaCursor::mark_of(name),
                    quote_excerpt(name) + (is_input ? " is an input, and cannot be assigned"
                                                    : " is already assigned"));
    }
    const Ref value = read_expression();
    if (!text_.at_end()) text_.fail_for("an operator or the end of the statement");
    names_[name].value = value;
  }

  [[noreturn]] void refuse_beyond(Mark mark, unsigned limit, const char* what) const {
    text_.refuse_at(mark,
                    "the formula has more than the limit of " + std::to_string(limit) + " " + what);
  }

  Ref operate(const ArrayFormula::Node& node) {
    if (++operations_ > GFJIT_FORMULA_MAX_OPERATIONS)
      refuse_beyond(text_.mark(), GFJIT_FORMULA_MAX_OPERATIONS, "operations");
    return formula_.append(node);
  }

  Ref constant(Mark mark, const std::vector<std::uint64_t>& element) {
    if (!formula_.has_room_for_constant()) text_.refuse_at(mark, too_many_constants);
    return formula_.append_constant(element.data());
  }

  Ref read_leaf() {
    const Mark start = text_.mark();
    if (text_.at_digit() || text_.at("["))
      return constant(start, read_constant(text_, shape_, characteristic_));
    if (text_.next_word().empty()) text_.fail_for("a name, a constant or '('");
    const std::string_view name = take_name();
    const auto known = names_.find(name);
    if (known == names_.end())
      text_.fail_at(
          start,
          text_.at("(")
              ? "unknown function " + quote_excerpt(name) + ": the functions are frob and sqrt"
              : "unknown name " + quote_excerpt(name) +
                    (formula_.inputs.empty() ? ": declare it first, with 'in' or 'uniform'" : ""));
    const auto& [kind, value] = known->second;
    if (kind == GFJIT_OPERAND_SUM)
      text_.fail_at(start, "the sum " + quote_excerpt(name) + " cannot be read");
    if (!value) text_.fail_at(start, quote_excerpt(name) + " is read before it is assigned");
    return value.value_or(0);
  }

  Ref with_power(Ref base) {
    std::optional<ArrayFormula::Exponent> exponent = accept_exponent(text_);
    if (!exponent) return base;
    if (const Mark second = text_.mark(); accept_exponent(text_))
      text_.fail_at(second, "a power of a power is ambiguous: add brackets, as in (a^2)^3");
    formula_.exponents.push_back(std::move(*exponent));
    return operate(
        {Kind::power, base, 0, static_cast<std::uint32_t>(formula_.exponents.size() - 1)});
  }

  bool accept_opening(std::vector<Open>& open) {
    const Mark start = text_.mark();
    const std::string_view word = text_.next_word();
    const bool is_function = word == "frob" || word == "sqrt";
    if (!is_function && !text_.at("(")) return false;
    if (word == "sqrt" && characteristic_ != 2)
      text_.fail_at(start, "sqrt is only for binary fields");
    text_.take(word.size());
    if (!text_.accept("(")) text_.fail_for("'(' after the function " + quote_excerpt(word));
    if (open.size() > GFJIT_FORMULA_MAX_NESTING)
      text_.refuse_at(start, "brackets are nested deeper than the limit of " +
                                 std::to_string(GFJIT_FORMULA_MAX_NESTING));
    open.push_back({word});
    return true;
  }

  Ref close(std::string_view function, Ref value) {
    ArrayFormula::Exponent count{{{1}}, true};
    if (function == "frob") {
      if (!text_.accept(",")) text_.fail_for("',' and a count, as in frob(a, 1)");
      count = read_integer(text_, "count");
    }
    if (!text_.accept(")")) text_.fail_for("')'");
    if (function.empty()) return value;
    const std::uint64_t degree = shape_.degree();
    const Natural rest = count.size % Natural{{degree}};
    const std::uint64_t size = rest.is_zero() ? 0 : rest.words[0];
    return operate(
        {Kind::frobenius, value, 0,
         static_cast<std::uint32_t>(count.is_negative ? (degree - size) % degree : size)});
  }

  // Joins a factor to what is open. It gives the whole expression, unless an operator follows.
  std::optional<Ref> join(Open& open, Ref value) {
    if (std::exchange(open.negates, false)) {
      if (!zero_) zero_ = constant(text_.mark(), std::vector<std::uint64_t>(formula_.words));
      value = operate({Kind::subtract, zero_.value_or(0), value});
    }
    if (open.divides) value = formula_.append({Kind::invert, value});
    if (open.product) value = operate({Kind::multiply, *open.product, value});
    open.divides = text_.accept("/") || text_.accept("÷");
    open.product = open.divides || text_.accept_times() || text_.accept("⊗") || text_.accept("∗")
                       ? std::optional(value)
                       : std::nullopt;
    if (open.product) return std::nullopt;
    if (open.sum) value = operate({open.subtracts ? Kind::subtract : Kind::add, *open.sum, value});
    open.subtracts = text_.accept_minus();
    open.sum = value;
    return open.subtracts || text_.accept("+") || (characteristic_ == 2 && text_.accept("⊕"))
               ? std::nullopt
               : open.sum;
  }

  // It keeps a stack of its own, so that deep brackets need none of the thread's.
  Ref read_expression() {
    std::vector<Open> open(1);
    for (;;) {
      if (text_.accept_minus()) {
        open.back().negates = !open.back().negates;
      } else if (!text_.accept("+") && !accept_opening(open)) {
        for (Ref value = read_leaf();
             const std::optional<Ref> whole = join(open.back(), with_power(value));) {
          if (open.size() == 1) return *whole;
          value = close(open.back().function, *whole);
          open.pop_back();
        }
      }
    }
  }

  FormulaCursor text_;
  ElementShape shape_;
  std::uint64_t characteristic_;
  ArrayFormula formula_;
  std::map<std::string_view, Meaning> names_;  // each key lies where the text first has it
  std::size_t operations_ = 0;
  std::optional<Ref> zero_;
};

}  // namespace

ArrayFormula parse_formula(std::string_view text, const ElementShape& shape,
                           std::uint64_t characteristic) {
  if (text.size() > GFJIT_FORMULA_MAX_TEXT_BYTES)
    throw std::invalid_argument("the formula's text is longer than the limit of " +
                                std::to_string(GFJIT_FORMULA_MAX_TEXT_BYTES >> 20) + " MiB");
  return FormulaParser(text, shape, characteristic).run();
}

}  // namespace gfjit::field
