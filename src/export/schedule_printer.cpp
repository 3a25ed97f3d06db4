#include "export/schedule_printer.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "export/c/locals.hpp"
#include "field/source_text.hpp"

namespace gfjit::exporting {
namespace {

using field::ArrayFormula;
using runtime::ArrayPlace;
using runtime::ArrayStep;

constexpr std::size_t longest_meaning = 32;

std::string indented(const std::string& lines) {
  std::string text;
  for (const char letter : lines)
    (text += text.empty() || text.back() == '\n' ? "  " : "") += letter;
  return text;
}

// An entry of the runner's table is a variable here. Entries count from the table's start.
class SchedulePrinter : ScheduledFormula {
 public:
  explicit SchedulePrinter(const ScheduledFormula& given)
      : ScheduledFormula(given),
        outputs_(formula.outputs.size()),
        first_temporary_(outputs_ + formula.inputs.size()) {}

  std::string body() {
    std::string zeros;
    for (std::size_t i = 0; i < outputs_; ++i) {
      if (!formula.outputs[i].is_array())
        zeros += fill("    memset(outputs[$i], 0, @WORDS * sizeof($digit));\n", i);
    }
    std::string text = zeros.empty() ? "  if (count == 0) return;\n"
                                     : "  if (count == 0) {\n" + zeros + "    return;\n  }\n";
    const bool has_blocks = schedule.block_rows != SIZE_MAX;
    if (group != 0 && schedule.once.empty() && schedule.steps.size() == 1 && !has_blocks)
      return text + "  " + link(*schedule.steps[0].kernel) + "(outputs, inputs, count / " +
             std::to_string(group) + ");\n";

    std::string once;
    std::string steps;
    rows_ = has_blocks ? "rows" : "count";
    for (const ArrayStep& step : schedule.once) once += "{\n" + indented(on_one_row(step)) + "}\n";
    for (const ArrayStep& step : schedule.steps) steps += on_rows(step);
    if (has_blocks) {
      for (const std::size_t entry : used_) {
        if (entry < first_temporary_ && operand(entry).is_array())
          steps += name(entry) + " += " + length(entry) + " * rows;\n";
      }
      const std::string block = std::to_string(schedule.block_rows);
      steps = "for (size_t rows; count > 0; count -= rows) {\n  rows = count < " + block +
              " ? count : " + block + ";\n" + indented(steps) + "}\n";
    }
    for (std::size_t i = 0; i < outputs_; ++i) {
      if (!formula.outputs[i].is_array())
        steps += digits.store() + fill("(($digit *)outputs[$i], $name);\n", i);
    }
    return text + constants_ + indented(declarations() + once + steps);
  }

 private:
  [[nodiscard]] const ArrayFormula::Operand& operand(std::size_t entry) const {
    return entry < outputs_ ? formula.outputs[entry] : formula.inputs[entry - outputs_];
  }
  // The suffixes keep a user's names apart from C's words and from our own.
  [[nodiscard]] std::string name(std::size_t entry) const {
    if (entry >= first_temporary_) return "held" + std::to_string(entry - first_temporary_);
    return operand(entry).name + (entry < outputs_ ? "_out" : "_in");
  }
  [[nodiscard]] std::string length(std::size_t entry) const {
    return entry < first_temporary_ && operand(entry).is_base ? "1" : kernels.source.macro("WORDS");
  }
  [[nodiscard]] std::string fill(std::string_view text, std::size_t entry) const {
    return kernels.source.fill(text, {{"name", name(entry)},
                                      {"digit", digits.type()},
                                      {"length", length(entry)},
                                      {"block", schedule.block_rows},
                                      {"i", entry < outputs_ ? entry : entry - outputs_}});
  }
  [[nodiscard]] bool is_sum(std::size_t entry) const {
    return entry < outputs_ && !operand(entry).is_array();
  }

  std::string address(std::size_t entry, bool is_by_row) {
    used_.insert(entry);
    return is_by_row ? name(entry) + " + " + length(entry) + " * row" : name(entry);
  }

