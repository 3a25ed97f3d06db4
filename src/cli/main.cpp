// The gfjit command: its flags, and which subcommand they call.
#include <gfjit/formula.h>
#include <gfjit/oef.h>
#include <pthread.h>
#include <sys/resource.h>

#include <algorithm>
#include <future>
#include <memory>
#include <string>
#include <vector>

#include "cli/chain.hpp"
#include "cli/commands.hpp"
#include "cli/flags.hpp"
#include "cli/secrets.hpp"

namespace gfjit::cli {
namespace {

// An empty item is an error: to skip it would move the later costs to other table counts.
std::vector<double> parse_lookup_costs(const std::string& list) {
  std::vector<double> costs;
  if (list.empty()) return costs;
  for (const std::string& item : CLI::detail::split(list, ',')) {
    costs.push_back(parse_decimal<double>(item));
  }
  return costs;
}

// The subcommand refuses a number outside `range`. This names it for one that overflows before
// that.
template <typename Number>
CLI::Option* add_ranged(CLI::App& app, const char* flag, Number& value, const std::string& help,
                        const std::string& range) {
  const auto parse = [range](const std::string& text) {
    try {
      return parse_decimal<Number>(text);
    } catch (const std::invalid_argument& error) {
      throw std::invalid_argument(error.what() + (": it must be from " + range));
    }
  };
  return add_parsed(app, flag, value, parse, (help + ", from " + range).c_str());
}

CLI::Option* add_path(CLI::App& app, const char* flag, std::optional<std::string>& path,
                      const char* help) {
  return app
      .add_option_function<std::string>(
          flag, [&path](const std::string& text) { path = text; }, help)
      ->type_name("FILE");
}

void add_text_or_json(CLI::App& app, gfjit_format& format) {
  app.add_option("--format", format, "Text or JSON")
      ->type_name("NAME")
      ->transform(one_of({{"text", GFJIT_FORMAT_TEXT}, {"json", GFJIT_FORMAT_JSON}}));
}

void add_options(CLI::App& app, FieldRequest& field) {
  add_field_flags(app, field.options);
  CLI::Option* profile = add_path(app, "--profile", field.profile_path,
                                  "Build the plan of a saved profile, if it fits");
  app.add_flag_callback(
         "--require-profile", [&field] { field.options.require_profile = 1; },
         "Fail if the saved profile cannot be used")
      ->needs(profile);
}

void add_field(CLI::App& app, FieldRequest& field) {
  app.add_option("FIELD", field.name,
                 "As 'x^233 + x^74 + 1', 233,74,0, 0x11b, 128, B-233, 'conway(2^8)', 'GF(7)', "
                 "p=2^31-1,m=6,w=7 or qm31")
      ->required();
  add_options(app, field);
  app.add_flag_callback(
      "--quadratic", [&field] { field.options.quadratic = 1; },
      "Extend the field by u^2 + u + 1, or over an odd prime by u^2 - n");
}

void add_chain(CLI::App& app, FieldRequest& field) {
  add_parsed(app, "--chain", field.chain, parse_chain,
             "Compile this chain, as 2,3,6s,12/6*: a sum, its shift after a /, then * for a map or "
             "s for squarings")
      ->type_name("STEPS")
      ->excludes("--profile");
}

void add_curve_flag([[maybe_unused]] CLI::App& app, [[maybe_unused]] FieldRequest& field) {
#ifdef GFJIT_HAVE_CURVES
  app.add_flag("--curve", field.is_curve, "FIELD names a curve: plan its points too")
      ->excludes("--chain", "--quadratic");
#endif
}

void add_width(CLI::App& app, std::uint32_t& bits, CLI::Option* formula) {
  app.add_option("--bits", bits, "The width of the formula's integers (default: 64)")
      ->type_name("N")
      ->transform(one_of({{"8", 8}, {"16", 16}, {"32", 32}, {"64", 64}}))
      ->needs(formula);
}

void add_formula(CLI::App& app, FormulaRequest& formula, const char* help) {
  CLI::Option* text =
      app.add_option_function<std::string>(
             "--formula", [&formula](const std::string& given) { formula.text = given; }, help)
          ->type_name("TEXT");
  if (CLI::Option* curve = app.get_option_no_throw("--curve")) text->excludes(curve);
  add_width(app, formula.bits, text);
}

// Each word has an option of its own, since CLI11 would split a list's argument that is in
// brackets. The last takes any surplus, for the error that counts it.
void add_operation(CLI::App& app, std::vector<std::string>& words, const std::string& usages,
                   std::size_t most_operands) {
  const auto take = [&words](const std::string& word) { words.push_back(word); };
  const auto take_rest = [take](const std::vector<std::string>& rest) {
    std::ranges::for_each(rest, take);
  };
  app.add_option_function<std::string>("OPERATION", take,
                                       usages + "; with none, read one a line from standard input");
  for (std::size_t i = 1; i <= most_operands; ++i)
    app.add_option_function<std::string>("A" + std::to_string(i), take, "")->group("");
  app.add_option_function<std::vector<std::string>>("REST", take_rest, "")->group("");
}

// Its line of usage leaves those hidden options out.
class Help : public CLI::Formatter {
 public:
  std::string make_usage(const CLI::App* app, std::string name) const override {
    std::string usage = Formatter::make_usage(app, std::move(name));
    const std::size_t first = usage.find("[OPERATION]");
    return first == std::string::npos
               ? usage
               : usage.replace(first, usage.find('\n', first) - first, "[OPERATION [ARG...]]");
  }
};

void add_example(CLI::App& app, const std::string& arguments) {
  const std::string before = app.get_footer();
  app.footer(before + (before.empty() ? "" : "\n\n") + "Example: gfjit " + arguments);
}

void add_plan(CLI::App& parent, PlanRequest& request) {
  CLI::App& app = *parent.add_subcommand("plan", "Compile a field's inversion and show the choice");
  add_field(app, request.field);
  add_chain(app, request.field);
  add_curve_flag(app, request.field);
  add_formula(app, request.formula, "Show this formula's kernel, as 'in a, b; out y; y = a*b + 1'");
  app.add_option("--format", request.format, "Text, JSON, a Graphviz graph or annotated assembly")
      ->type_name("NAME")
      ->transform(one_of({{"text", GFJIT_FORMAT_TEXT},
                          {"json", GFJIT_FORMAT_JSON},
                          {"dot", GFJIT_FORMAT_DOT},
                          {"asm", GFJIT_FORMAT_ASM}}));
  add_example(app, "plan B-233 --budget 128K --constant-time");
  app.callback([&request] { (request.formula.text ? run_formula_plan : run_plan)(request); });
}

void add_profile(CLI::App& parent, ProfileRequest& request) {
  CLI::App& app =
      *parent.add_subcommand("profile", "Show what this host measures, and save it for later runs");
  add_field(app, request.field);
  add_chain(app, request.field);
  add_curve_flag(app, request.field);
  add_path(app, "--output", request.output_path, "Save the profile, for --profile");
  add_text_or_json(app, request.format);
  add_example(app, "profile B-233 --output b233.json");
  app.callback([&request] { run_profile(request); });
}

void add_export(CLI::App& parent, ExportRequest& request) {
  CLI::App& app = *parent.add_subcommand("export", "Write a field's kernels as C and assembly");
  add_field(app, request.field);
  add_chain(app, request.field);
  app.add_option("--name", request.name,
                 "The start of each file's and function's name (default: gf)")
      ->type_name("NAME");
  app.add_option("--output", request.folder, "The folder for the files (default: this one)")
      ->type_name("DIR");
  // CLI11 would split an argument of a list that is in brackets.
  const auto take = [&request](const std::string& given) { request.formulas.push_back(given); };
  add_width(
      app, request.bits,
      app.add_option_function<std::string>("--formula", take, "A function over arrays; repeatable")
          ->type_name("NAME=TEXT")
          ->trigger_on_parse());
  add_example(app, "export B-233 --constant-time --name b233 --output generated");
  app.callback([&request] { run_export(request); });
}

void add_pareto(CLI::App& parent, ParetoRequest& request) {
  CLI::App& app = *parent.add_subcommand("pareto", "Measure the frontier of time and memory");
  add_field(app, request.field);
  // The frontier is that of the inversion alone, serves every price, and has no plan to fall back
  // on.
  for (const char* flag : {"--price", "--time-limit", "--operations", "--quadratic"})
    app.remove_option(app.get_option(flag));
  add_path(app, "--svg", request.svg_path, "Draw the frontier");
  add_text_or_json(app, request.format);
  add_example(app, "pareto B-233 --svg frontier.svg");
  app.callback([&request] { run_pareto(request); });
}

void add_memory_flags(CLI::App& app, SearchRequest& request) {
  CLI::Option* size = add_parsed(app, "--table-size", request.table_bytes, parse_size,
                                 "The size of one table; with it, the frontier is shown too")
                          ->type_name("SIZE");
  add_parsed(app, "--budget", request.budget_bytes, parse_size, "Most memory for tables")
      ->type_name("SIZE")
      ->needs(size);
  add_decimal(app, "--price", request.price_per_kib, "The cost of each KiB of tables")
      ->type_name("C")
      ->needs(size);
  add_path(app, "--svg", request.svg_path, "Draw the frontier")->needs(size);
}

void add_search(CLI::App& parent, SearchRequest& request) {
  CLI::App& app = *parent.add_subcommand("search", "Find the cheapest chain under given costs");
  add_ranged(app, "--degree", request.degree, "The m of GF(2^m)", "2 to 4096")
      ->type_name("M")
      ->required();
  add_decimal(app, "--mul", request.costs.multiply, "The cost of a multiplication")
      ->type_name("C")
      ->required();
  add_decimal(app, "--square", request.costs.square, "The cost of a squaring")
      ->type_name("C")
      ->required();
  add_parsed(app, "--lookup", request.costs.lookup, parse_lookup_costs,
             "Cn is the cost of a lookup when n tables are in use")
      ->type_name("C1,C2,...");
  std::vector<std::pair<std::string, std::uint32_t>> models;
  models.reserve(search::models.size());
  for (const search::Model model : search::models)
    models.emplace_back(name_of(model), static_cast<std::uint32_t>(model));
  app.add_option("--model", request.model,
                 "What the search knows of the costs (default: all, as variable-table)")
      ->type_name("NAME")
      ->transform(one_of(models));
  add_memory_flags(app, request);
  add_text_or_json(app, request.format);
  add_example(app, "search --degree 233 --mul 80 --square 25 --lookup 40,42,45");
  app.callback([&request] { run_search(request); });
}

void add_eval(CLI::App& parent, EvalRequest& request, std::size_t arguments) {
  CLI::App& app = *parent.add_subcommand(
      "eval", "Compute in a field, on elements in hex, or for GF(p^m) as 1,2,3");
  add_field(app, request.field);
  add_chain(app, request.field);
  const auto form = [](ElementForm value) { return static_cast<std::uint32_t>(value); };
  app.add_option("--elements", request.form, "The form of operands and results")
      ->type_name("FORM")
      ->transform(one_of({{"hex", form(ElementForm::hex)},
                          {"decimal", form(ElementForm::decimal)},
                          {"binary", form(ElementForm::binary)},
                          {"polynomial", form(ElementForm::polynomial)},
                          {"ghash", form(ElementForm::ghash)}}));
  add_formula(app, request.formula,
              "Run this formula, as 'in a, b; out y; y = a*b + 1', in place of an OPERATION");
  // An option for every operand that a formula could have would slow each start.
  add_operation(app, request.operation, eval_operations(),
                std::min<std::size_t>(arguments, GFJIT_FORMULA_MAX_OPERANDS));
  add_example(app, "eval aes mul 53 ca");
  app.callback([&request] { (request.formula.text ? run_formula_eval : run_eval)(request); });
}

void add_curve([[maybe_unused]] CLI::App& parent, [[maybe_unused]] EvalRequest& request) {
#ifdef GFJIT_HAVE_CURVES
  CLI::App& app =
      *parent.add_subcommand("curve", "Compute with points, keys and signatures, in hex");
  app.add_option("CURVE", request.field.name, "A SEC or NIST name, as sect283k1 or K-283")
      ->required();
  add_options(app, request.field);
  add_operation(app, request.operation, curve_operations(), 6);
  app.footer(
      "mul and mul2 leak their scalars through timing, unless --constant-time is set. So make "
      "a\npublic key with: gfjit curve CURVE --constant-time mul D");
  add_example(app, "curve K-283 keygen");
  app.callback([&request] { run_curve(request); });
#endif
}

void add_oef(CLI::App& parent, OefRequest& request) {
  CLI::App& app = *parent.add_subcommand("oef", "Find and count optimal extension fields");
  app.require_subcommand(1);
  CLI::App& find = *app.add_subcommand("find", "List fields for a word size, by rising c");
  CLI::App& count = *app.add_subcommand("count", "Count pseudo-Mersenne primes and Type II fields");
  for (CLI::App* both : {&find, &count}) {
    add_ranged(*both, "--bits", request.bits, "The n of p = 2^n - c or 2^n + c", "2 to 64")
        ->type_name("N")
        ->required();
    add_parsed(*both, "--min-order", request.least_order_bits, parse_decimal<std::uint32_t>,
               "The least n * m (default: 130)")
        ->type_name("BITS");
    add_parsed(*both, "--max-order", request.most_order_bits, parse_decimal<std::uint32_t>,
               "The greatest n * m (default: 256)")
        ->type_name("BITS");
    add_text_or_json(*both, request.format);
  }
  find.add_option("--type", request.types, "Type I has c = 1, and Type II has w = 2 (default: any)")
      ->type_name("TYPE")
      ->transform(one_of({{"any", 0},
                          {"1", GFJIT_OEF_TYPE_1},
                          {"i", GFJIT_OEF_TYPE_1},
                          {"2", GFJIT_OEF_TYPE_2},
                          {"ii", GFJIT_OEF_TYPE_2}}));
  add_decimal(find, "--limit", request.limit, "Stop after so many fields; 0 for no limit")
      ->type_name("COUNT");
  add_example(find, "oef find --bits 32 --type 2 --limit 5");
  add_example(count, "oef count --bits 16");
  add_example(app, "oef find --bits 32 --limit 5");
  find.callback([&request] { run_oef_find(request); });
  count.callback([&request] { run_oef_count(request); });
}

// The arguments as CLI11 is to see them. It names a mistyped command only as a stray argument.
std::vector<std::string> with_known_command(const CLI::App& root, std::vector<std::string> words) {
  bool wants_help = false;
  for (; !words.empty() && words.front() == "help"; wants_help = true) words.erase(words.begin());
  const CLI::App* app = &root;
  for (std::size_t i = 0;; ++i) {
    const std::vector<const CLI::App*> commands = app->get_subcommands({});
    if (commands.empty()) break;
    wants_help |= words.empty();
    const std::string word = i < words.size() ? words[i] : "";
    if (word.starts_with('-') || (i == words.size() && wants_help)) break;
    const auto known = std::ranges::find(commands, word, &CLI::App::get_name);
    if (known == commands.end()) {
      std::string names;
      for (const CLI::App* command : commands)
        names += (names.empty() ? "" : ", ") + command->get_name();
      throw UsageError((word.empty() ? "a command is missing"
                                     : "unknown command " + field::quote_excerpt(word)) +
                       "; expected " + names);
    }
    app = *known;
  }
  if (wants_help) words.emplace_back("--help");
  std::ranges::reverse(words);
  return words;
}

// CLI11 would list them all and in full, though they may be a key.
std::string name_surplus(const std::vector<std::string>& words) {
  const std::string& first = words.at(0);
  return "unexpected argument " +
         field::quote_excerpt(
             first.substr(0, first.starts_with("--") ? first.find('=') : first.size())) +
         (words.size() > 1 ? ", and " + std::to_string(words.size() - 1) + " more" : "");
}

void parse(CLI::App& app, const std::vector<std::string>& words) {
  const auto safe = [&](const std::string& message) {
    const auto commands = app.get_subcommands();
    return commands.empty() || commands.front()->get_name() == "curve" ? without_secrets(message)
                                                                       : without_keys(message);
  };
  try {
    app.parse(with_known_command(app, words));
  } catch (const CLI::Success&) {
    throw;
  } catch (const CLI::ExtrasError&) {
    throw CLI::ValidationError(safe(name_surplus(app.remaining(true))));
  } catch (const CLI::ParseError& error) {
    throw CLI::ValidationError(safe(error.what()));
  } catch (const UsageError& error) {
    throw CLI::ValidationError(safe(error.what()));
  } catch (const std::exception& error) {
    throw std::runtime_error(safe(error.what()));
  }
  if (app.get_subcommands().empty()) throw CLI::RequiredError::Subcommand(1);
}

void run(CLI::App& app, int argc, char** argv) {
  PlanRequest plan;
  ProfileRequest profile;
  ExportRequest exported;
  exported.words.assign(argv + 1, argv + argc);
  ParetoRequest pareto;
  SearchRequest search;
  EvalRequest eval;
  EvalRequest curve;
  OefRequest oef;
  app.set_version_flag("--version", std::string("gfjit ") + gfjit_version());
  app.formatter(std::make_shared<Help>());
  app.require_subcommand(0, 1);
  add_plan(app, plan);
  add_profile(app, profile);
  add_export(app, exported);
  add_pareto(app, pareto);
  add_search(app, search);
  add_eval(app, eval, static_cast<std::size_t>(argc));
  add_curve(app, curve);
  add_oef(app, oef);
  // Last, or the commands would inherit it.
  app.footer("For a command's flags and an example: gfjit help COMMAND");
  parse(app, {argv + 1, argv + argc});
}

// `ulimit -s` may leave the main thread less than init needs. Another thread's stack is ours to
// size.
template <class Work>
int with_enough_stack(Work work) {
  constexpr std::size_t stack_bytes = 512 << 10;
  if (rlimit stack{}; getrlimit(RLIMIT_STACK, &stack) != 0 || stack.rlim_cur >= stack_bytes)
    return work();
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  pthread_setattr_default_np(&attributes);
  return std::async(work).get();
}

}  // namespace
}  // namespace gfjit::cli

int main(int argc, char** argv) {
  return gfjit::cli::with_enough_stack([&] {
    return gfjit::cli::run_program("gfjit",
                                   "Finite-field arithmetic, planned and compiled for the host",
                                   [&](CLI::App& app) { gfjit::cli::run(app, argc, argv); });
  });
}
