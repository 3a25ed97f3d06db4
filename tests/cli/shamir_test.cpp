// The example that splits a file into shares.
#include <random>
#include <set>

#include "cli/command.hpp"
#include "support/catch.hpp"
#include "support/folder.hpp"

namespace gfjit::testing {
namespace {

Outcome run_shamir(const Arguments& arguments) { return run_program(GFJIT_SHAMIR, arguments); }

TEST_CASE("any three of five shares recover a file") {
  std::mt19937_64 rng(1);
  for (const std::size_t size : {0U, 1U, 65536U, 150'001U}) {
    const test::Folder folder;
    std::string secret(size, '\0');
    for (char& byte : secret) byte = static_cast<char>(rng() % 2);
    const std::string path = folder.file("secret", secret);
    REQUIRE(run_shamir({"split", path, "3", "5"}).status == 0);
    for (const std::string chosen : {"123", "542", "31524"}) {
      Arguments arguments{"join", folder.path(chosen)};
      for (const char share : chosen) arguments.push_back(path + ".share" + share);
      CHECK(run_shamir(arguments).status == 0);
      CHECK((test::contents_of(folder.path(chosen)) == secret));
    }
    // The secret has two kinds of byte, and a share of any length has all.
    const std::string share = test::contents_of(path + ".share1");
    if (size > 1) CHECK(std::set<char>(share.begin(), share.end()).size() == 256);
  }
}

// Never change these: users hold such files.
TEST_CASE("shares in version 1 of the format still join") {
  const test::Folder folder;
  Arguments arguments{"join", folder.path("out")};
  for (const std::string hex :
       {"67666a6974207368616d69720001020153a99a2e2860ae30eaafd6846bb8832ffe26417debe6b3eabdee8af2c1"
        "f66e31bc345ac84a797a281b7ce8d8f27e85435b54d387f5",
        "67666a6974207368616d69720001020353a99a2e2860ae30eaafd6846bb8832f5854fad5b63a85d5f5b3692a38"
        "4daec311903a913650a273e06098a57f84dd5fa4f13dd011"}) {
    std::string bytes;
    for (std::size_t i = 0; i < hex.size(); i += 2)
      bytes += static_cast<char>(std::stoi(hex.substr(i, 2), nullptr, 16));
    arguments.push_back(folder.file(std::to_string(arguments.size()), bytes));
  }
  CHECK(run_shamir(arguments).status == 0);
  CHECK(test::contents_of(folder.path("out")) == "gfjit");
}

TEST_CASE("shares that are too few, mixed or damaged give a cause and no file") {
  const test::Folder folder;
  const std::string a = folder.file("a", std::string(70'000, 'a'));
  const std::string b = folder.file("b", std::string(70'000, 'b'));
  for (const std::string& path : {a, b}) REQUIRE(run_shamir({"split", path, "2", "3"}).status == 0);
  std::string changed = test::contents_of(a + ".share2");
  changed[69'000] ^= 1;
  const std::string damaged = folder.file("damaged", changed);
  const std::string cut = folder.file("cut", changed.substr(0, 1000));
  const std::string out = folder.path("out");
  const long files = folder.entries();
  const std::pair<Arguments, const char*> cases[] = {
      {{"join", out, a + ".share1"}, "it takes 2 shares"},
      {{"join", out, a + ".share1", a + ".share1"}, "repeats"},
      {{"join", out, a + ".share1", b + ".share2"}, "another split"},
      {{"join", out, a + ".share1", damaged}, "damaged"},
      {{"join", out, a + ".share1", cut}, "wrong length"},
      {{"join", out, a + ".share1", b}, "not a share"},
      {{"join", b, a + ".share1", a + ".share2"}, "File exists"},
      {{"split", a, "2", "4"}, "File exists"},
      {{"split", folder.path("none"), "2", "3"}, "No such file"},
      {{"split", cut, "4", "3"}, "from 2 to N"},
      {{"split", cut, "2", "256"}, "up to 255"}};
  for (const auto& [arguments, cause] : cases) {
    const Outcome outcome = run_shamir(arguments);
    CAPTURE(cause, outcome.errors);
    CHECK(outcome.status == 1);
    CHECK(outcome.errors.find(cause) != std::string::npos);
    CHECK(folder.entries() == files);
  }
  CHECK(test::contents_of(b) == std::string(70'000, 'b'));
}

}  // namespace
}  // namespace gfjit::testing