  [[nodiscard]] std::string declarations() const {
    std::string text =
        used_.lower_bound(outputs_) == used_.lower_bound(first_temporary_) ? "(void)inputs;\n" : "";
    for (const std::size_t entry : used_) {
      if (entry >= first_temporary_) {
        text += fill(!schedule.temporaries[entry - first_temporary_] ? "$digit $name[@WORDS];\n"
                     : group == 0 ? "$digit $name[$block * @WORDS];\n"
                                  : "__attribute__((aligned(64))) $digit $name[$block * @WORDS];\n",
                     entry);
      } else if (entry < outputs_) {
        text += fill(is_sum(entry) ? "uint64_t $name[@WORDS] = {0};\n"
                                   : "$digit *$name = ($digit *)outputs[$i];\n",
                     entry);
      } else {
        text += fill(operand(entry).is_array()
                         ? "const $digit *$name = (const $digit *)inputs[$i];\n"
                         : "$digit $name[$length];\nmemcpy($name, inputs[$i], sizeof $name);\n",
                     entry);
      }
    }
    return text;
  }

  std::string on_rows(const ArrayStep& step) {
    const std::string each_row = "for (size_t row = 0; row < " + rows_ + "; ++row) ";
    if (step.kind == ArrayStep::Kind::invert) {
      meanings_[step.nodes[0]] = meaning_of(formula.nodes[step.nodes[0]]);
      const std::size_t from = outputs_ + step.reads[0].entry;
      const std::string out = address(step.writes[0].entry, false);
      std::string a = address(from, false);
      std::string text;
      if (step.reads[0].digits < formula.words) {
        text = kernels.source.fill(
            "for (size_t i = 0; i < @WORDS * $rows; ++i) $out[i] = i % @WORDS == 0 ? $a[i / "
            "@WORDS] : 0;\n",
            {{"rows", rows_}, {"out", out}, {"a", std::exchange(a, out)}});
      }
      return text + batch_inversion() + "(" + out + ", " + a + ", " + rows_ + ");\n";
    }
    const std::string body = step.kernel == nullptr ? on_one_row(step) : call_of(step);
    return (step.kernel != nullptr && group != 0 ? "" : each_row) + "{\n" + indented(body) + "}\n";
  }

  // A kernel stores its share of each sum.
  std::string call_of(const ArrayStep& step) {
    const auto past = [](const std::vector<ArrayPlace>& places) {
      return std::to_string(
          places.empty() ? 1 : std::ranges::max(places, {}, &ArrayPlace::entry).entry + 1);
    };
    std::string text = "void *to[" + past(step.writes) + "] = {0};\nconst void *from[" +
                       past(step.reads) + "] = {0};\n";
    std::string sums;
    for (const ArrayPlace& place : step.reads)
      text += "from[" + std::to_string(place.entry) +
              "] = " + address(outputs_ + place.entry, place.is_array && group == 0) + ";\n";
    for (const ArrayPlace& place : step.writes) {
      std::string to = address(place.entry, place.is_array && group == 0);
      if (is_sum(place.entry)) {
        to += "_share";
        text += digits.type() + " " + to + "[" + length(place.entry) + "];\n";
        sums += digits.load() + "(term, " + to + ", " + length(place.entry) + ");\n";
        sums += add_to_sum(place.entry, "term");
      }
      text += "to[" + std::to_string(place.entry) + "] = " + to + ";\n";
    }
    text += link(*step.kernel) + "(to, from" +
            (group == 0 ? "" : ", " + rows_ + " / " + std::to_string(group)) + ");\n";
    return sums.empty() ? text : text + kernels.source.fill("uint64_t term[@WORDS];\n") + sums;
  }

  std::string add_to_sum(std::size_t entry, const std::string& term) {
    const std::string sum = address(entry, false);
    return kernels.kernel("add") + "(" + sum + ", " + sum + ", " + term + ");\n";
  }

  std::string constant(ArrayFormula::Ref ref) {
    std::string own = "constant" + std::to_string(formula.nodes[ref].number);
    if (declared_.insert(ref).second)
      constants_ +=
          kernels.source.fill("  static const uint64_t $name[@WORDS] = $words;\n",
                              {{"name", own}, {"words", in_braces(formula.constant(ref))}});
    return own;
  }

  std::string function_for(const ArrayFormula::Node& node) {
    switch (node.kind) {
      case ArrayFormula::Kind::add:
        return kernels.kernel("add");
      case ArrayFormula::Kind::subtract:
        return kernels.kernel("subtract");
      case ArrayFormula::Kind::multiply:
        return kernels.kernel("multiply");
      case ArrayFormula::Kind::frobenius:
        return kernels.frobenius(node.number);
      default:
        return kernels.kernel("invert");
    }
  }

