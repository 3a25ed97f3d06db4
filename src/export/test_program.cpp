// The program of known answers. They come from the host's own field, which has passed its check
// against the reference arithmetic.
#include <algorithm>
#include <random>

#include "export/contents.hpp"
#include "export/digits.hpp"
#include "runtime/arrays/row_calls.hpp"
#include "runtime/calls/element_calls.hpp"

namespace gfjit::exporting {
namespace {

using Words = std::vector<std::uint64_t>;

// They repeat down a formula's arrays. The number is odd, so that no two groups are alike.
constexpr std::size_t sample_rows = 7;
// Past two groups of any target's lanes, with part of a third.
constexpr std::size_t formula_rows = 2 * 64 + 35;

constexpr std::string_view program_text = R"(
/* Checks the export against known answers. It exits with 0 if all are right. Build it as a program,
 * with the compiler and the flags that you use for the export. */
#include <stdio.h>
#include <string.h>

#include "$name.h"

enum { SAMPLES = $samples };
$checks
static int report(const char *name, int right) {
  if (!right) printf("%s is wrong\n", name);
  return right;
}

int main(void) {
  int right = 1;
$calls  printf("$name: the %s %s\n", ${name}_is_tuned() ? "tuned code" : "plain C",
         right ? "gave every known answer" : "FAILED");
  return !right;
}
)";

constexpr std::string_view kernel_check_text = R"(
static int check$number(void) {
  static const uint64_t a[SAMPLES * @WORDS] = $a;
$declare_b  static const uint64_t answers[SAMPLES * @WORDS] = $answers;
  for (size_t i = 0; i < SAMPLES * @WORDS; i += @WORDS) {
    uint64_t out[@WORDS], same[@WORDS];
    $function(out, a + i$b);
    memcpy(same, a + i, sizeof same);
    $function(same, same$b);
    if (memcmp(out, answers + i, sizeof out) != 0 || memcmp(out, same, sizeof out) != 0) return 0;
  }
  return 1;
}
)";

constexpr std::string_view formula_check_text = R"(
/* The samples repeat down each array. The answer for a sum is that of the first row, and then that
 * of all rows. */
static int check$number(void) {
  enum { ROWS = $rows, INPUTS = $inputs, OUTPUTS = $outputs, SIZE = SAMPLES * @WORDS };
  static const $digit samples[INPUTS * SIZE] = $given;
  static const $digit answers[OUTPUTS * SIZE] = $answers;
  static const unsigned char lengths[INPUTS] = $lengths;
  static const unsigned char sums[OUTPUTS] = $sums;
  static $digit in[INPUTS][ROWS * @WORDS], out[OUTPUTS][ROWS * @WORDS];
  const void *inputs[INPUTS];
  void *outputs[OUTPUTS];
  for (size_t i = 0; i < INPUTS; ++i) {
    const size_t period = SAMPLES * (size_t)lengths[i];
    for (size_t k = 0; k < ROWS * @WORDS; ++k) in[i][k] = samples[i * SIZE + k % period];
    inputs[i] = in[i];
  }
  for (size_t i = 0; i < OUTPUTS; ++i) outputs[i] = out[i];
  for (size_t count = 1; count <= ROWS; count += ROWS - 1) {
    $function(outputs, inputs, count);
    for (size_t i = 0; i < OUTPUTS; ++i) {
      const $digit *answer = answers + i * SIZE + (sums[i] && count > 1 ? @WORDS : 0);
      for (size_t k = 0; k < (sums[i] ? 1 : count) * @WORDS; ++k) {
        if (out[i][k] != answer[k % SIZE]) return 0;
      }
    }
  }
  return 1;
}
)";

class KnownAnswers {
 public:
  explicit KnownAnswers(const Contents& contents)
      : source_(contents.name), field_(contents.field.arithmetic), words_(field_.shape.words()) {}

  std::string check_of(const ExportedFunction& function, std::size_t number) {
    if (!function.formula) return of_kernel(function, number);
    return runtime::with_digit(function.formula->compiled.digit_bytes, [&]<class Digit>(Digit) {
      return of_formula<Digit>(function, number);
    });
  }

 private:
  // Among random elements, it has 0, 1 and the greatest, from the row `first_edge` on.
  Words samples(std::size_t length, std::size_t first_edge) {
    const std::uint64_t greatest = field_.is_binary() ? UINT64_MAX : field_.characteristic - 1;
    Words all(sample_rows * words_);
    for (std::size_t row = 0; row < sample_rows; ++row) {
      std::uint64_t* const element = &all[row * length];
      for (std::size_t i = 0; i < length; ++i) {
        element[i] = field_.is_binary() ? random_() : random_() % field_.characteristic;
        if (row == first_edge || row == first_edge + 1) element[i] = i == 0 ? row - first_edge : 0;
        if (row == sample_rows - 1) element[i] = greatest;
      }
      if (field_.is_binary()) field_.shape.clear_excess(element);
    }
    return all;
  }

