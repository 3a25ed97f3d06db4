#include "export/export.hpp"

#include <stdexcept>

#include "export/c/words.hpp"
#include "export/contents.hpp"
#include "export/formulas.hpp"
#include "export/names.hpp"
#include "field/source_text.hpp"
#include "runtime/extend/planners.hpp"

namespace gfjit::exporting {
namespace {

using runtime::CompiledField;

constexpr std::string_view start_text = R"(
#include "$name.h"

#include <string.h>
$macros)";

constexpr std::string_view tuned_text = R"(
/* The plain C ends here. The rest drives the kernels in ${name}_tuned.S, and chooses between the two. */
#if $condition && \
    defined(__GNUC__) && !defined(@NO_TUNED)

#ifdef __cplusplus
#define @IN_ASSEMBLY extern "C" __attribute__((visibility("hidden")))
#else
#define @IN_ASSEMBLY extern __attribute__((visibility("hidden")))
#endif
$definitions
@IN_ASSEMBLY int $check(void);

/* 1 or -1, once the CPU has been asked. Threads may race to ask, and all get the same answer. */
static int ${name}_tuned_choice;

static inline int ${name}_tuned_is_chosen(void) {
#ifdef @ASSUME_CPU
  return 1;
#else
  return __atomic_load_n(&${name}_tuned_choice, __ATOMIC_RELAXED) > 0;
#endif
}

int ${name}_is_tuned(void) {
  if (!${name}_tuned_is_chosen() && __atomic_load_n(&${name}_tuned_choice, __ATOMIC_RELAXED) == 0)
    __atomic_store_n(&${name}_tuned_choice, $check() ? 1 : -1, __ATOMIC_RELAXED);
  return ${name}_tuned_is_chosen();
}
$with_choice
#else

int ${name}_is_tuned(void) { return 0; }
$without_choice
#endif
)";

// The usual call is one test and a jump. Any other goes by a function of its own, so that this one
// needs no frame.
constexpr std::string_view choice_text = R"(
@OUT_OF_LINE static void ${name}_tuned_or_plain_$function($parameters) {
  (${name}_is_tuned() ? $tuned : $plain)($arguments);
}

void ${name}_$function($parameters) {
  (${name}_tuned_is_chosen() ? $tuned : ${name}_tuned_or_plain_$function)($arguments);
}
)";

constexpr std::string_view no_choice_text = R"(
void ${name}_$function($parameters) {
  $plain($arguments);
}
)";

std::vector<ExportedFunction> functions_of(const CompiledField& field,
                                           const ExportRequest& request) {
  std::vector<ExportedFunction> all{{"invert", "1/a, or 0 for 0.", "invert"},
                                    {"multiply", "a * b", "multiply"},
                                    {"square", "a * a", "square"}};
  const profile::OperationSet named = field.request.operations;
  if (named.has(profile::Operation::square_root) && field.arithmetic.is_binary())
    all.push_back({"sqrt", "The square root.", "square root"});
  if (named.has(profile::Operation::quadratic_root))
    all.push_back({"solve", "A root of z^2 + z = a, if there is one. The other is that plus 1.",
                   "quadratic root"});
  for (const NamedFormula& formula : request.formulas)
    all.push_back({formula.name, formula.text, {}, formula.compiled});
  return all;
}

std::string define_kernel(Kernels& kernels, const ExportedFunction& function) {
  std::string symbol = kernels.kernel(function.kernel);
  if (function.name != "solve" || kernels.field.shape.degree() % 2 != 0) return symbol;
  // As runtime::solve_quadratic, so that the root does not depend on the plan.
  return kernels.source.define(kernels.key("solve"), [&](const std::string& self) {
    return "\nstatic void " + self + "(" + function.parameters() + ") {\n  " + symbol +
           "(out, a);\n  out[0] &= ~(uint64_t)1;\n}\n";
  });
}

