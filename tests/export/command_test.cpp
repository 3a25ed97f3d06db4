// gfjit export and gfjit_export as a user meets them: names, files, and the same bytes again.
#include <gfjit/export.h>
#include <unistd.h>

#include <gfjit/gfjit.hpp>
#include <regex>

#include "export/shell.hpp"
#include "runtime/handle.hpp"
#include "support/refusal.hpp"

namespace gfjit::test {
namespace {

using testing::Arguments;

constexpr std::array every_file{"gf.h", "gf.c", "gf_tuned.S", "gf_test.c"};
constexpr const char* scale = "in a; uniform r; out y; y = r*a";

testing::Outcome run_export(const std::string& folder, Arguments arguments) {
  arguments.insert(arguments.begin(), {"export", "--output", folder});
  return testing::run_gfjit(arguments);
}

void must_export(const Folder& folder, const Arguments& arguments) {
  const testing::Outcome outcome = run_export(folder.path(""), arguments);
  REQUIRE(outcome.errors.empty());
  REQUIRE(outcome.status == 0);
}

std::string compiler() { return std::string("cc -std=c99") + strict_flags; }

std::string all_of(const Folder& folder) {
  std::string text;
  for (const char* name : every_file) text += contents_of(folder.path(name));
  return text;
}

TEST_CASE("the program of known answers passes either way, and fails for a wrong table") {
  const Folder folder;
  must_export(folder, {"64", "--effort", "estimate", "--budget", "64K", "--operations",
                       "sqrt,solve", "--chain", "2,3,6,7,14,28*,56*,63*", "--formula",
                       "f=in a, b; uniform r; out y; sum s; y = a/b + r; s = y*a", "--formula",
                       " one = out y; y = 1", "--formula",
                       "unheld=in a; uniform r; out y, z; y = 1/a; z = r"});
  const std::string build = compiler() + "gf_test.c gf.c gf_tuned.S";
  CHECK(contains(shell(folder, build + " && ./a.out"), "the tuned code gave every"));
  CHECK(contains(shell(folder, build + " -DGF_NO_TUNED && ./a.out"), "the plain C gave every"));
  CHECK(contains(shell(folder, std::string("c++ -DGF_NO_TUNED -x c++") + strict_flags +
                                   "gf_test.c gf.c && ./a.out"),
                 "gave every"));
  CHECK(
      contains(shell(folder, build + " -DGF_ASSUME_CPU && ./a.out"), "the tuned code gave every"));
  shell(folder, R"(sed -i '/^gf_tuned_1_tables:/,/^\.size/s/0x[0-7]/0xf/' gf_tuned.S)");
  const testing::Outcome wrong = try_shell(folder, build + " && ./a.out");
  CHECK(wrong.status == 1);
  CHECK(contains(wrong.output, "gf_invert is wrong"));
}

TEST_CASE("the C shows a chain step by step, and needs only three headers") {
  const Folder folder;
  must_export(folder, {"GF(2^13)", "--effort", "estimate", "--chain", "2s,3s,6s,12*"});
  const std::string c = contents_of(folder.path("gf.c"));
  CHECK(std::regex_search(
      c,
      std::regex(
          R"(multiply\(b3, [^\n]*b3 = [^]*square_times\([^\n]*, b3, 3\);[^]*raise_2_to_6\([^\n]*, b6\);)")));
  CHECK(shell(folder, "grep -h '#include' gf.c gf.h gf_tuned.S | sort | tr -d '\\n'") ==
        "#include \"gf.h\"#include <stddef.h>#include <stdint.h>#include <string.h>");
  CHECK(shell(folder,
              "cc -c -DGF_NO_TUNED -fno-stack-protector gf.c && nm -u gf.o | grep -Ev "
              "'mem(cpy|move|set)|GLOBAL_OFFSET' || true")
            .empty());
}

TEST_CASE("each set of tables stays within the budget, and the header has their sizes") {
  for (const unsigned long budget : {0UL, 8192UL, 300'000UL}) {
    const Folder folder;
    must_export(folder,
                {"127", "--effort", "estimate", "--budget", std::to_string(budget), "--operations",
                 "sqrt,solve,frobenius", "--formula", "f=in a; out y; y = frob(a, 100)"});
    const auto stated = [&](const std::string& kind) {
      return std::stoul(shell(folder, "sed -n 's/^#define GF_" + kind + "_TABLE_BYTES //p' gf.h"));
    };
    const auto found = [&](const std::string& file) {
      return std::stoul(shell(
          folder,
          "cc -c " + file +
              " -o x.o && nm -S -t d x.o | awk '/_tables?$/ { n += $2 } END { print n + 0 }'"));
    };
    CHECK(stated("PLAIN") == found("gf.c"));
    CHECK(stated("TUNED") == found("gf_tuned.S"));
    CHECK(std::max(stated("PLAIN"), stated("TUNED")) <= budget);
    CHECK((stated("PLAIN") > 0) == (budget > 0));
  }
}

TEST_CASE(
    "the command in a file's first line makes the same bytes again, whatever its texts hold") {
  const Folder first;
  const std::string hostile =
      "f=in int, linux; out class # */ int x = ; /* ?\?/\r\n# it's \\\n#\xe2\x80\xae \\x41 "
      "$(false) @WORDS $self */*/\nclass = int*linux # \\";
  must_export(first, {"X¹⁶ + X¹² + X³ + X + 1", "--effort", "estimate", "--bits", "16", "--formula",
                      hostile});
  CHECK(contains(shell(first, compiler() + "gf_test.c gf.c gf_tuned.S && ./a.out"), "gave every"));
  const std::string header = contents_of(first.path("gf.h"));
  const std::string line = header.substr(0, header.find('\n'));
  for (const char* name : every_file) {
    const std::string text = contents_of(first.path(name));
    CHECK(text.starts_with(line));
    CHECK(text.find("without conditions") < line.size() + 100);
    CHECK(std::ranges::all_of(
        text, [](char letter) { return letter == '\n' || (letter >= ' ' && letter <= '~'); }));
  }
  REQUIRE(line.starts_with("/* gfjit export "));
  const Folder second;
  shell(second,
        "bash " + second.file("again", "'" GFJIT_COMMAND "'" + line.substr(8, line.size() - 11)));
  CHECK((all_of(first) == all_of(second)));
}

TEST_CASE("a saved profile gives the same bytes every time") {
  for (const char* field : {"B-163", "babybear^4"}) {
    const Folder first;
    const Folder second;
    const std::string profile = first.path("profile.json");
    REQUIRE(testing::run_gfjit({"profile", field, "--budget", "32K", "--output", profile}).status ==
            0);
    for (const Folder* folder : {&first, &second})
      must_export(*folder, {field, "--budget", "32K", "--profile", profile, "--require-profile",
                            "--formula", std::string("f=") + scale});
    CHECK((all_of(first) == all_of(second)));
  }
}

TEST_CASE("a name that is no identifier, or that clashes, is refused before anything is written") {
  const Folder folder;
  const Field field("aes", estimating());
  const auto cause = [&](const std::string& name, const std::vector<const char*>& names) {
    std::vector<gfjit_named_formula> formulas;
    formulas.reserve(names.size());
    for (const char* own : names) formulas.push_back({own, scale, 8});
    CHECK(gfjit_export(folder.path("new").c_str(), name.c_str(), field.get(), formulas.data(),
                       formulas.size(), nullptr) == GFJIT_ERROR_ARGUMENT);
    return std::string(gfjit_error_message());
  };
  for (const char* name : {"", "2x", "gf-256", "a b", "../gf", "gf.c", "é", "x*/"}) {
    CHECK(contains(cause(name, {}), "no C identifier"));
    CHECK(contains(cause("gf", {name}), "no C identifier"));
  }
  CHECK(contains(cause("int", {}), "keyword"));
  CHECK(contains(cause("_gf", {}), "underscore"));
  CHECK(contains(cause(std::string(65, 'a'), {}), "longer than 64"));
  CHECK(contains(cause("String", {}), "<string.h>"));
  CHECK(contains(cause("gfjit", {}), "library's own"));
  CHECK(contains(cause("gf", {"f", "f"}), "both would be gf_f"));
  for (const char* name : {"invert", "multiply", "square", "is_tuned", "plain_xor", "tuned_invert"})
    CHECK(contains(cause("gf", {name}), "clashes"));
  CHECK(contains(cause("GF", {"WORDS"}), "macro GF_WORDS"));
  CHECK(contains(cause("size", {"t"}), "reserved"));
  CHECK(contains(cause("static", {}), "keyword"));
  CHECK(contains(cause("thread", {"local"}), "reserved"));
  CHECK(contains(cause("gf", {nullptr}), "null"));
  CHECK(contains(cause("gf", std::vector<const char*>(1025, "f")), "at most 1024"));
  CHECK(folder.entries() == 0);
}

TEST_CASE("no name that an export uses for itself is open to a formula") {
  const Folder folder;
  const Arguments flags{"127", "--effort",     "estimate",  "--name",
                        "GF",  "--operations", "sqrt,solve"};
  Arguments first = flags;
  first.insert(first.end(), {"--formula", "GF_=in a; out y; y = 1/a + a"});
  must_export(folder, first);
  std::istringstream names(shell(folder,
                                 "cat GF* | grep -o '\\<GF_[A-Za-z0-9_]*' | grep -Ev "
                                 "'^GF_(GF_$|plain_|tuned)' | sort -u | cut -c4-"));
  int count = 0;
  for (std::string name; names >> name; ++count) {
    Arguments arguments = flags;
    arguments.insert(arguments.end(), {"--formula", name + "=" + scale});
    CHECK(contains(run_export(folder.path(""), arguments).errors, "clashes"));
  }
  CHECK(count > 15);
}

TEST_CASE("a fault in a formula names it") {
  const Folder folder;
  const auto errors = [&](const std::string& formula, const char* bits = "8") {
    return run_export(folder.path(""),
                      {"13", "--effort", "estimate", "--bits", bits, "--formula", formula})
        .errors;
  };
  CHECK(contains(errors("f=in a; out y; y = b", "16"), "in the formula 'f', line 1, column 18"));
  CHECK(contains(errors(std::string("f=") + scale), "in the formula 'f', "));
  CHECK(contains(errors(scale), "has no name"));
  CHECK(folder.entries() == 0);
}

TEST_CASE("an export that cannot be written whole replaces nothing") {
  const Folder folder;
  must_export(folder, {"aes", "--effort", "estimate"});
  const Arguments other{"B-163", "--effort", "estimate"};
  for (const char* name : every_file) {
    const std::string text = contents_of(folder.path(name));
    std::filesystem::remove(folder.path(name));
    const std::string before = all_of(folder);
    std::filesystem::create_directory(folder.path(name));
    CHECK(contains(run_export(folder.path(""), other).errors,
                   std::string(name) + "': Is a directory"));
    std::filesystem::remove(folder.path(name));
    CHECK((all_of(folder) == before));
    std::ignore = folder.file(name, text);
  }
  const std::string before = all_of(folder);
  const testing::Outcome capped =
      try_shell(folder, "ulimit -f 40; '" GFJIT_COMMAND "' export B-163 --effort estimate");
  CHECK(contains(capped.errors, "File too large"));
  CHECK((all_of(folder) == before));
  CHECK(folder.entries() == 4);

  const testing::Outcome in_file = run_export(folder.path("gf.h/below"), other);
  CHECK(in_file.status == 1);
  CHECK(contains(in_file.errors, "cannot make the folder"));
  CHECK(run_export("", other).status == 1);
  std::filesystem::permissions(folder.path(""), std::filesystem::perms::owner_write,
                               std::filesystem::perm_options::remove);
  if (geteuid() != 0)
    CHECK(contains(run_export(folder.path(""), other).errors, "Permission denied"));
  std::filesystem::permissions(folder.path(""), std::filesystem::perms::owner_all);
}

TEST_CASE("a portable export has no assembly, and removes only an earlier export's") {
  const Folder folder;
  const Arguments portable{"aes", "--effort", "estimate", "--max-isa", "portable"};
  must_export(folder, {"aes", "--effort", "estimate"});
  must_export(folder, portable);
  CHECK(folder.entries() == 3);
  CHECK(
      contains(shell(folder, compiler() + "gf_test.c gf.c && ./a.out"), "the plain C gave every"));
  const std::string own = folder.file("gf_tuned.S", "/* by hand */\n");
  must_export(folder, portable);
  CHECK(contents_of(own) == "/* by hand */\n");
}

constexpr const char* racers = R"(
#include <pthread.h>
#include "gf.h"
static void *square(void *a) { gf_square(a, a); return a; }
int main(void) {
  pthread_t threads[4];
  uint64_t a[4][GF_WORDS] = {{2}, {2}, {2}, {2}};
  for (int i = 0; i < 4; ++i) pthread_create(&threads[i], 0, square, a[i]);
  for (int i = 0; i < 4; ++i) pthread_join(threads[i], 0);
  return a[0][0] != 4 || a[3][0] != 4;
}
)";

TEST_CASE("threads may make their first calls at once") {
  const Folder folder;
  if (try_shell(
          folder,
          "echo 'int main(void) { return 0; }' | cc -fsanitize=thread -x c - && setarch -R ./a.out")
          .status != 0)
    SKIP_TEST("it needs ThreadSanitizer");
  must_export(folder, {"aes", "--effort", "estimate"});
  shell(folder, "cc -fsanitize=thread -pthread gf.c gf_tuned.S " + folder.file("main.c", racers) +
                    " && setarch -R ./a.out");
}

}  // namespace
}  // namespace gfjit::test
