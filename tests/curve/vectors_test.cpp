// Every case on a binary curve from NIST's validation programme and RFC 6979.
#include <fstream>
#include <functional>
#include <map>

#include "curve/api/handle.hpp"
#include "curve/protocol/ecdsa.hpp"
#include "curve/standard.hpp"

namespace gfjit::test {
namespace {

struct VectorCase {
  const Curve& curve;
  std::map<std::string, std::string>& values;

  [[nodiscard]] Octets number(const std::string& key) const { return from_hex(values.at(key)); }
  [[nodiscard]] Octets pair(const std::string& first, const std::string& second, std::size_t bytes,
                            const std::string& prefix = "") const {
    return from_hex(prefix + at_width(values.at(first), 2 * bytes) +
                    at_width(values.at(second), 2 * bytes));
  }
  [[nodiscard]] Octets point(const std::string& name = "Q") const {
    return pair(name + "x", name + "y", gfjit_bytes(gfjit_curve_field(curve.get())), "04");
  }
  [[nodiscard]] Octets signature() const { return pair("R", "S", gfjit_scalar_bytes(curve.get())); }
  [[nodiscard]] gfjit_sha hash() const {
    return std::map<std::string, gfjit_sha>{{"SHA-1", GFJIT_SHA1},
                                            {"SHA-224", GFJIT_SHA224},
                                            {"SHA-256", GFJIT_SHA256},
                                            {"SHA-384", GFJIT_SHA384},
                                            {"SHA-512", GFJIT_SHA512}}
        .at(values.at("Hash"));
  }
  [[nodiscard]] bool passes() const { return values.at("Result").starts_with("P"); }
};

// A case ends with the line for `last_key`. Gives the number of cases on binary curves.
int check_cases(const std::string& file_name, const std::string& last_key,
                const std::function<bool(const VectorCase&)>& holds) {
  static std::map<std::string, Curve> curves;
  std::ifstream file(GFJIT_TEST_DATA "/" + file_name);
  std::map<std::string, std::string> values;
  std::string name;
  int cases = 0;
  for (std::string line; std::getline(file, line);) {
    std::erase(line, '\r');
    if (line.starts_with('[') && line.size() > 5 && line[2] == '-') {
      name = line.substr(1, 5);
      if (line[6] == ',') values["Hash"] = line.substr(7, line.size() - 8);
    }
    const std::size_t equals = line.find(" = ");
    if (equals == std::string::npos || line.starts_with('#')) continue;
    values[line.substr(0, equals)] = line.substr(equals + 3);
    if (line.substr(0, equals) != last_key || name.starts_with('P')) continue;
    ++cases;
    if (is_thinned && name != "K-163") continue;
    CAPTURE(file_name, name, line);
    CHECK(holds({curves.try_emplace(name, name, estimating()).first->second, values}));
  }
  return cases;
}

// The vectors give their nonce, which no public call takes.
bool signs_as_given(const VectorCase& given) {
  const curve::Group& group = given.curve.get()->group.value();
  const auto scalar = [&](const char* key) { return group.scalars.reduce(given.number(key)); };
  const curve::ShaOutput digest =
      hash_of(static_cast<curve::Sha>(given.hash() - 1), given.number("Msg"));
  const curve::Signature made = sign_with_nonce(group, scalar("d"), scalar("k"), digest.bytes());
  return made.r == scalar("R") && made.s == scalar("S");
}

bool verifies_as_given(const VectorCase& given) {
  return given.curve.verify(given.signature(), given.point(), given.hash(), given.number("Msg"));
}

TEST_CASE("NIST's keys, shared secrets and signatures, and those of RFC 6979") {
  if (!std::ifstream(GFJIT_TEST_DATA "/nist/PKV.rsp")) SKIP_TEST("NIST's vectors are absent");
  CHECK(check_cases("nist/KeyPair.rsp", "Qy", [](const VectorCase& given) {
          return given.curve.public_key(given.number("d")) == given.point() &&
                 given.curve.multiply_base_var(given.number("d")) == given.point();
        }) == 100);
  CHECK(check_cases("nist/PKV.rsp", "Result", [](const VectorCase& given) {
          return given.curve.is_valid_key(given.point()) == given.passes();
        }) == 120);
  CHECK(check_cases("nist/KAS_ECC_CDH_PrimitiveTest.txt", "ZIUT", [](const VectorCase& given) {
          return given.curve.public_key(given.number("dIUT")) == given.point("QIUT") &&
                 given.curve.ecdh(given.number("dIUT"), given.point("QCAVS")) ==
                     given.number("ZIUT");
        }) == 250);
  CHECK(check_cases("nist/SigGen.txt", "S", [](const VectorCase& given) {
          return signs_as_given(given) && verifies_as_given(given) &&
                 given.curve.public_key(given.number("d")) == given.point();
        }) == 750);
  CHECK(check_cases("nist/SigVer.rsp", "Result", [](const VectorCase& given) {
          return verifies_as_given(given) == given.passes();
        }) == 750);
  CHECK(check_cases("rfc6979.txt", "S", [](const VectorCase& given) {
          const std::string& quoted = given.values.at("Msg");
          const std::string message = quoted.substr(1, quoted.size() - 2);
          return given.curve.sign(given.number("d"), given.hash(), message) == given.signature() &&
                 given.curve.verify(given.signature(), given.point(), given.hash(), message);
        }) == 100);
}

}  // namespace
}  // namespace gfjit::test