// The field's own decisions if they are for this target, and otherwise those of the model, which
// are the same on every run.
std::shared_ptr<const runtime::FieldPlanner> planner_for(const CompiledField& field,
                                                         const jit::Target& target) {
  if (field.request.target == target) return field.planner;
  runtime::Options options = field.request;
  options.target = target;
  options.is_for_model = true;
  options.effort = profile::Effort::estimate;
  options.time_limit = {};
  options.is_for_curve = options.is_quadratic = false;  // the name has the extension
  const std::shared_ptr<runtime::FieldPlanner> planner =
      runtime::planner_of(field.planner->name(), options);
  try {
    planner->tune(field::table_capacity(options.budget_bytes), field.chain);
  } catch (const std::invalid_argument& fault) {
    throw std::invalid_argument("on the " + std::string(jit::name_of(target.isa)) + " target, " +
                                fault.what());
  }
  return planner;
}

std::string public_functions(CSource& source, const Contents& contents, std::string_view text) {
  std::string all;
  for (const ExportedFunction& function : contents.functions) {
    all += source.fill(text, {{"name", contents.name},
                              {"function", function.name},
                              {"parameters", function.parameters()},
                              {"arguments", function.arguments()},
                              {"plain", function.plain},
                              {"tuned", function.tuned}});
  }
  return all;
}

// It adds the rest of the C, and gives the assembly.
std::string add_tuned(Kernels& plain, Contents& contents, const jit::Target& target,
                      std::string& c) {
  CSource& source = plain.source;
  const auto planner = planner_for(contents.field, target);
  TunedKernels tuned(plain, *planner);
  for (ExportedFunction& function : contents.functions) {
    function.tuned = function.formula
                         ? define_tuned_formula(tuned, function.name, function.formula->compiled)
                         : define_kernel(tuned, function);
  }
  const std::string check = source.symbol(tuned.key("suits_cpu"));
  tuned.file.add_cpu_check(check);
  contents.tuned_for = target;
  contents.tuned_table_bytes = tuned.table_bytes;
  contents.is_constant_time = contents.is_constant_time && tuned.is_constant_time;
  c += source.fill(tuned_text,
                   {{"name", contents.name},
                    {"condition", tuned.file.condition()},
                    {"definitions", source.take()},
                    {"check", check},
                    {"with_choice", public_functions(source, contents, choice_text)},
                    {"without_choice", public_functions(source, contents, no_choice_text)}});
  return "\n" + tuned.file.text(source.macro("NO_TUNED"));
}

}  // namespace

std::string tuned_file_name(const std::string& name) { return name + "_tuned.S"; }

void check_names(const CompiledField& field, const ExportRequest& request) {
  check_export_name(request.name);
  std::vector<std::string> taken{"is_tuned"};
  for (const ExportedFunction& function : functions_of(field, request)) {
    if (function.kernel.empty()) check_formula_name(function.name, request.name, taken);
    taken.push_back(function.name);
  }
}

std::vector<ExportedFile> export_files(const CompiledField& field, const ExportRequest& request) {
  Contents contents{field, request.name, functions_of(field, request)};
  CSource source(request.name);
  const auto portable = planner_for(field, {});
  PlainKernels plain(source, *portable);
  for (ExportedFunction& function : contents.functions) {
    function.plain = function.formula
                         ? define_plain_formula(plain, function.name, function.formula->compiled)
                         : define_kernel(plain, function);
  }
  contents.plain_table_bytes = source.table_bytes;
  contents.is_constant_time = plain.is_constant_time;

  const std::string command = request.command.empty()
                                  ? "gfjit_export, for the field " + field.planner->name()
                                  : request.command;
  const std::string banner = "/* " + field::comment_text(command) + " */\n/* Made by gfjit " +
                             GFJIT_VERSION_STRING + ". " + terms_of_use + " */\n";
  std::string c = banner + source.fill(start_text, {{"name", request.name},
                                                    {"macros", source.fill(word_macros())}});
  c += source.take();
  std::vector<ExportedFile> files;
  if (request.target.isa != jit::Isa::portable) {
    files.push_back(
        {tuned_file_name(request.name), banner + add_tuned(plain, contents, request.target, c)});
  } else {
    c += "\nint " + source.symbol("is_tuned") + "(void) { return 0; }\n" +
         public_functions(source, contents, no_choice_text);
  }
  files.push_back({request.name + ".c", std::move(c)});
  files.push_back({request.name + ".h", banner + header_of(contents)});
  files.push_back({request.name + "_test.c", banner + test_program_of(contents)});
  return files;
}

}  // namespace gfjit::exporting
