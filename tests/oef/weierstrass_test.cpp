// Curves over fields of odd order.
#include <gfjit/curve.hpp>

#include <fstream>

#include "oef/fields.hpp"

namespace gfjit::test {
namespace {

// The chord and tangent rule, on FLINT's arithmetic.
OefCurve::Point flint_sum(const FlintField& f, const Coefficients& a, const OefCurve::Point& p,
                          const OefCurve::Point& q) {
  if (p.back() == 0 || q.back() == 0) return p.back() == 0 ? q : p;
  const auto m = std::ssize(a);
  const auto part = [&](const OefCurve::Point& of, long i) {
    return Coefficients(of.begin() + i * m, of.begin() + (i + 1) * m);
  };
  if (part(p, 0) == part(q, 0) && part(p, 1) == f(fq_nmod_neg, part(q, 1)))
    return OefCurve::Point(p.size());
  const Coefficients xx = f(fq_nmod_sqr, part(p, 0));
  const Coefficients rise = p == q ? f(fq_nmod_add, f(fq_nmod_add, xx, xx), f(fq_nmod_add, xx, a))
                                   : f(fq_nmod_sub, part(q, 1), part(p, 1));
  const Coefficients run =
      p == q ? f(fq_nmod_add, part(p, 1), part(p, 1)) : f(fq_nmod_sub, part(q, 0), part(p, 0));
  const Coefficients slope = f(fq_nmod_mul, rise, f(fq_nmod_inv, run));
  OefCurve::Point sum =
      f(fq_nmod_sub, f(fq_nmod_sqr, slope), f(fq_nmod_add, part(p, 0), part(q, 0)));
  std::ranges::copy(
      f(fq_nmod_sub, f(fq_nmod_mul, slope, f(fq_nmod_sub, part(p, 0), sum)), part(p, 1)),
      back_inserter(sum));
  sum.push_back(1);
  return sum;
}

TEST_CASE("a curve finds all its points from their x") {
  // y^2 = x^3 + x + 1 has 28 points over GF(23), and one of them is at infinity.
  const Field field("GF(23)", estimating());
  const OefCurve curve(Element(field, 1), Element(field, 1));
  int found = 0;
  for (std::uint64_t x = 0; x < 23; ++x) {
    for (const bool sign : {false, true}) {
      const auto point = curve.point_from_x(Element(field, x), sign);
      if (!point) continue;
      CHECK(gfjit_oef_point_check(curve.get(), point->data()) == GFJIT_OK);
      CHECK((point->at(0) == x && (point->at(1) % 2 != 0) == sign));
      ++found;
    }
  }
  CHECK(found == 27);
  OefCurve::Point out{2, 5, 5};
  CHECK(gfjit_oef_point_from_x(curve.get(), out.data(), out.data(), false) == GFJIT_ERROR_NO_ROOT);
  CHECK(out == OefCurve::Point{2, 5, 5});
  out[0] = 23;
  CHECK(gfjit_oef_point_from_x(curve.get(), out.data(), out.data(), false) == GFJIT_ERROR_ARGUMENT);
}

// The groups of the tiny fields are so small that every exception to a formula comes up.
TEST_CASE("multiples in both coordinates agree with the chord and tangent rule") {
  std::mt19937_64 rng(1);
  const std::vector<gfjit_options> targets = on_every_target(estimating());
  for (std::size_t turn = 0; turn < (is_thinned ? 4 : 60); ++turn) {
    const field::OddField odd =
        turn % 5 == 3 ? random_odd_field(1 + static_cast<int>(rng() % 3), turn % 2 == 0, rng)
        : turn % 2 == 0
            ? field::OddField{oef_below(3 + turn % 6, 2, 0, rng)}
            : field::OddField{random_oef(turn == 11 ? 32 : 2 + static_cast<int>(rng() % 11), rng)};
    const field::Oef& oef = odd.oef;
    const Field field(odd.name(), targets[turn % targets.size()]);
    const FlintField flint(oef.base.p, oef.modulus, odd.n);
    const auto random = [&](int number) {
      return Element::from_words(field, awkward_element(odd, number, rng).data());
    };
    const Element x = random(2);
    const Element y = turn % 7 == 6 ? Element(field) : random(2);
    const Element a = turn % 3 == 0 ? -Element(field, 2) : random(static_cast<int>(turn));
    const Element b = y.square() - (x.square() + a) * x;
    CAPTURE(odd.name(), a.to_decimal(), b.to_decimal());
    if ((Element(field, 4 % oef.base.p) * a.power(3) + Element(field, 27 % oef.base.p) * b.square())
            .is_zero()) {
      CHECK(refusal_of([&] { return OefCurve(a, b); }).starts_with("1: the curve is singular"));
      continue;
    }
    const std::array curves{OefCurve(a, b, GFJIT_COORDINATES_AFFINE),
                            OefCurve(a, b, GFJIT_COORDINATES_PROJECTIVE)};
    const OefCurve::Point point = curves[0].point(x, y);
    const bool sign = y.square().checked_sqrt() != y;
    CHECK(curves[0].point_from_x(x, sign) == point);
    CHECK(curves[0].point_from_x(x, !sign) ==
          (y.is_zero() ? std::nullopt : std::optional(curves[0].point(x, -y))));
    for (const std::size_t bytes : {0U, 1U, 1U, 5U, 14U}) {
      Curve::Bytes k(bytes);
      std::ranges::generate(
          k, [&] { return static_cast<std::uint8_t>(rng() % 4 == 0 ? 255 : rng()); });
      OefCurve::Point expected(point.size());
      for (std::size_t bit = 0; bit < 8 * bytes; ++bit) {
        expected = flint_sum(flint, coefficients_of(a), expected, expected);
        if ((k[bit / 8] << bit % 8 & 0x80) != 0)
          expected = flint_sum(flint, coefficients_of(a), expected, point);
      }
      for (const OefCurve& curve : curves) CHECK(curve.multiply_var(k, point) == expected);
      CHECK(curves[0].add_var(expected, point) ==
            flint_sum(flint, coefficients_of(a), expected, point));
    }
  }
}

TEST_CASE("PARI's multiples on the two curves of prime order") {
  std::ifstream file(GFJIT_TEST_DATA "/oef-curves.json");
  if (!file) SKIP_TEST("oef-curves.json is absent");
  for (const nlohmann::json& given : nlohmann::json::parse(file)) {
    const Field field("p=" + given["p"].get<std::string>() + ",m=" + given["m"].dump() +
                          ",w=" + given["omega"].get<std::string>(),
                      estimating());
    const auto element = [&](const nlohmann::json& list) {
      std::string text;
      for (const nlohmann::json& coefficient : list) text += "," + coefficient.get<std::string>();
      return Element::from_decimal(field, text.substr(1));
    };
    const auto bytes_of = [](const std::string& decimal) {
      Curve::Bytes bytes(40);
      for (const char digit : decimal) {
        int carry = digit - '0';
        for (std::size_t i = bytes.size(); i-- > 0; carry >>= 8)
          bytes[i] = static_cast<std::uint8_t>(carry += 10 * bytes[i]);
      }
      return bytes;
    };
    for (const gfjit_coordinates coordinates :
         {GFJIT_COORDINATES_BEST, GFJIT_COORDINATES_AFFINE, GFJIT_COORDINATES_PROJECTIVE}) {
      const OefCurve curve(element(given["a"]), element(given["b"]), coordinates);
      CHECK((curve.coordinates() == coordinates) == (coordinates != GFJIT_COORDINATES_BEST));
      const auto point = [&](const nlohmann::json& of) {
        return of.is_null() ? curve.infinity() : curve.point(element(of["x"]), element(of["y"]));
      };
      for (const nlohmann::json& multiple : given["multiples"])
        CHECK(curve.multiply_var(bytes_of(multiple["k"]), point(given["G"])) ==
              point(multiple["kG"]));
      CHECK(curve.multiply_var(bytes_of(given["order"]), point(given["G"])) == curve.infinity());
    }
  }
}

TEST_CASE("a bad curve or point over an extension field is refused with its cause") {
  const Field field("p=7,m=2,w=3", estimating());
  const OefCurve curve(Element(field, 1), Element(field, 1));
  const auto fault_in = [&](const OefCurve::Point& q) {
    return refusal_of([&] { return curve.add_var(curve.infinity(), q); });
  };
  CHECK(fault_in({0, 0, 1, 0, 1}) == "0");
  CHECK(fault_in({0, 0, 2, 0, 1}) == "14: Q is not on the curve");
  CHECK(fault_in({7, 0, 1, 0, 1}) == "14: Q has a coefficient that is not below p");
  CHECK(fault_in({0, 0, 1, 0, 0}).starts_with("14: Q neither ends"));
  CHECK(fault_in({0, 0, 1, 0}).starts_with("1: a point has"));
  const Field binary("7", estimating());
  CHECK(refusal_of([&] {
          return OefCurve(Element(binary, 1), Element(binary, 1));
        }).ends_with("over an odd prime"));
}

}  // namespace
}  // namespace gfjit::test
