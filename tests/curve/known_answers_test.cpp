// Answers from outside: the reference library's digests, and the standards' curves.
#include <fstream>
#include <gfjit/curve.hpp>
#include <map>

#include "curve/reference.hpp"
#include "runtime/handle.hpp"
#include "support/thinning.hpp"

namespace gfjit::test {
namespace {

using field::Polynomial;
using nlohmann::json;

// Null if it is absent.
json outside_data(const std::string& name) {
  std::ifstream file(GFJIT_TEST_DATA "/" + name);
  return file ? json::parse(file) : json();
}

struct KnownDigest {
  curve::Scheme scheme;
  std::vector<std::string> elements;
  std::string digest;
};

std::map<std::string, std::vector<KnownDigest>> known_digests(const json& counts,
                                                              const json& lengths) {
  const auto scheme_of = [](const json& row, bool is_compatible) {
    return curve::Scheme{row.at("hash") == "blake2s" ? curve::Hash::blake2s : curve::Hash::blake2b,
                         is_compatible};
  };
  std::map<std::string, std::vector<KnownDigest>> by_curve;
  for (const json& row : counts.at("ecmh")) {
    for (const auto& [count, digest] : row.at("digest_of_first_n").items()) {
      KnownDigest known{scheme_of(row, row.at("sign") == "none"), {}, digest};
      for (int i = 0; i < std::stoi(count); ++i) known.elements.push_back(std::to_string(i));
      by_curve[row.at("curve")].push_back(known);
    }
  }
  for (const json& row : lengths) {
    std::string element(row.at("length").get<std::size_t>(), ' ');
    for (int i = 0; char& letter : element) letter = static_cast<char>('a' + i++ % 26);
    for (const std::string map : {"default", "compatible"}) {
      if (row.contains(map))
        by_curve[row.at("curve")].push_back(
            {scheme_of(row, map == "compatible"), {element}, row.at(map)});
    }
  }
  return by_curve;
}

TEST_CASE("every known digest matches on every target, with buffers and without") {
  const json counts = outside_data("ecmh.json");
  const json lengths = outside_data("ecmh-lengths.json");
  if (counts.is_null() || lengths.is_null()) SKIP_TEST("ecmh.json or ecmh-lengths.json is absent");
  std::mt19937_64 rng(1);
  const auto by_curve = known_digests(counts, lengths);
  REQUIRE(by_curve.size() == 3);
  for (const auto& [name, rows] : by_curve) {
    const curve::CurveField field = ProcessorCurve::field_of(name);
    for (const Processor& processor : processors()) {
      if (is_thinned_out(rng, 6)) continue;
      const ProcessorCurve compiled(name, field, processor, {.constant_time = rng() % 2 == 0});
      for (const KnownDigest& known : rows) {
        for (const bool has_buffers : {true, false}) {
          if ((!has_buffers && known.elements.size() > 10) || is_thinned_out(rng, 4)) continue;
          INFO(name << " on " << describe(processor));
          CAPTURE(has_buffers, known.elements.size());
          curve::Multiset set(compiled.curve, known.scheme, has_buffers);
          for (const std::string& element : known.elements) set.add(bytes_of(element), false);
          REQUIRE(digest_of(compiled.curve, set.sum()) == known.digest);
        }
      }
    }
  }
}

TEST_CASE("the public map gives the known points") {
  const json data = outside_data("ecmh.json");
  if (data.is_null()) SKIP_TEST("ecmh.json is absent");
  REQUIRE(!data.at("sw_map").empty());
  for (const gfjit_options& options : on_every_target(estimating(16 << 10))) {
    std::map<std::string, Curve> curves;
    for (const json& row : data.at("sw_map")) {
      CAPTURE(row.dump(), options.max_isa);
      const Curve& curve =
          curves.try_emplace(row.at("curve"), row.at("curve"), options).first->second;
      const auto known = [&](const char* key) {
        return Element::from_hex(curve.field(), row.at(key).get<std::string>());
      };
      const auto [x, y] = curve.map(known("w"));
      CHECK(x == known("x"));
      CHECK(y == known("y"));
      CHECK(x + y / x == known("lambda"));
    }
    if (is_thinned) break;
  }
}

TEST_CASE("each standard curve has its coefficients, and its generator has its order") {
  const json data = outside_data("curves.json");
  if (data.is_null()) SKIP_TEST("curves.json is absent");
  REQUIRE(data.size() == 12);
  std::mt19937_64 rng(2);
  for (const auto& item : data.items()) {
    const std::string& name = item.key();
    const json& known = item.value();
    CAPTURE(name);
    const auto number = [&](const char* key) {
      return Polynomial::from_hex(known.at(key).get<std::string>());
    };
    const curve::Parameters parameters =
        curve::parse_curve(known.at("nist").is_null() ? name : known.at("nist").get<std::string>());
    CHECK(parameters.name == name);
    CHECK(parameters.modulus.exponents() == known.at("poly").get<std::vector<int>>());
    CHECK(parameters.a == std::vector{number("a")});
    CHECK(parameters.b == number("b"));
    if (is_thinned_out(rng, 6)) continue;

    const ReferenceCurve reference(name);
    const Curve curve(name, estimating(0));
    const auto words = static_cast<int>(curve.field().words());
    Multiset generator(curve, GFJIT_MULTISET_BLAKE2S, GFJIT_MULTISET_UNBUFFERED);
    Multiset multiple(curve, GFJIT_MULTISET_BLAKE2S, GFJIT_MULTISET_UNBUFFERED);
    generator.load_digest(
        reference.digest_bytes({{number("gx").to_words(words), number("gy").to_words(words)}}));
    const Polynomial order = number("n");
    for (int bit = order.degree(); bit >= 0; --bit) {
      multiple.merge(multiple);
      if (bit == 0) CHECK(multiple.digest() != reference.digest_bytes({}));
      if (order.bit(bit)) multiple.merge(generator);
    }
    CHECK(multiple.digest() == reference.digest_bytes({}));
  }
}

}  // namespace
}  // namespace gfjit::test
