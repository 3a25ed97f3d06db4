#include "export/contents.hpp"
#include "field/source_text.hpp"
#include "jit/encoding/cpu_check.hpp"

namespace gfjit::exporting {
namespace {

// In lines of a comment. A word is cut only if it is longer than a line.
std::string wrapped(std::string_view text, const std::string& margin) {
  constexpr std::size_t width = 92;
  std::string lines;
  while (!text.empty()) {
    std::size_t end = text.size();
    if (end > width) end = std::min(text.substr(0, width + 1).rfind(' '), width);
    if (end == 0) end = 1;
    lines += margin + field::comment_text(text.substr(0, end)) + "\n";
    text.remove_prefix(end + (end < text.size() && text[end] == ' ' ? 1 : 0));
  }
  return lines;
}

std::string layout_of(const runtime::Arithmetic& field) {
  std::string text =
      field.is_binary()
          ? "Bit i, counting from the low bit of the first word, stands for x^i. The bits above "
            "the degree are 0."
          : "The words are the coefficients, with the constant first, and each is below p.";
  if (field.parts() == 2)
    text.insert(0,
                "For a + bu, the first half of them is a and the second is b. Each half is laid "
                "out as in the base field. ");
  return text;
}

std::string operand_lines(const std::vector<field::ArrayFormula::Operand>& operands,
                          const std::string& table) {
  constexpr std::array roles{"an array", "one element", "an array",
                             "one element, summed over all rows"};
  std::string text;
  for (std::size_t i = 0; const field::ArrayFormula::Operand& operand : operands) {
    text += " * " + table + "[" + std::to_string(i++) + "] is " +
            field::comment_text(operand.name) + ", " + roles.at(operand.kind) +
            (operand.is_base ? " in GF(p), of one integer each" : "") + ".\n";
  }
  return text;
}

std::string comment_on(const ExportedFunction& function) {
  if (!function.formula) return "/* " + function.comment + " */\n";
  const runtime::CompiledFormula& compiled = function.formula->compiled;
  std::string text = "/* On `count` rows, with elements in uint" +
                     std::to_string(8 * compiled.digit_bytes) + "_t:\n *\n";
  for (std::string_view rest = function.comment; !rest.empty();) {
    std::string line(rest.substr(0, rest.find('\n')));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    std::ranges::replace_if(
        line, [](char letter) { return letter == '\t' || letter == '\r'; }, ' ');
    // Before a line's end, a backslash would join the next.
    line.erase(line.find_last_not_of(" \\") + 1);
    text += wrapped(line, " *   ");
  }
  return text + " *\n" + operand_lines(compiled.formula.inputs, "inputs") +
         operand_lines(compiled.formula.outputs, "outputs") + " */\n";
}

}  // namespace

std::string header_of(const Contents& contents) {
  CSource source(contents.name);
  const runtime::Arithmetic& field = contents.field.arithmetic;
  std::string declarations;
  bool has_formulas = false;
  for (const ExportedFunction& function : contents.functions) {
    if (function.formula && !std::exchange(has_formulas, true))
      declarations += R"(
/* In a formula, an output array may be the same as an input array, and must not otherwise overlap
 * one. Single elements may lie anywhere. If `count` is 0 it only sets each sum to 0. a/0 is 0. */
)";
    declarations += "\n" + comment_on(function) + "void " + source.symbol(function.name) + "(" +
                    function.parameters() + ");\n";
  }
  std::string build = source.fill(" *   cc -O2 main.c $name.c\n", {{"name", contents.name}});
  if (contents.tuned_for) {
    build = source.fill(
        " *   cc -O2 main.c $name.c ${name}_tuned.S\n *\n$needs"
        " * Define @ASSUME_CPU to run it without a check of the CPU, or @NO_TUNED to leave it "
        "out.\n",
        {{"name", contents.name},
         {"needs", wrapped(std::string("The tuned code is for ELF systems on ") +
                               (contents.tuned_for->isa == jit::Isa::neon ? "AArch64" : "x86-64") +
                               ", with " + jit::features_of(*contents.tuned_for) +
                               ". Anywhere else the plain C runs, and gives the same results.",
                           " * ")}});
  }
  return source.fill(
      R"(
/*
$title *
$build *
$layout *
 * `out` may be the same array as an operand, and must not otherwise overlap one. No function can
 * fail, uses the heap or needs a call at start-up, and any thread may call any of them. An element
 * that is out of range is memory-safe, and gives an unspecified result.
 */
#ifndef @INCLUDED
#define @INCLUDED

#include <stddef.h>
#include <stdint.h>

#define @CHARACTERISTIC $p
#define @DEGREE $degree
#define @WORDS $words

/* $timing */
#define @CONSTANT_TIME $constant_time

/* The read-only tables of the plain C and of the tuned code. The budget for each is $budget bytes. */
#define @PLAIN_TABLE_BYTES $plain_bytes
#define @TUNED_TABLE_BYTES $tuned_bytes

#ifdef __cplusplus
extern "C" {
#endif
$declarations
/* 1 if these functions run the tuned code here, and 0 if they run the plain C. */
int ${name}_is_tuned(void);

#ifdef __cplusplus
}
#endif

#endif
)",
      {{"name", contents.name},
       {"title",
        wrapped("Arithmetic in " + contents.field.planner->title() + ". To build it:", " * ")},
       {"build", build},
       {"layout",
        wrapped("An element is " + source.macro("WORDS") + " words. " + layout_of(field), " * ")},
       {"p", std::to_string(field.characteristic) + (field.characteristic >> 31 == 0 ? "" : "u")},
       {"degree", field.shape.degree()},
       {"words", field.shape.words()},
       {"timing", contents.is_constant_time
                      ? "No branch and no address depends on an element."
                      : "Timing can leak an element. Export with --constant-time if that matters."},
       {"constant_time", contents.is_constant_time ? 1 : 0},
       {"budget", contents.field.request.budget_bytes},
       {"plain_bytes", contents.plain_table_bytes},
       {"tuned_bytes", contents.tuned_table_bytes},
       {"declarations", declarations}});
}

}  // namespace gfjit::exporting
