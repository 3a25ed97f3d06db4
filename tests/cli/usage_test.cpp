// Flags, exit statuses, and the output of plan and search.
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "cli/command.hpp"
#include "cli/size.hpp"
#include "support/catch.hpp"
#include "support/folder.hpp"
#include "support/refusal.hpp"

namespace gfjit::testing {
namespace {

using nlohmann::json;
using test::contains;

std::string output_of(const Arguments& arguments) {
  const Outcome outcome = run_gfjit(arguments);
  REQUIRE(outcome.errors == "");  // NOLINT(readability-container-size-empty): shows the text
  REQUIRE(outcome.status == 0);
  return outcome.output;
}

json plan_with(Arguments flags) {
  flags.insert(flags.begin(), "plan");
  flags.insert(flags.end(), {"B-233", "--effort", "estimate", "--format", "json"});
  return json::parse(output_of(flags));
}

Arguments search(const std::string& degree, const std::string& multiply, const std::string& square,
                 Arguments flags = {}) {
  flags.insert(flags.begin(),
               {"search", "--degree", degree, "--mul", multiply, "--square", square});
  return flags;
}

struct Refusal {
  Arguments arguments;
  const char* cause;
};

void check_refusals(int status, const std::vector<Refusal>& refusals) {
  for (const Refusal& refusal : refusals) {
    const Outcome outcome = run_gfjit(refusal.arguments);
    CAPTURE(refusal.arguments, outcome.errors);
    CHECK(contains(outcome.errors, refusal.cause));
    CHECK(outcome.output.empty());
    CHECK(outcome.status == status);
  }
}

TEST_CASE("sizes have binary units") {
  const std::pair<const char*, std::uint64_t> sizes[] = {{"0", 0},
                                                         {"65536", 65536},
                                                         {"010", 10},
                                                         {"512B", 512},
                                                         {"64K", 65536},
                                                         {"64kb", 65536},
                                                         {"4MiB", 4194304},
                                                         {"4 MiB", 4194304},
                                                         {"1G", 1073741824},
                                                         {"84.5K", 86528},
                                                         {".5M", 524288},
                                                         {"1T", 1099511627776},
                                                         {"16777215T", 0xffffff0000000000},
                                                         {"18446744073709551615", UINT64_MAX}};
  for (const auto& [text, bytes] : sizes) CHECK(cli::parse_size(text) == bytes);
  for (const char* text : {"", "K", "-1", "+1", ".", "1.2.3K", "1.5e1K", "4X", "4Mi", "4MiBs",
                           "0x10", "1e6", "4 4", "16777216T", "18446744073709551616"}) {
    CAPTURE(text);
    CHECK_THROWS_AS(cli::parse_size(text), std::invalid_argument);
  }
}

TEST_CASE("the commands are listed, and each one's help ends with an example that runs") {
  const std::string listed = output_of({});
  CHECK(output_of({"help"}) == listed);
  const test::Folder folder;
  for (const Arguments& command : std::vector<Arguments>{{"plan"},
                                                         {"profile"},
                                                         {"pareto"},
                                                         {"search"},
                                                         {"eval"},
#ifdef GFJIT_ECC_HASH
                                                         {"curve"},
#endif
                                                         {"oef"},
                                                         {"oef", "find"},
                                                         {"oef", "count"}}) {
    CHECK(contains(listed, "  " + command.front()));
    Arguments words = command;
    words.insert(words.begin(), "help");
    const std::string help = output_of(words);
    const std::size_t start = help.rfind("Example: gfjit " + command.front());
    REQUIRE(start != std::string::npos);
    CHECK_FALSE(contains(help, "A1"));
    std::string example = help.substr(start + 15);
    std::erase(example, '\n');
    if (contains(help, "--effort")) example += " --effort estimate";
    CAPTURE(example);
    CHECK(run_on_text("/bin/sh",
                      {"-c", "cd \"$1\" && \"$0\" " + example, GFJIT_COMMAND, folder.path("")}, "")
              .status == 0);
  }
  check_refusals(2, {{{"evl", "aes"}, "unknown command 'evl'; expected plan, "},
                     {{"oef"}, "a command is missing; expected find, count"},
                     {{"help", "pln"}, "unknown command 'pln'"},
                     {{"oef", "list"}, "unknown command 'list'; expected find, count"}});
}

TEST_CASE("help and the version go to standard output") {
  CHECK(output_of({"--version"}) == "gfjit " GFJIT_VERSION "\n");
  CHECK(contains(output_of({"--help"}), "search"));
  CHECK(contains(output_of({"eval", "--help"}), "inv A"));
}

TEST_CASE("wrong usage exits with 2 and names the cause") {
  check_refusals(2, {{{"pln", "aes"}, "pln"},
                     {{"plan"}, "FIELD"},
                     {{"plan", "x^8", "+", "1"}, "+"},
                     {{"plan", "aes", "--bogus"}, "--bogus"},
                     {{"plan", "aes", "--format", "1"}, "text|json|dot|asm"},
                     {{"plan", "aes", "--budget", "lots"}, "not a size"},
                     {{"plan", "aes", "--budget", ""}, "not a size"},
                     {{"plan", "aes", "--budget", "99999999999G"}, "too large"},
                     {{"plan", "aes", "--max-isa", "mmx"}, "mmx"},
                     {{"plan", "aes", "--disable", "gfni,sha"}, "sha"},
                     {{"eval", "aes", "inv"}, "inv A"},
                     {{"eval", "aes", "invert", "1"}, "unknown operation"},
                     {{"search", "--degree", "8", "--mul", "1"}, "--square"},
                     {search("8.5", "1", "1"), "not a whole number"},
                     {search("99999999999", "1", "1"), "out of range"},
                     {search("8", "1,5", "1"), "not a decimal number"},
                     {search("8", "1", "1", {"--lookup", "1,,2"}), "--lookup"},
                     {search("8", "1", "1", {"--format", "dot"}), "text|json"}});
}

TEST_CASE("bad input exits with 1 and names the cause") {
  check_refusals(1, {{{"plan", "x^8+x^4+x^3+x"}, "reducible"},
                     {{"plan", "5000"}, "degree"},
                     {{"plan", ""}, "empty"},
                     {{"eval", "8,0"}, "reducible"},
                     {{"eval", "aes", "inv", "153", "--effort", "estimate"}, "degree 8"},
                     {search("1", "1", "1"), "degree"},
                     {search("4097", "1", "1"), "degree"},
                     {search("8", "-1", "1"), "cost"},
                     {search("8", "1", "nan"), "cost"},
                     {search("8", "1e308", "1e308"), "cost"}});
}

TEST_CASE("a failed write to standard output is a failure") {
  for (const Arguments& arguments : {Arguments{"--version"},
                                     search("8", "1", "1"),
                                     {"plan", "233", "--format", "asm", "--effort", "estimate"},
                                     {"eval", "aes", "--effort", "estimate"}}) {
    const Outcome outcome =
        run_gfjit_on(arguments, temporary_file("inv 1\n"), open_file("/dev/full", "w"));
    CHECK(outcome.errors == "gfjit: cannot write to standard output: No space left on device\n");
    CHECK(outcome.status == 1);
  }
}

TEST_CASE("plan hands its flags to init") {
  const json plain = plan_with({});
  CHECK(plain.at("modulus") == json{233, 74, 0});
  CHECK(plain.at("budget_bytes") == 4 << 20);

  CHECK(plan_with({"--budget", "64K"}).at("budget_bytes") == 65536);
  // Without GFNI, lookups are the quickest by far, so only the flag can rule them out.
  if (plain.at("isa") != "portable")
    CHECK(plan_with({"--disable", "gfni"}).at("constant_time") == false);
  CHECK(plan_with({"--disable", "gfni", "--constant-time"}).at("constant_time") == true);
  CHECK(plan_with({"--huge-pages", "off"}).at("pages") == "small");
  CHECK(plan_with({"--max-isa", "PORTABLE"}).at("isa") == "portable");
  // The AVX-512 target needs VPCLMULQDQ.
  CHECK(plan_with({"--disable", "vpclmulqdq,gfni"}).at("isa") != "avx512");
}

TEST_CASE("plan prints each format") {
  std::set<std::string> first_lines;
  for (const char* format : {"text", "json", "dot", "asm"}) {
    const std::string text = output_of({"plan", "163", "--effort", "estimate", "--format", format});
    CHECK(text.ends_with('\n'));
    CHECK(contains(text, "digraph") == (format == std::string("dot")));
    first_lines.insert(text.substr(0, text.find('\n')));
  }
  CHECK(first_lines.size() == 4);
}

TEST_CASE("search prints the chain") {
  // The only chain for 2 takes one multiplication and one squaring; the last squaring follows.
  CHECK(output_of(search("003", "10", "1.5"))
            .starts_with("Inversion in GF(2^3), with bk = a^(2^k - 1):\n"
                         "  b2 = b1^(2^1) * b1                  squarings     11.5\n"
                         "  1/a = b2^2                          squarings      1.5\n"
                         "cost: 13 (optimal)\n"
                         "tables: none\n"));
  CHECK(contains(output_of(search("3", "0.1", "0.1", {"--format", "json"})), "\"cost\": 0.3,"));
}

TEST_CASE("search prints JSON whose steps add up to the known optimum") {
  std::ifstream file(GFJIT_TEST_DATA "/search-cases.json");
  if (!file) SKIP_TEST("no search-cases.json");
  const json known = json::parse(file).at(0);
  std::string lookup;
  for (const json& cost : known.at("lookup")) lookup += (lookup.empty() ? "" : ",") + cost.dump();
  const json plan = json::parse(
      output_of(search(known.at("m").dump(), known.at("mul").dump(), known.at("sqr").dump(),
                       {"--lookup", lookup, "--format", "json"})));

  const int square = known.at("sqr");
  const int table_cost = known.at("lookup").at(plan.at("tables").size() - 1);
  int cost = square;
  std::set<int> tables;
  for (const json& step : plan.at("steps")) {
    const int shift = step.at("shift");
    const bool looked_up = step.at("method") == "table";
    CHECK(step.at("op") == "chain");
    CHECK((looked_up || step.at("method") == "squarings"));
    cost += known.at("mul").get<int>() + (looked_up ? table_cost : shift * square);
    if (looked_up) tables.insert(shift);
  }
  CHECK(known.at("optimal_cost") == cost);
  CHECK(plan.at("cost").dump() == std::to_string(cost));
  CHECK(plan.at("steps").back().at("sum") == known.at("m").get<int>() - 1);
  CHECK(plan.at("tables") == json(tables));
  CHECK(plan.at("optimal") == true);
  CHECK(plan.at("states_expanded").is_number_unsigned());
}

}  // namespace
}  // namespace gfjit::testing
