// A dump names each value once, and agrees with itself.
#include <regex>
#include <set>

#include "field/low_weight.hpp"
#include "runtime/handle.hpp"
#include "runtime/report/report.hpp"
#include "support/kernels.hpp"
#include "support/planning.hpp"

namespace gfjit::test {
namespace {

// The first group of each line that the pattern finds.
std::vector<std::string> found_in(const std::string& text, const char* pattern) {
  const std::regex wanted(pattern);
  std::vector<std::string> found;
  std::istringstream lines(text);
  std::smatch match;
  for (std::string line; std::getline(lines, line);) {
    if (std::regex_search(line, match, wanted)) found.push_back(match[1]);
  }
  return found;
}

void check_distinct(const std::vector<std::string>& names) {
  std::set<std::string> seen{""};
  CHECK_FALSE(names.empty());
  for (const std::string& name : names) {
    CAPTURE(name);
    CHECK(seen.insert(name).second);
  }
}

void check_nodes(const std::string& graph) {
  INFO(graph);
  check_distinct(found_in(graph, R"(^  t\d+ \[.*label="([^"\\]*))"));
}

TEST_CASE("each node of a plan through the norm has a name of its own, with GFNI or without") {
  for (const int degree : {8, 9, 24, 54, 90, 128}) {
    for (const bool has_gfni : {false, true}) {
      Planner planner(problem_for(field::BinaryField(field::low_weight_modulus(degree)),
                                  {jit::Isa::avx2, true, has_gfni}, 64 << 10));
      for (const runtime::Plan& plan : planner.candidates()) {
        std::vector<std::string> labels{"a"};
        for (const field::Formula::Operation& operation :
             std::span(plan.formula.operations()).subspan(1))
          labels.push_back(operation.label);
        check_distinct(labels);
      }
    }
  }
}

TEST_CASE("in every format, a name means one value and the constants have one size") {
  for (const char* name :
       {"aes", "ghash", "127,126", "p=2013265921,m=4,w=11", "p=2^31-1,m=6,w=7", "p=37,m=36,w=2"}) {
    CAPTURE(name);
    const Handle handle(name, estimating());
    check_nodes(handle.dump(GFJIT_FORMAT_DOT));
    check_distinct(found_in(handle.dump(GFJIT_FORMAT_TEXT), R"(^  (\S+) (=|as a byte) )"));
    if (gfjit_isa_in_use(handle.get()) == GFJIT_ISA_PORTABLE) continue;
    const std::size_t stated = handle.plan()["constant_bytes"];
    const std::string listing = handle.dump(GFJIT_FORMAT_ASM);
    CHECK(found_in(listing, R"(^\s*; (\d+) bytes$)").at(0) == std::to_string(stated));
    CHECK(found_in(listing, "and (.*) of constants").at(0) == runtime::size_of(stated));
  }
}

}  // namespace
}  // namespace gfjit::test
