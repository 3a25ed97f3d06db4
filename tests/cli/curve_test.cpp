// gfjit curve, and the example that verifies what the openssl command signs.
#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "support/catch.hpp"
#include "support/folder.hpp"
#include "support/thinning.hpp"

namespace gfjit::testing {
namespace {

// From RFC 6979, A.2.8: K-163, and the message "sample".
constexpr std::string_view rfc_key = "09a4d6792295a7f730fc3f2b49cbc0f62e862272f";
constexpr std::string_view rfc_x = "079aee090db05ec252d5cb4452f356be198a4ff96f";
constexpr std::string_view rfc_y = "0782e29634ddc9a31ef40386e896baa18b53afa5a3";
constexpr std::string_view rfc_r = "113a63990598a3828c407c0f4d2438d990df99a7f";
constexpr std::string_view rfc_s = "1313a2e03f5412ddb296a22e2c455335545672d9f";

// D, Q, X, R and S stand for the RFC's values where they follow a $.
std::string expanded(std::string text) {
  const std::string point = "04" + std::string(rfc_x) + std::string(rfc_y);
  for (const auto& [name, value] :
       {std::pair("$D", rfc_key), {"$Q", point}, {"$X", rfc_x}, {"$R", rfc_r}, {"$S", rfc_s}}) {
    for (std::size_t at = 0; (at = text.find(name)) != std::string::npos;)
      text.replace(at, 2, value);
  }
  return text;
}

Outcome run_on_k163(Arguments arguments, const std::string& input = "") {
  arguments.insert(arguments.begin(), {"curve", "K-163", "--effort", "estimate", "--budget", "0"});
  for (std::string& argument : arguments) argument = expanded(argument);
  return run_gfjit(arguments, expanded(input));
}

// Each pair is a line and its answer.
void check_stream(const Arguments& flags,
                  const std::vector<std::pair<std::string, std::string>>& lines, int status) {
  std::string input;
  std::string expected;
  for (const auto& [line, answer] : lines) {
    input += line + "\r\n";
    expected += answer + "\n";
  }
  const Outcome outcome = run_on_k163(flags, input);
  CHECK(outcome.output == expanded(expected));
  CHECK(outcome.status == status);
}

TEST_CASE("curve answers each operation, in either kind of time") {
  for (const Arguments& flags : {Arguments{}, Arguments{"--constant-time"}}) {
    check_stream(flags,
                 {{"mul $D", "$Q"},
                  {"MUL 0X000$D", "$Q"},
                  {"mul 0", "00"},
                  {"mul 4000000000000000000020108A2E0CC0D99F8A5F0 $Q", "$Q"},
                  {"mul 1 02$X", "$Q"},
                  {"mul 5 00", "00"},
                  {"mul2 $D 0 $Q", "$Q"},
                  {"mul2 $D 4000000000000000000020108a2e0cc0d99f8a5ee $Q", "00"},
                  {"add 02$X 03$X", "00"},
                  {"add 00 $Q", "$Q"},
                  {"check $Q", "valid"},
                  {"check 00", "invalid"},
                  {"check $Qf", "invalid"},
                  {"ecdh 200000000000000000001008451706606ccfc52f8 $Q", "$X"},
                  {"sign $D SHA-256 73616d706c65", "$R $S"},
                  {"verify $Q sha256 0x73616d706c65 000000$R 0x$S", "valid"},
                  {"verify $Q SHA-1 73616d706c65 $R $S", "invalid"},
                  {"verify $Q SHA-256 0x $R $S", "invalid"},
                  {"verify $Q SHA-256 73616d706c65 10$R $S", "invalid"},
                  {"verify 00 SHA-256 73616d706c65 $R $S", "invalid"}},
                 0);
  }
  CHECK(run_on_k163({"sign", "$D", "SHA-256", "73616d706c65"}).output == expanded("$R $S\n"));
  CHECK(run_on_k163({"sign", "$D", "SHA-1", ""}).output ==
        run_on_k163({}, "sign $D SHA-1 0x").output);
}

TEST_CASE("a line of curve that fails says why, and the rest go on") {
  check_stream(
      {},
      {{"mul 12g4", "error: line 1: K is not hex at position 3"},
       {"mul 0x", "error: line 2: K has no digits"},
       {"mul 1 04$X$X", "error: line 3: P is not on the curve"},
       {"mul", "error: line 4: expected 'mul K [P]', but found 0 operands"},
       {"ecdh 0 $Q", "error: line 5: the private key is 0, or not below the group's order"},
       {"ecdh 1 00", "error: line 6: the public key is the point at infinity"},
       {"sign 1 MD5 00",
        "error: line 7: unknown hash 'MD5'; expected SHA-1, SHA-224, SHA-256, SHA-384 or SHA-512"},
       {"sign 1 SHA-1 abc",
        "error: line 8: MSG has an odd number of digits, but a message is whole bytes"},
       {"mul $D", "$Q"}},
      1);
  CHECK(run_on_k163({"double", "1"}).status == 2);
  const Outcome bad_point = run_on_k163({"add", "00", "05"});
  CHECK((bad_point.status == 1 && bad_point.output.empty()));
  const Outcome no_generator =
      run_gfjit({"curve", "31,a=1,b=1", "--effort", "estimate"}, "mul 1\n");
  CHECK((no_generator.status == 1 && no_generator.output.empty()));
  CHECK(no_generator.errors.find("has no points or keys") != std::string::npos);
}

TEST_CASE("curve takes keys and points as OpenSSL prints them") {
  const std::string pasted =
      "priv:\n    00:9a:4d:67:92:29:5a:7f:73:0f:c3:f2:b4:9c:bc:\n    0f:62:e8:62:27:2f";
  CHECK(run_on_k163({"sign", pasted, "SHA256", "73:61:6D:70:6C:65"}).output == expanded("$R $S\n"));
  const std::string x_and_y = std::string(rfc_x) + std::string(rfc_y);
  const std::string zeros(42, '0');
  check_stream(
      {},
      {{"mul 00:9a:4d:67:92:29:5a:7f:73:0f:c3:f2:b4:9c:bc:    0f:62:e8:62:27:2f", "$Q"},
       {"mul 1 06" + x_and_y, "$Q"},
       {"add 03" + zeros + " 00", "04" + zeros + zeros.substr(1) + "1"},
       {"ecdh-plain 1 $Q", "$X"},
       {"ecdh-plain 1 02" + zeros,
        "error: line 5: the public key is not in the subgroup of prime order"},
       {"mul 9a:4:d6", "error: line 6: K has colons, but no pair of hex digits at position 4"}},
      1);
  const Outcome other_bit = run_on_k163({"check", "07" + x_and_y});
  CHECK((other_bit.output == "invalid\n" && other_bit.status == 0));
  CHECK(other_bit.errors.find("does not agree with its y") != std::string::npos);
}

TEST_CASE("keygen gives a new private key and its public key") {
  const std::string pair = run_on_k163({"keygen"}).output;
  REQUIRE(pair.find(' ') == 42);
  CHECK(run_on_k163({"mul", pair.substr(0, 42)}).output == pair.substr(43));
  CHECK(run_on_k163({}, "keygen\n").output.substr(0, 42) != pair.substr(0, 42));
}

TEST_CASE("no message quotes a key, in whatever place or form") {
  const auto shows_key = [](const Outcome& outcome) {
    const std::string said = outcome.output + outcome.errors;
    CAPTURE(said);
    CHECK(outcome.status != 0);
    return said.find("9a4d") != std::string::npos || said.find("9a:4d") != std::string::npos ||
           said.find("2272f") != std::string::npos || said.find("9a-4d") != std::string::npos ||
           said.find("CaTW") != std::string::npos;
  };
  for (const std::string& key :
       {expanded("$D"), expanded("0x$D"), expanded("$Dg"), expanded("priv=$D"),
        std::string("09:9a:4d:67:92:2"), std::string("09-9a-4d-67-92-2"),
        std::string("CaTWeSKVp/cw/D8rScvA9i6GInLw")}) {
    for (const Arguments& words : std::vector<Arguments>{{key},
                                                         {key, "sign"},
                                                         {"sign", "1", key, "00"},
                                                         {"add", key, "00"},
                                                         {"ecdh", "1", key},
                                                         {"sign", key + "z", "SHA-1", "00"},
                                                         {"--key", key},
                                                         {"--key=" + key},
                                                         {"--time-limit", key},
                                                         {"--max-isa", key}}) {
      CAPTURE(words);
      CHECK_FALSE(shows_key(run_on_k163(words)));
    }
    CHECK_FALSE(shows_key(run_on_k163({}, (key + "\nsign 1 ").append(key).append(" 00\n"))));
    CHECK_FALSE(shows_key(run_on_k163({"--profile", key, "sign", "0", "SHA-1", "00"})));
    CHECK_FALSE(shows_key(run_gfjit({"curve", key, "keygen"})));
    CHECK_FALSE(shows_key(run_gfjit({key, "curve"})));
  }
  const std::string key = expanded("$D");
  for (const Arguments& words : std::vector<Arguments>{{"plan", "K-163", "--curve", key},
                                                       {"eval", "K-163", key},
                                                       {"eval", "aes", "pow", "2", key}})
    CHECK_FALSE(shows_key(run_gfjit(words)));
  CHECK_FALSE(shows_key(run_gfjit({"eval", "aes", "--effort", "estimate"}, key)));
  CHECK(run_on_k163({"ad"}).errors.find("unknown operation 'ad'") != std::string::npos);
}

TEST_CASE("plan and profile take a curve, and curve takes the profile") {
  const test::Folder folder;
  const auto run_with = [&](Arguments arguments) {
    arguments.insert(arguments.end(),
                     {"K-163", "--curve", "--effort", "estimate", "--budget", "0"});
    return run_gfjit(arguments).output;
  };
  CHECK(nlohmann::json::parse(run_with({"plan", "--format", "json"})).at("curve").at("name") ==
        "sect163k1");
  run_with({"profile", "--output", folder.path("saved")});
  CHECK(run_on_k163({"--profile", folder.path("saved"), "--require-profile", "mul", "$D"}).output ==
        expanded("$Q\n"));
  const Outcome missing = run_on_k163({"--profile", folder.path("absent"), "mul", "$D"});
  CHECK((missing.output == expanded("$Q\n") &&
         missing.errors.find("planned afresh") != std::string::npos));
}

TEST_CASE("the example verifies what the openssl command signs") {
  const test::Folder folder;
  const auto shell = [&](const std::string& script) {
    return run_on_text("/bin/sh", {"-ec", "cd " + folder.path("") + "; " + script}, "");
  };
  if (shell("command -v openssl").status != 0) SKIP_TEST("there is no openssl command");
  for (const auto& [name, form] : {std::pair("sect163k1", "-outform DER"),
                                   {"sect283k1", "-conv_form compressed"},
                                   {"sect571r1", ""}}) {
    CAPTURE(name);
    REQUIRE(shell(std::string("echo Dear > letter; echo Deer > forged; openssl ecparam -genkey "
                              "-noout -out key -name ") +
                  name + "; openssl ec -in key -pubout -out public " + form +
                  "; openssl dgst -sha256 -sign key -out signature letter")
                .status == 0);
    CHECK(shell(GFJIT_VERIFY " public signature letter").output == "valid\n");
    const Outcome forged = shell(GFJIT_VERIFY " public signature forged");
    CHECK(
        (forged.status == 1 && forged.output.starts_with("invalid: the signature does not match")));
    if (test::is_sanitized) break;
  }
  CHECK(shell(GFJIT_VERIFY " letter signature letter").errors ==
        "verify: the key is no public key on a named binary curve\n");
}

}  // namespace
}  // namespace gfjit::testing