  std::string of_kernel(const ExportedFunction& function, std::size_t number) {
    Words a = samples(words_, 0);
    const Words b = samples(words_, 2);
    Words answers(a.size());
    for (std::size_t at = 0; at < a.size(); at += words_) {
      std::uint64_t* const out = &answers[at];
      if (function.name == "invert") field_.invert(out, &a[at]);
      if (function.name == "multiply") field_.multiply(out, &a[at], &b[at]);
      if (function.name == "square") field_.square(out, &a[at]);
      if (function.name == "sqrt") field_.square_root(out, &a[at]);
      if (function.name != "solve") continue;
      field_.square(out, &a[at]);
      field_.add(&a[at], &a[at], out);
      runtime::solve_quadratic(field_, out, &a[at]);
    }
    return source_.fill(
        kernel_check_text,
        {{"number", number},
         {"function", source_.symbol(function.name)},
         {"a", in_braces(a)},
         {"answers", in_braces(answers)},
         {"b", function.takes_two() ? ", b + i" : ""},
         {"declare_b", function.takes_two()
                           ? source_.fill("  static const uint64_t b[SAMPLES * @WORDS] = $b;\n",
                                          {{"b", in_braces(b)}})
                           : ""}});
  }

  template <class Digit>
  std::string of_formula(const ExportedFunction& function, std::size_t number) {
    const field::ArrayFormula& formula = function.formula->compiled.formula;
    const std::size_t size = sample_rows * words_;
    Words given;
    Words lengths;
    std::vector<std::vector<Digit>> arrays;
    std::vector<const void*> inputs;
    std::vector<void*> outputs;
    // C has no empty array, so a formula with no input gets one that it does not read.
    while (inputs.size() < std::max<std::size_t>(formula.inputs.size(), 1)) {
      const bool is_base = !formula.inputs.empty() && formula.inputs[inputs.size()].is_base;
      const std::size_t length = lengths.emplace_back(is_base ? 1 : words_);
      const Words own = samples(length, 1 + inputs.size() % 4);
      given.insert(given.end(), own.begin(), own.end());
      std::vector<Digit>& array = arrays.emplace_back(formula_rows * words_);
      for (std::size_t k = 0; k < array.size(); ++k)
        array[k] = static_cast<Digit>(own[k % (sample_rows * length)]);
      inputs.push_back(array.data());
    }
    Words is_sum;
    for (const field::ArrayFormula::Operand& output : formula.outputs) {
      is_sum.push_back(output.is_array() ? 0 : 1);
      outputs.push_back(arrays.emplace_back(formula_rows * words_).data());
    }
    Words answers(outputs.size() * size);
    for (const std::size_t count : {std::size_t{1}, formula_rows}) {
      function.formula->function(outputs.data(), inputs.data(), count);
      for (std::size_t i = 0; i < outputs.size(); ++i)
        std::copy_n(static_cast<const Digit*>(outputs[i]), is_sum[i] != 0 ? words_ : size,
                    &answers[i * size + (count > 1 ? is_sum[i] * words_ : 0)]);
    }
    return source_.fill(formula_check_text, {{"number", number},
                                             {"function", source_.symbol(function.name)},
                                             {"digit", Digits{source_, sizeof(Digit)}.type()},
                                             {"rows", formula_rows},
                                             {"inputs", inputs.size()},
                                             {"outputs", outputs.size()},
                                             {"given", in_braces(given)},
                                             {"answers", in_braces(answers)},
                                             {"lengths", in_braces(lengths)},
                                             {"sums", in_braces(is_sum)}});
  }

  CSource source_;
  const runtime::Arithmetic& field_;
  std::size_t words_;
  std::mt19937_64 random_{1};
};

}  // namespace

std::string test_program_of(const Contents& contents) {
  KnownAnswers answers(contents);
  CSource source(contents.name);
  std::string checks;
  std::string calls;
  for (std::size_t number = 0; const ExportedFunction& function : contents.functions) {
    checks += answers.check_of(function, ++number);
    calls += source.fill("  right &= report(\"$function\", check$number());\n",
                         {{"function", source.symbol(function.name)}, {"number", number}});
  }
  return source.fill(
      program_text,
      {{"name", contents.name}, {"samples", sample_rows}, {"checks", checks}, {"calls", calls}});
}

}  // namespace gfjit::exporting
