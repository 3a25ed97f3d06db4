#include "export/kernels.hpp"

#include <algorithm>
#include <locale>
#include <utility>

#include "export/c/binary.hpp"
#include "export/c/odd.hpp"
#include "runtime/binary/binary_planner.hpp"
#include "runtime/calls/element_calls.hpp"

namespace gfjit::exporting {
namespace {

std::string ladder_name(std::size_t count) { return "Frobenius " + std::to_string(count); }

// The terms that the planner's labels use.
std::string inversion_legend(const runtime::FieldPlanner& planner, const field::Formula& formula) {
  const auto has_label = [&](char first) {
    return std::ranges::any_of(formula.operations(), [&](const field::Formula::Operation& made) {
      return made.label.starts_with(first);
    });
  };
  std::string text = "/* 1/a, or 0 for 0.";
  if (formula.parts() == 2) text += " It is the conjugate of a over its norm, which has one part.";
  if (dynamic_cast<const runtime::BinaryPlanner*>(&planner) != nullptr) {
    if (has_label('n'))
      text +=
          "\n * nk is the norm in GF(2^k), and ck is the product of the conjugates that made it.";
    if (has_label('b'))
      text +=
          "\n * In Itoh and Tsujii's chain, b1 is the value to invert and bk is b1^(2^k - 1).\n"
          " * In GF(2^m), 1/b1 is then the square of b(m - 1).";
  } else if (has_label('b')) {
    text +=
        "\n * nk is the norm in GF(p^k), and bj[k] is the product of the first j conjugates of nk.";
  }
  return text + " */\n";
}

}  // namespace

Kernels::Kernels(CSource& given, const runtime::FieldPlanner& decided, std::string prefix)
    : source(given), planner(decided), prefix_(std::move(prefix)) {
  for (runtime::PlannedKernel& planned : planner.kernels()) {
    const std::string name = planned.formula.name;
    planned_.emplace(name, std::move(planned));
  }
}

std::string Kernels::key(std::string name) const { return name.insert(0, prefix_); }

std::string Kernels::kernel(const std::string& name) {
  const auto [symbol, is_new] = symbols_.try_emplace(name);
  if (!is_new) return symbol->second;
  runtime::PlannedKernel& planned = planned_.at(name);
  for (char& letter : planned.formula.name)
    letter = letter == ' ' ? '_' : std::tolower(letter, std::locale::classic());
  is_constant_time = is_constant_time && planned.backend->is_constant_time(planned.formula);
  return symbol->second = write(planned);
}

// As runtime::frobenius.
std::string Kernels::frobenius(std::size_t count) {
  if (planned_.contains(ladder_name(count))) return kernel(ladder_name(count));
  if (count == 1) return kernel("square");
  return source.define(
      key("conjugate_by_steps_" + std::to_string(count)), [&](const std::string& self) {
        std::vector<std::size_t> ladder;
        for (std::size_t step = field.shape.degree(); step > 0; --step) {
          if (planned_.contains(ladder_name(step))) ladder.push_back(step);
        }
        runtime::FrobeniusRoute route{.left = count};
        if (field.is_binary())
          route = runtime::frobenius_route(field.shape, count, ladder.empty() ? 0 : ladder.back());
        std::string body;
        const auto repeat = [&](const std::string& name, std::size_t times) {
          if (times > 1) body += "  for (int i = 0; i < " + std::to_string(times) + "; ++i)";
          if (times > 0) body += (times > 1 ? " " : "  ") + kernel(name) + "(out, out);\n";
        };
        if (route.conjugates)
          body += source.fill("  for (size_t i = 0; i < $n; ++i) out[i] ^= out[$n + i];\n",
                              {{"n", field.shape.part_words()}});
        repeat("square root", route.roots);
        for (const std::size_t step : ladder) {
          repeat(ladder_name(step), route.left / step);
          route.left %= step;
        }
        repeat("square", route.left);
        return source.fill(R"(
/* a^($p^$count) */
static void $self(uint64_t *out, const uint64_t *a) {
  memmove(out, a, @WORDS * sizeof *out);
$body}
)",
                           {{"self", self},
                            {"p", field.is_binary() ? "2" : "p"},
                            {"count", count},
                            {"body", body}});
      });
}

std::string PlainKernels::write(const runtime::PlannedKernel& planned) {
  const field::Formula& formula = planned.formula;
  const std::string comment = formula.name == "invert" ? inversion_legend(planner, formula) : "";
  std::string suffix = formula.parts() == 1 ? "" : "_part";
  if (const auto* const odd = dynamic_cast<const jit::OefBackend*>(planned.backend.get())) {
    OddArithmetic arithmetic(source, odd->field, odd->inverse, suffix);
    return define_formula(arithmetic, key(formula.name), formula, comment);
  }
  const field::BinaryField& works_in =
      dynamic_cast<const jit::BinaryBackend&>(*planned.backend).field;
  if (works_in.modulus() != dynamic_cast<const runtime::BinaryPlanner&>(planner).field.modulus())
    suffix = "_in_mirror";
  BinaryArithmetic arithmetic(source, works_in, suffix);
  return define_formula(arithmetic, key(formula.name), formula, comment);
}

TunedKernels::TunedKernels(Kernels& plain, const runtime::FieldPlanner& decided)
    : Kernels(plain.source, decided, "tuned_"),
      file(decided.request.target, source.symbol(key(""))),
      plain_(plain) {}

std::string TunedKernels::kernel(const std::string& name) {
  return name == "add" || name == "subtract" ? plain_.kernel(name) : Kernels::kernel(name);
}

std::vector<std::string> TunedKernels::link(const jit::Kernel& first,
                                            const std::vector<std::string>& names,
                                            const std::string& parameters,
                                            std::span<const std::byte> tables) {
  std::vector<std::string> symbols;
  symbols.reserve(names.size());
  const auto declaration = [&](const std::string& self) {
    return "\n" + source.macro("IN_ASSEMBLY") + " void " + self + "(" + parameters + ");\n";
  };
  for (const std::string& name : names) symbols.push_back(source.define(key(name), declaration));
  file.add(first.program(), symbols, tables);
  return symbols;
}

std::string TunedKernels::write(const runtime::PlannedKernel& planned) {
  const std::size_t bytes = planned.backend->table_bytes(planned.formula);
  std::vector<std::uint64_t> memory(field::words_for_bits(8 * bytes));
  const std::span tables = std::as_writable_bytes(std::span(memory));
  planned.backend->write_tables(planned.formula, tables.first(bytes));
  table_bytes += tables.size();
  return link(code.add(*planned.backend, planned.formula), {planned.formula.name},
              std::string("uint64_t *out, const uint64_t *a") +
                  (planned.formula.operands() == 2 ? ", const uint64_t *b" : ""),
              tables)
      .front();
}

}  // namespace gfjit::exporting
