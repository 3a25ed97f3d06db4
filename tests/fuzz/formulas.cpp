// The text of a formula, in fields of each kind. What is accepted must compute the same on the
// portable path and on the best target.
#include <gfjit/formula.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <gfjit/gfjit.hpp>
#include <memory>

#include "fuzz/reference.hpp"
#include "fuzz/targets.hpp"

namespace gfjit::fuzz {
namespace {

using OwnedFormula = std::unique_ptr<gfjit_formula, decltype(&gfjit_formula_free)>;

struct FormulaSetting {
  FormulaSetting(const char* name, std::uint32_t width, bool is_quadratic = false)
      : bits(width), reference(Reference::named(name, is_quadratic)) {
    gfjit_options options = estimated_options();
    options.quadratic = is_quadratic ? 1 : 0;
    for (const gfjit_isa isa : {GFJIT_ISA_PORTABLE, GFJIT_ISA_BEST}) {
      options.max_isa = isa;
      fields.emplace_back(name, options);
    }
  }

  std::uint32_t bits;
  Reference reference;
  std::vector<Field> fields;
};

std::vector<FormulaSetting> formula_settings() {
  std::vector<FormulaSetting> all;
  all.emplace_back("aes", 8);
  all.emplace_back("13", 16);
  all.emplace_back("ghash", 64);
  all.emplace_back("11", 64, true);
  all.emplace_back("p=7,m=3,w=3", 32);
  all.emplace_back("p=2^64-59,m=2,w=2", 64);
  return all;
}

// It lies within the text, or just past a line's end.
void check_place(const std::string& message, const std::string& text) {
  std::size_t line = 0;
  std::size_t column = 0;
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): both are checked below
  EXPECT(std::sscanf(message.c_str(), "line %zu, column %zu: ", &line, &column) == 2);
  const auto breaks = std::ranges::count_if(text, [](char c) { return c == '\n' || c == '\r'; });
  EXPECT(line >= 1 && line <= static_cast<std::size_t>(breaks) + 1);
  EXPECT(column >= 1 && column <= text.size() + 1);
}

// Null if it is refused.
OwnedFormula formula_of(const Field& field, const std::string& text, std::uint32_t bits) {
  gfjit_formula* formula = nullptr;
  const gfjit_status status = gfjit_formula_init(&formula, field.get(), text.c_str(), bits);
  if (status == GFJIT_ERROR_SYNTAX) check_place(gfjit_error_message(), text);
  EXPECT(succeeded(status, {GFJIT_ERROR_SYNTAX, GFJIT_ERROR_ARGUMENT}) == (formula != nullptr));
  return {formula, gfjit_formula_free};
}

// The outputs, for inputs that depend only on the seed.
std::vector<Bytes> outputs_of(const gfjit_formula* formula, const FormulaSetting& setting,
                              std::size_t count, std::uint64_t seed) {
  std::mt19937_64 rng(seed);
  const std::size_t digit_bytes = setting.bits / 8;
  const auto random_operand = [&](const gfjit_operand& operand) {
    const bool is_array = operand.kind == GFJIT_OPERAND_IN || operand.kind == GFJIT_OPERAND_OUT;
    Bytes bytes((is_array ? count : 1) * operand.bytes);
    for (std::size_t at = 0; at < bytes.size(); at += operand.bytes) {
      const Words element = setting.reference.random(rng);
      for (std::size_t i = 0; i < operand.bytes / digit_bytes; ++i)
        std::memcpy(&bytes[at + i * digit_bytes], &element.at(i), digit_bytes);
    }
    return bytes;
  };
  std::vector<Bytes> inputs;
  std::vector<const void*> sources;
  while (const gfjit_operand* input = gfjit_formula_input(formula, inputs.size()))
    sources.push_back(inputs.emplace_back(random_operand(*input)).data());
  std::vector<Bytes> outputs;
  std::vector<void*> destinations;
  while (const gfjit_operand* output = gfjit_formula_output(formula, outputs.size()))
    destinations.push_back(outputs.emplace_back(random_operand(*output)).data());
  EXPECT(!outputs.empty());
  gfjit_formula_fn(formula)(destinations.data(), sources.data(), count);
  return outputs;
}

bool check_formula(std::string_view input) {
  static const std::vector<FormulaSetting> settings = formula_settings();
  const FormulaSetting& setting = take_choice(input, settings);
  const std::string text(input.substr(0, input.find('\0')));
  const OwnedFormula portable = formula_of(setting.fields[0], text, setting.bits);
  const OwnedFormula best = formula_of(setting.fields[1], text, setting.bits);
  EXPECT((portable == nullptr) == (best == nullptr));
  if (best == nullptr) return false;
  for (const std::size_t count : {std::size_t{1}, 2 + text.size() % 70}) {
    EXPECT(outputs_of(portable.get(), setting, count, text.size()) ==
           outputs_of(best.get(), setting, count, text.size()));
  }
  return true;
}

// Every seed has an input a. One of its uses becomes a larger expression.
std::string with_larger_term(std::string input, std::mt19937_64& rng) {
  static constexpr std::array terms{"(a + b)", "(a - 1)",   "a*b",         "(b/a)",    "(-a)",
                                    "(a^-3)",  "(a^65535)", "frob(a, -1)", "(a*a)",    "(a^0)",
                                    "(0*a)",   "(a + a*b)", "b",           "1/(a + 1)"};
  const std::size_t start = std::min(input.find('='), input.size());
  const std::size_t at = input.find('a', start + rng() % (input.size() - start + 1));
  return at == std::string::npos ? input : input.replace(at, 1, terms[rng() % terms.size()]);
}

}  // namespace

Target formula_target() {
  return {check_formula,
          {with_choice(0, "in a, b; uniform r; out y; y = a + r*(b - a)"),
           with_choice(0, "\ufeffin a,b\r\nout y # S-box\r\ny = 0X63 − a⁻¹ × b² · a**4"),
           with_choice(1, "in a, b; out y, z; t = sqrt(a)/b; y = t^(-2) + 0x1fff; z = y*a"),
           with_choice(2, "in a, b; out y; sum s\ny = a*b + frob(a, 3)\ns = y*a + 1"),
           with_choice(3, "uniform b; in a; sum s; s = 0x7ff07ff/a + b^4194303"),
           with_choice(4, "in a; in base b; out y; y = [1, 2, 6]*a - 5*b/a"),
           with_choice(5, "in a; uniform base b; sum s; s = -a^2*b + 18446744073709551556")},
          {"in ",    "out ",
           "sum ",   "uniform ",
           "base ",  "frob(",
           "sqrt(",  "0x",
           "**",     "^-",
           "²",      "⁻",
           "−",      "×",
           "\u00a0", "\r\n",
           ";",      "#",
           "(",      ")",
           "[",      "18446744073709551616"},
          256,
          with_larger_term};
}

}  // namespace gfjit::fuzz
