// The public calls on points, against OpenSSL.
#include <thread>

#include "curve/standard.hpp"
#include "support/openssl_curve.hpp"

namespace gfjit::test {
namespace {

// By doubling and adding, since OpenSSL's own product assumes a point of order n.
Octets plain_multiple(const OpenSslCurve& peer, const Octets& k, const Octets& p) {
  const OpenSslCurve::Point sum = peer.point();
  const OpenSslCurve::Point term = peer.point(p);
  for (std::size_t bit = 0; bit < 8 * k.size(); ++bit) {
    EC_POINT_dbl(peer.group(), sum.get(), sum.get(), peer.context());
    if ((k[bit / 8] << bit % 8 & 0x80) != 0)
      EC_POINT_add(peer.group(), sum.get(), sum.get(), term.get(), peer.context());
  }
  return peer.bytes_of(sum.get());
}

Octets compressed_with_x(const Curve& curve, std::uint8_t x) {
  Octets bytes(gfjit_bytes(gfjit_curve_field(curve.get())) + 1);
  bytes.front() = 2;
  bytes.back() = x;
  return bytes;
}

// On a Koblitz curve with a = 0, x = 1 has order 4.
std::vector<Octets> of_small_order(const Curve& curve) {
  std::vector<Octets> points{{0}, compressed_with_x(curve, 0)};
  if (gfjit_curve_cofactor(curve.get()) == 4) points.push_back(compressed_with_x(curve, 1));
  return points;
}

TEST_CASE("multiples are right for points of every order, and for scalars 0, n and beyond") {
  std::mt19937_64 rng(1);
  for (const std::string& name : standard_names()) {
    const Curve curve(name, estimating(rng() % 2 == 0 ? 0 : 256 << 10));
    const OpenSslCurve peer(name);
    const Octets n = curve.order();
    REQUIRE(n == peer.order());
    REQUIRE(curve.cofactor() == BN_get_word(EC_GROUP_get0_cofactor(peer.group())));
    const Octets generator = peer.bytes_of(EC_GROUP_get0_generator(peer.group()));
    std::vector<Octets> scalars{{}, {0}, {1}, {2}, {3}, n, n, n, random_octets(rng, n.size() + 9)};
    --scalars[5].back();
    ++scalars[6].back();
    std::vector<Octets> points = of_small_order(curve);
    for (const Octets& small : of_small_order(curve)) points.push_back(peer.add(small, generator));

    for (const Octets& k : scalars) {
      CAPTURE(name, k);
      const Octets of_generator = plain_multiple(peer, k, generator);
      CHECK(curve.multiply_base(k) == of_generator);
      CHECK(curve.multiply_base_var(k) == of_generator);
      for (const Octets& p : points) {
        if (k.size() > 30 && rng() % 2 == 0) continue;
        CAPTURE(p);
        const Octets expected = plain_multiple(peer, k, p);
        CHECK(curve.multiply(k, p) == expected);
        CHECK(curve.multiply_var(k, p) == expected);
        CHECK(curve.multiply_both_var(k, k, p) == peer.add(of_generator, expected));
      }
    }
    for (const Octets& p : points) {
      for (const Octets& q : points) CHECK(curve.add(p, q) == peer.add(p, q));
      CHECK(curve.is_valid_key(p) == (p == generator));
    }
  }
}

TEST_CASE("a compressed point is accepted just where OpenSSL accepts it, and means the same") {
  for (const std::string& name : standard_names()) {
    const Curve curve(name, estimating(64 << 10));
    const OpenSslCurve peer(name);
    int accepted = 0;
    for (std::uint8_t i = 2; i < 42; ++i) {
      Octets bytes = compressed_with_x(curve, i / 2);
      bytes[0] |= i & 1;
      bytes[5] = i / 2;
      CAPTURE(name, bytes);
      const OpenSslCurve::Point point = peer.point(bytes);
      if (!point) {
        CHECK(refusal_of([&] { return curve.add(bytes, bytes); }) == "14: P is not on the curve");
        continue;
      }
      ++accepted;
      CHECK(curve.convert(bytes, GFJIT_POINT_UNCOMPRESSED) == peer.bytes_of(point.get()));
      CHECK(curve.convert(peer.bytes_of(point.get()), GFJIT_POINT_COMPRESSED) == bytes);
    }
    CHECK((accepted > 0 && accepted < 40));
  }
}

TEST_CASE("a bad point or argument is refused with its cause, and nothing is written") {
  const Curve curve("K-163", estimating(0));
  const Octets generator = curve.multiply_base(Octets{1});
  const auto refusal_with = [&](std::size_t place, std::uint8_t byte, std::size_t size = 43) {
    Octets point = generator;
    point[place] = byte;
    point.resize(size);
    Octets out(GFJIT_CURVE_MAX_BYTES, 0x55);
    std::size_t room = out.size();
    const gfjit_status status =
        gfjit_point_multiply(curve.get(), out.data(), &room, {"\1", 1}, Curve::ByteView(point));
    CHECK((room == out.size() && out == Octets(room, 0x55)));
    return std::to_string(status) + ": " + gfjit_error_message();
  };
  CHECK(refusal_with(42, 0) == "14: P is not on the curve");
  CHECK(refusal_with(1, 0x0a) == "14: P has a coordinate that is too large for the field");
  CHECK(refusal_with(22, 0x82) == "14: P has a coordinate that is too large for the field");
  CHECK(refusal_with(0, 5).starts_with("14: P does not start with 00"));
  // SEC 2 compresses the generator to 03, so its hybrid form starts with 07.
  CHECK(refusal_with(0, 6).find("does not agree with its y") != std::string::npos);
  for (const auto& [tag, size] :
       {std::pair<std::uint8_t, std::size_t>(4, 42), {4, 44}, {4, 0}, {2, 43}, {0, 43}})
    CHECK(refusal_with(0, tag, size).starts_with("14: P has length " + std::to_string(size)));
  Octets signed_zero = compressed_with_x(curve, 0);
  signed_zero[0] = 3;
  CHECK(curve.add(generator, signed_zero) == curve.add(generator, compressed_with_x(curve, 0)));

  Octets out(43);
  std::size_t size = 42;
  const gfjit_slice one{"\1", 1};
  const auto says = [](gfjit_status status, const std::string& cause) {
    return status == GFJIT_ERROR_ARGUMENT && gfjit_error_message() == cause;
  };
  CHECK(says(gfjit_point_multiply_base(curve.get(), out.data(), &size, one),
             "the output needs room for 43 bytes, but has 42"));
  size = 43;
  CHECK(says(gfjit_point_multiply_base(nullptr, out.data(), &size, one),
             "the argument 'curve' is null"));
  CHECK(says(gfjit_point_multiply_base(curve.get(), nullptr, &size, one),
             "the argument 'out' is null"));
  CHECK(says(gfjit_point_multiply_base(curve.get(), out.data(), nullptr, one),
             "the argument 'size' is null"));
  CHECK(says(gfjit_point_multiply_base(curve.get(), out.data(), &size, {nullptr, 1}),
             "the argument 'k' is null"));
  CHECK(says(gfjit_point_convert(curve.get(), out.data(), &size, {"", 1}, 2),
             "the form is no gfjit_point_form"));

  out = generator;
  CHECK(gfjit_point_add(curve.get(), out.data(), &size, Curve::ByteView(out),
                        Curve::ByteView(out)) == GFJIT_OK);
  CHECK(out == curve.multiply_base(Octets{2}));

  const Curve own("31,a=1,b=1", estimating(0));
  CHECK(gfjit_scalar_bytes(own.get()) + gfjit_curve_cofactor(own.get()) +
            gfjit_scalar_bytes(nullptr) ==
        0);
  CHECK(refusal_of([&] {
          return own.generate_key();
        }).starts_with("1: 31,3,0,a=1,b=1 has no points or keys"));
}

TEST_CASE("one budget covers the field's tables and the points', and the dump shows the choices") {
  const Octets k = from_hex("123456789abcdef0fedcba9876543210aabbccddeeff");
  const OpenSslCurve peer("sect233k1");
  const Octets expected =
      plain_multiple(peer, k, peer.bytes_of(EC_GROUP_get0_generator(peer.group())));
  for (const std::uint64_t budget : {0U, 4096U, 20U << 10, 100U << 10, 4U << 20}) {
    CAPTURE(budget);
    gfjit_options options = estimating(budget);
    if (budget == 100U << 10 && !is_thinned) options.effort = GFJIT_EFFORT_MEASURE;
    const Curve curve("K-233", options);
    CHECK(curve.multiply_base(k) == expected);
    CHECK(curve.multiply_base_var(k) == expected);
    const nlohmann::json plan = nlohmann::json::parse(curve.dump(GFJIT_FORMAT_JSON));
    CHECK(plan.at("mapped_bytes") <= budget);
    std::uint64_t known_bytes = 0;
    for (const auto& table : plan.at("tables"))
      known_bytes += table.at("bytes").get<std::uint64_t>();
    for (const char* product : {"generator", "generator_var"}) {
      const nlohmann::json& method = plan.at("curve").at(product).at("chosen");
      // The multiset hash's table comes first, and may take all of a page.
      if (budget != 4096) CHECK(method.is_null() == (budget == 0));
      if (!method.is_null()) known_bytes += method.at("table_bytes").get<std::uint64_t>();
    }
    CHECK((known_bytes <= plan.at("table_bytes") &&
           plan.at("table_bytes") <= plan.at("mapped_bytes")));
    const nlohmann::json& any_point = plan.at("curve").at("point_var");
    const nlohmann::json& naf =
        any_point.at(any_point.at("chosen").at("method") == "tnaf" ? "chosen" : "rival");
    CHECK(curve.dump().find("tau-NAF, w = " + naf.at("w").dump() + ", s = " + naf.at("s").dump()) !=
          std::string::npos);
    CHECK(any_point.at("chosen").at("predicted_ns") <= any_point.at("rival").at("predicted_ns"));
  }
}

TEST_CASE("a curve starts from its own saved profile, or from its field's") {
  gfjit_options options = estimating(1 << 20);
  options.constant_time = 1;  // a bare field's lookup tables may take the room that a curve needs
  const Curve first("K-163", options);
  options.require_profile = 1;
  for (const std::string& saved : {first.save_profile(), Field("K-163", options).save_profile()}) {
    const Curve again = Curve::from_profile("K-163", saved, options);
    CHECK(again.multiply_base(Octets{9}) == first.multiply_base(Octets{9}));
    CHECK(refusal_of([&] {
            return Curve::from_profile("K-233", saved, options);
          }).starts_with("9: the saved profile is foreign"));
  }
  options.require_profile = 0;
  const Curve afresh = Curve::from_profile("K-163", "{", options);
  CHECK(gfjit_profile_outcome(nullptr, gfjit_curve_field(afresh.get())) == GFJIT_PROFILE_DAMAGED);
  CHECK(afresh.multiply_base(Octets{9}) == first.multiply_base(Octets{9}));
}

TEST_CASE("threads share a curve's tables") {
  const Curve curve("K-163", estimating());
  const auto chain = [&] {
    Octets point = curve.multiply_base(Octets{5});
    for (int i = 0; i < (is_thinned ? 10 : 300); ++i)
      point =
          curve.multiply_both_var(point, curve.multiply_base(point), curve.multiply(point, point));
    return point;
  };
  Octets from_thread;
  std::thread other([&] { from_thread = chain(); });
  const Octets meanwhile = chain();
  other.join();
  CHECK((meanwhile == from_thread && meanwhile == chain()));
}

}  // namespace
}  // namespace gfjit::test