  // In the user's names, for a comment.
  [[nodiscard]] std::string meaning_of(const ArrayFormula::Node& node) const {
    using Kind = ArrayFormula::Kind;
    const auto term = [&](ArrayFormula::Ref ref) -> std::string {
      const ArrayFormula::Node& own = formula.nodes[ref];
      if (own.kind == Kind::input) return formula.inputs[own.number].name;
      if (own.kind == Kind::constant)
        return formula.words == 1 ? field::hex_literal(formula.constant(ref)[0])
                                  : "constant" + std::to_string(own.number);
      const auto known = meanings_.find(ref);
      if (known == meanings_.end()) return "...";
      const bool is_bare =
          node.kind == Kind::add || own.kind == Kind::frobenius || known->second == "...";
      return is_bare ? known->second : "(" + known->second + ")";
    };
    if (node.kind == Kind::invert) return "1 / " + term(node.a);
    if (node.kind == Kind::frobenius)
      return "frob(" + term(node.a) + ", " + std::to_string(node.number) + ")";
    return term(node.a) +
           (node.kind == Kind::add        ? " + "
            : node.kind == Kind::subtract ? " - "
                                          : " * ") +
           term(node.b);
  }

  // An output may be an input, so a row is read before any of it is stored.
  std::string on_one_row(const ArrayStep& step) {
    std::map<ArrayFormula::Ref, std::size_t> uses;
    std::map<ArrayFormula::Ref, ArrayPlace> places;
    std::map<ArrayFormula::Ref, std::string> names;
    for (const ArrayPlace& place : step.reads) places.emplace(place.value, place);
    for (const ArrayPlace& place : step.writes) ++uses[place.value];
    for (const ArrayFormula::Ref ref : step.nodes)
      formula.nodes[ref].for_each_operand([&](ArrayFormula::Ref operand) { ++uses[operand]; });

    Locals locals;
    std::string text;
    const auto value = [&](ArrayFormula::Ref ref, bool is_stored) -> std::string {
      if (const auto known = names.find(ref); known != names.end()) return known->second;
      if (formula.nodes[ref].kind == ArrayFormula::Kind::constant) return constant(ref);
      const ArrayPlace& place = places.at(ref);
      std::string at = address(outputs_ + place.entry, place.is_array);
      if (digits.are_words() && place.digits == formula.words && !is_stored) return at;
      names[ref] = locals.take();
      text += digits.load() + "(" + names[ref] + ", " + at + ", " + length(outputs_ + place.entry) +
              ");\n";
      return names[ref];
    };
    for (const ArrayFormula::Ref ref : step.nodes) {
      const ArrayFormula::Node& node = formula.nodes[ref];
      if (node.is_leaf()) continue;
      std::string operands;
      node.for_each_operand(
          [&](ArrayFormula::Ref operand) { operands += ", " + value(operand, false); });
      node.for_each_operand([&](ArrayFormula::Ref operand) {
        if (--uses[operand] == 0 && names.contains(operand)) locals.release(names[operand]);
      });
      names[ref] = locals.take();
      const std::string meaning = meaning_of(node);
      text += function_for(node) + "(" + names[ref] + operands;
      text += "); /* " + meaning + " */\n";
      meanings_[ref] = meaning.size() > longest_meaning ? "..." : meaning;
    }
    std::string stores;
    for (const ArrayPlace& place : step.writes) {
      const std::string result = value(place.value, true);
      stores += is_sum(place.entry) ? add_to_sum(place.entry, result)
                                    : digits.store() + "(" + address(place.entry, place.is_array) +
                                          ", " + result + ");\n";
    }
    return locals.declarations(kernels.source.macro("WORDS"), 0) + text + stores;
  }

  std::size_t outputs_;
  std::size_t first_temporary_;
  std::string rows_;  // the variable that counts a block's
  std::set<std::size_t> used_;
  std::set<ArrayFormula::Ref> declared_;
  std::map<ArrayFormula::Ref, std::string> meanings_;
  std::string constants_;
};

}  // namespace

std::string define_schedule(const ScheduledFormula& scheduled, const std::string& key) {
  return scheduled.kernels.source.define(key, [&](const std::string& self) {
    const std::string group = std::to_string(scheduled.group);
    return (scheduled.group == 0 ? "\n/* The formula, one row at a time. */"
                                 : "\n/* The formula in lanes, for a count that is a multiple of " +
                                       group + ". */") +
           "\nstatic void " + self + "(" + array_parameters + ") {\n" +
           SchedulePrinter(scheduled).body() + "}\n";
  });
}

}  // namespace gfjit::exporting
