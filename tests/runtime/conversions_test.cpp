// Bytes and hex, and the C++ values.
#include <fstream>
#include <gfjit/element.hpp>

#include "runtime/handle.hpp"
#include "support/inverts.hpp"
#include "support/ntl_field.hpp"

namespace gfjit::test {
namespace {

using Bytes = std::vector<std::uint8_t>;

Bytes bytes_of(const std::string& hex) {
  Bytes bytes;
  for (std::size_t i = 0; i < hex.size(); i += 2)
    bytes.push_back(static_cast<std::uint8_t>(std::stoul(hex.substr(i, 2), nullptr, 16)));
  return bytes;
}

TEST_CASE("GHASH and POLYVAL, built from the fields, match RFC 8452") {
  std::ifstream file(GFJIT_TEST_DATA "/rfc8452.json");
  if (!file) SKIP_TEST("rfc8452.json is absent");
  const nlohmann::json data = nlohmann::json::parse(file);
  for (const gfjit_options& options : on_every_target(estimating())) {
    for (const std::string name : {"ghash", "polyval"}) {
      CAPTURE(name, options.max_isa);
      const Field field(name, options);
      const gfjit_order order = name == "ghash" ? GFJIT_ORDER_GHASH : GFJIT_ORDER_LITTLE_ENDIAN;
      const auto read = [&](const std::string& hex) {
        return Element::from_bytes(field, bytes_of(hex).data(), 16, order);
      };
      const Element x(field, 2);
      const Element scale = x.power(name == "ghash" ? 0 : -128);

      Element hash(field);
      for (const auto& block : data.at("hash").at("X"))
        hash = (hash + read(block)) * read(data["hash"]["H"]) * scale;
      CHECK(hash.to_bytes(order) == bytes_of(data["hash"].at(name)));
      REQUIRE_FALSE(data.at("mulx_" + name).empty());
      for (const auto& pair : data["mulx_" + name])
        CHECK((read(pair[0]) * x).to_bytes(order) == bytes_of(pair[1]));
      if (name == "ghash") continue;
      const auto& given = data.at("field");
      CHECK(read(given["a"]) + read(given["b"]) == read(given["sum"]));
      CHECK(read(given["a"]) * read(given["b"]) == read(given["product"]));
      CHECK(read(given["a"]) * read(given["b"]) * scale == read(given["dot"]));
    }
  }
}

TEST_CASE("bytes and hex agree with NTL's bytes, and come back") {
  std::mt19937_64 rng(1);
  for (const int degree : {2, 8, 9, 63, 64, 65, 163, 571}) {
    const Field field(std::to_string(degree), estimating(0));
    const field::Polynomial bits = random_polynomial(rng, degree);
    const Element a =
        Element::from_words(field, bits.to_words(static_cast<int>(field.words())).data());
    Bytes little(gfjit_bytes(field.get()));
    NTL::BytesFromGF2X(little.data(), to_ntl(bits), static_cast<long>(little.size()));
    CHECK(a.to_bytes(GFJIT_ORDER_LITTLE_ENDIAN) == little);
    CHECK(a.to_bytes(GFJIT_ORDER_BIG_ENDIAN) == Bytes(little.rbegin(), little.rend()));
    CHECK(bytes_of(a.to_hex()) == Bytes(little.rbegin(), little.rend()));
    for (const gfjit_order order :
         {GFJIT_ORDER_BIG_ENDIAN, GFJIT_ORDER_LITTLE_ENDIAN, GFJIT_ORDER_GHASH})
      CHECK(Element::from_bytes(field, a.to_bytes(order).data(), little.size(), order) == a);
    CHECK(Element::from_hex(field, bits.to_hex()) == a);
    CHECK(Element::from_hex(field, "0X" + std::string(2000, '0') + a.to_hex()) == a);
  }
}

TEST_CASE("in the extension, each part takes whole bytes") {
  gfjit_options options = estimating(0);
  options.quadratic = 1;
  const Field field("11", options);
  const Element a = Element::from_words(field, Words{0x123, 0x756}.data());
  CHECK(a.to_hex() == "07560123");
  CHECK(a.to_bytes(GFJIT_ORDER_LITTLE_ENDIAN) == Bytes{0x23, 0x01, 0x56, 0x07});
  CHECK(a.to_bytes(GFJIT_ORDER_GHASH) == Bytes{0xc4, 0x80, 0x6a, 0xe0});
  CHECK(Element::from_hex(field, "7560123") == a);
  CHECK(contains(refusal(GFJIT_ERROR_ARGUMENT, [&] { return Element::from_hex(field, "7560923"); }),
                 "bit 11 is set"));
}

TEST_CASE("hex takes exactly its digits, in either case") {
  const Field field("aes", estimating(0));
  for (int code = 0; code < 256; ++code) {
    const std::string text{'1', static_cast<char>(code)};
    std::uint64_t word = 0;
    const bool is_read = gfjit_from_hex(field.get(), &word, text.data(), 2) == GFJIT_OK;
    REQUIRE(is_read == (std::isxdigit(code) != 0));
    if (is_read) REQUIRE(word == std::stoul(text, nullptr, 16));
  }
}

TEST_CASE("a bad conversion names its cause, and writes nothing") {
  const Field owner("9", estimating(0));
  const gfjit_field* field = owner.get();
  std::uint64_t word = 7;
  const std::uint64_t unreduced = 512;
  Bytes bytes{2, 0, 0};
  std::string text = "left alone";
  const auto check = [&](gfjit_status status, gfjit_status expected, const char* cause) {
    CHECK(status == expected);
    CHECK(contains(gfjit_error_message(), cause));
    CHECK((word == 7 && bytes == Bytes{2, 0, 0} && text == "left alone"));
  };
  const auto from_hex = [&](std::string_view hex) {
    return gfjit_from_hex(field, &word, hex.data(), hex.size());
  };
  check(from_hex({}), GFJIT_ERROR_SYNTAX, "no hex digits");
  check(from_hex("0x"), GFJIT_ERROR_SYNTAX, "no hex digits");
  check(from_hex("1x1"), GFJIT_ERROR_SYNTAX, "'x' at position 2");
  check(from_hex("0x0x1"), GFJIT_ERROR_SYNTAX, "'x' at position 4");
  check(from_hex("1\n"), GFJIT_ERROR_SYNTAX, "'\\x0a' at position 2");
  check(from_hex("200"), GFJIT_ERROR_ARGUMENT, "degree 9,");
  check(from_hex("0x100000000000000001"), GFJIT_ERROR_ARGUMENT, "degree 68,");
  check(gfjit_from_bytes(field, &word, bytes.data(), 2, GFJIT_ORDER_BIG_ENDIAN),
        GFJIT_ERROR_ARGUMENT, "not reduced");
  check(gfjit_from_bytes(field, &word, bytes.data(), 3, GFJIT_ORDER_LITTLE_ENDIAN),
        GFJIT_ERROR_ARGUMENT, "the size is 3");
  check(gfjit_from_bytes(field, &word, bytes.data(), 2, 3), GFJIT_ERROR_ARGUMENT,
        "no byte order 3");
  check(gfjit_to_bytes(field, bytes.data(), 1, &word, GFJIT_ORDER_GHASH), GFJIT_ERROR_ARGUMENT,
        "the size is 1");
  check(gfjit_to_bytes(field, bytes.data(), 2, &unreduced, GFJIT_ORDER_GHASH), GFJIT_ERROR_ARGUMENT,
        "not reduced");
  check(gfjit_to_hex(field, text.data(), 4, &word), GFJIT_ERROR_ARGUMENT, "take 5");
  check(gfjit_to_hex(field, text.data(), 5, &unreduced), GFJIT_ERROR_ARGUMENT, "not reduced");
  check(gfjit_to_hex(nullptr, text.data(), 5, &word), GFJIT_ERROR_ARGUMENT, "'field' is null");
}

static_assert(!std::is_constructible_v<Element, Field>,
              "an element would outlive a temporary field");
static_assert(!std::is_constructible_v<Span<std::uint8_t>, Field&, Span<std::uint8_t>&>,
              "it would change field");
static_assert(!std::is_constructible_v<Span<std::uint8_t>, Field&, Bytes>,
              "it would outlive the vector");
static_assert(!std::is_convertible_v<Span<const std::uint8_t>, Span<std::uint8_t>>);

TEST_CASE("elements and spans of two fields do not mix") {
  gfjit_options options = estimating(0);
  const Field field("7,1", options);
  const Field twin("x^7 + x + 1", estimating());
  const Field other("7,3", options);
  options.quadratic = 1;
  const Field extension("7,1", options);
  CHECK(Element(field, 2) * Element(twin, 3) == Element(twin, 6));
  Bytes bytes(4, 1);
  const Span span(field, bytes);
  const auto check = [](auto call) {
    CHECK(contains(refusal(GFJIT_ERROR_ARGUMENT, call), "different fields"));
  };
  Element a(field, 2);
  for (const Element& b : {Element(other, 2), Element(extension, 2)}) {
    check([&] { return a + b; });
    check([&] { return a *= b; });
    check([&] { return a / b; });
    check([&] { return a == b; });
    check([&] { span.set(0, b); });
    check([&] { span.multiply(span, b); });
    check([&] { return Map::frobenius(field, 1)(b); });
  }
  check([&] { span.multiply(span, Span(other, bytes)); });
  check([&] { return span.dot(Span(other, bytes)); });
  CHECK(a == Element(field, 2));
  CHECK(bytes == Bytes(4, 1));
}

TEST_CASE("spans compute, and refuse what does not fit") {
  const Field field("aes", estimating(0));
  const Bytes factors{0x53, 0, 2};
  Bytes bytes(3);
  const Span span(field, bytes);
  span.invert(Span(field, factors));
  CHECK(bytes == Bytes{0xca, 0, 0x8d});
  span.multiply(span, Span(field, factors));
  span.multiply_add(span, Element(field, 4), Span(field, factors));
  CHECK(bytes == Bytes{0x57, 0, 6});
  CHECK(span.subspan(1, 2).dot(Span(field, std::span(factors).subspan(1))) == Element(field, 12));

  const auto check = [](const char* cause, auto call) {
    CHECK(contains(refusal(GFJIT_ERROR_ARGUMENT, call), cause));
  };
  const Field wide("640", estimating(0));
  Words words(15);
  check("overlaps", [&] { span.subspan(0, 2).invert(span.subspan(1, 2)); });
  check("differ in length", [&] { span.invert(span.subspan(0, 2)); });
  check("beyond the span", [&] { return span.get(3); });
  check("no 8-bit integer", [&] { return Span(wide, bytes.data(), 1); });
  check("ends inside an element", [&] { return Span(wide, words); });
  check("not reduced", [&] { return Element(field, 256); });

  Element value(wide, 3);
  value = Element(field, 2);
  CHECK(value.to_hex() == "02");
}

}  // namespace
}  // namespace gfjit::test
