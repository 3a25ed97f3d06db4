// Every method on every target: on tiny curves with every scalar and point, against NTL, and on
// standard ones against OpenSSL.
#include <NTL/ZZ.h>

#include "curve/processor_group.hpp"
#include "curve/reference.hpp"
#include "curve/standard.hpp"
#include "support/openssl_curve.hpp"

namespace gfjit::test {
namespace {

// Its group is so small that every exception to a formula comes up.
struct TinyCurve {
  explicit TinyCurve(const std::string& name)
      : parameters(curve::parse_curve(name)), reference(name) {
    const NtlField& f = reference.f;
    points = {std::nullopt, reference.order_2()};
    for (std::uint64_t x = 1; x >> f.shape.degree() == 0; ++x) {
      const Words c = f.add(f.multiply({parameters.b.word(0)}, f.invert(f.multiply({x}, {x}))),
                            {x ^ parameters.a[0].word(0)});
      if (f.trace(c) != 0) continue;
      points.emplace_back(ReferenceCurve::Affine{{x}, f.multiply({x}, f.half_trace(c))});
      points.push_back(reference.negated(points.back()));
    }
    const unsigned cofactor = parameters.a[0].is_zero() ? 4 : 2;
    const std::uint64_t order = points.size() / cofactor;
    REQUIRE(NTL::ProbPrime(static_cast<long>(order)) == 1);
    const ReferenceCurve::Affine generator = times(cofactor, points.back()).value();
    parameters.subgroup = {field::Polynomial(generator.x), field::Polynomial(generator.y),
                           field::Polynomial({&order, 1}), cofactor};
    for (multiples = {std::nullopt}; multiples.size() < order;)
      multiples.push_back(reference.add(multiples.back(), generator));
  }

  [[nodiscard]] ReferenceCurve::Point times(std::size_t k, ReferenceCurve::Point p) const {
    ReferenceCurve::Point sum;
    for (; k > 0; k /= 2, p = reference.add(p, p)) {
      if (k % 2 != 0) sum = reference.add(sum, p);
    }
    return sum;
  }

  curve::Parameters parameters;
  ReferenceCurve reference;
  std::vector<ReferenceCurve::Point> points;
  std::vector<ReferenceCurve::Point> multiples;  // of the generator
};

constexpr std::array tiny_names{"13,a=0,b=1", "11,a=1,b=1", "11,a=1,b=2be"};

curve::Point own_point(const ReferenceCurve::Point& p) {
  return p ? curve::Point{p->x[0], p->y[0]} : curve::Point{};
}

bool differ(const curve::Point& own, const ReferenceCurve::Point& expected) {
  return own[0] != own_point(expected)[0] || own[1] != own_point(expected)[1];
}

Octets two_bytes(std::size_t k) {
  return {static_cast<std::uint8_t>(k >> 8), static_cast<std::uint8_t>(k)};
}

long wrong_multiples(const TinyCurve& tiny, const curve::Group& group, const curve::Multipliers& by,
                     std::size_t stride) {
  const std::size_t n = tiny.multiples.size();
  long wrong = 0;
  curve::Point product;
  for (std::size_t k = 0; k <= n; k += stride) {
    const std::size_t other = k % 50 + 1;
    group.multiply_generator(product, by, two_bytes(k));
    wrong += differ(product, tiny.multiples[k % n]);
    group.multiply(product, by, two_bytes(k), own_point(tiny.multiples[other]));
    wrong += differ(product, tiny.multiples[k * other % n]);
    // The two terms are equal, opposite, or neither.
    const std::size_t l = k % 3 == 0 ? k * other % n : k % 3 == 1 ? n - k * other % n : other;
    group.multiply_both(product, by, two_bytes(l), two_bytes(k), own_point(tiny.multiples[other]));
    wrong += differ(product, tiny.multiples[(l + k * other) % n]);
  }
  return wrong;
}

TEST_CASE("on tiny curves, every method gives every multiple on every target") {
  std::mt19937_64 rng(1);
  for (const std::string name : tiny_names) {
    const TinyCurve tiny(name);
    int turn = 0;
    for (const Processor& processor : processors()) {
      for (int teeth = 2; teeth <= 5; ++teeth, ++turn) {
        if (is_thinned_out(rng, 12)) continue;
        const curve::ForcedMethods combs{comb_of(teeth), comb_of(2 + turn % 3)};
        const curve::ForcedMethods nafs{naf_of(2 + turn % 7, 1 + rng() % 2),
                                        naf_of(2 + turn / 2 % 7, 1 + rng() % 11)};
        INFO(name << " on " << describe(processor) << ", turn " << turn);
        const bool takes_nafs = tiny.parameters.is_koblitz() && turn % 5 != 0;
        const ProcessorGroup made(tiny.parameters, processor, {combs, takes_nafs ? nafs : combs},
                                  rng());
        const std::size_t stride = !processor.is_native ? 211 : is_thinned ? 17 : 1;
        CHECK(wrong_multiples(tiny, made.group, made.group.constant, stride) == 0);
        CHECK(wrong_multiples(tiny, made.group, made.group.variable, stride) == 0);
      }
    }
  }
}

TEST_CASE("on tiny curves, every point is added, multiplied, classified and compressed rightly") {
  std::mt19937_64 rng(2);
  for (const std::string name : tiny_names) {
    CAPTURE(name);
    const TinyCurve tiny(name);
    const curve::ForcedMethods combs{comb_of(3), comb_of(2)};
    const ProcessorGroup made(tiny.parameters, {jit::choose_target().target, true}, {combs, combs});
    const curve::Group& group = made.group;
    std::size_t keys = 0;
    long wrong = 0;
    for (const ReferenceCurve::Point& p : tiny.points) {
      const curve::Point point = own_point(p);
      if (p) keys += group.points.has_prime_order(point) ? 1U : 0U;
      if (is_thinned_out(rng, 30)) continue;
      for (const ReferenceCurve::Point& q :
           {p, tiny.reference.negated(p), tiny.points[0], tiny.points[1],
            tiny.points[rng() % tiny.points.size()]}) {
        curve::Point sum = point;
        group.points.add(sum, own_point(q), group.constant.invert);
        wrong += differ(sum, tiny.reference.add(p, q));
      }
      const std::size_t k = rng() % 2 == 0 ? rng() % 8 : rng() % 20000;
      curve::Point product;
      group.multiply(product, group.constant, two_bytes(k), point);
      wrong += differ(product, tiny.times(k, p));
      if (!p) continue;
      Octets bytes(group.points.encoded_bytes(true));
      group.points.encode(bytes.data(), point, true);
      wrong += group.points.decode(product, bytes) != curve::PointFault::none || differ(product, p);
    }
    CHECK(wrong == 0);
    CHECK(keys == tiny.multiples.size() - 1);
    CHECK(std::ranges::all_of(std::span(tiny.multiples).subspan(1), [&](const auto& p) {
      return group.points.has_prime_order(own_point(p));
    }));
  }
}

TEST_CASE("on standard curves, every method agrees with OpenSSL on every target") {
  std::mt19937_64 rng(3);
  const std::vector<Processor> all = processors();
  std::size_t turn = 0;
  for (const std::string& name : standard_names()) {
    const curve::Parameters parameters = curve::parse_curve(name);
    const OpenSslCurve peer(name);
    for (int round = 0; round < (is_thinned                ? 1
                                 : parameters.is_koblitz() ? 4
                                                           : 1);
         ++round, ++turn) {
      const Processor& processor = all[(turn + 1) % all.size()];
      INFO(name << " on " << describe(processor) << ", turn " << turn);
      const int step = static_cast<int>(turn);
      const int width = 2 + step % 7;
      const curve::ForcedMethods combs{comb_of(2 + step % 4), comb_of(2 + step % 5)};
      const curve::ForcedMethods nafs{naf_of(width, 1 + rng() % (width < 8 ? 4 : 2)),
                                      naf_of(8 - step % 7, 1 + rng() % 9)};
      const ProcessorGroup made(parameters, processor,
                                {combs, parameters.is_koblitz() ? nafs : combs}, rng());
      const curve::Group& group = made.group;

      const Octets k = random_octets(rng, 75);
      const Octets l = random_octets(rng, 40);
      const OpenSslCurve::Point q = peer.point();
      const OpenSslCurve::Point expected = peer.point();
      peer.multiply(q, OpenSslCurve::number(l), nullptr, nullptr);
      peer.multiply(expected, OpenSslCurve::number(k), OpenSslCurve::number(l), q);
      curve::Point point;
      REQUIRE(group.points.decode(point, peer.bytes_of(q.get())) == curve::PointFault::none);
      for (const curve::Multipliers* by : {&group.constant, &group.variable}) {
        curve::Point product;
        group.multiply_both(product, *by, k, l, point);
        Octets bytes(group.points.encoded_bytes(false));
        group.points.encode(bytes.data(), product, false);
        CHECK(bytes == peer.bytes_of(expected.get()));
      }
    }
  }
}

TEST_CASE("a leap takes the inversion's table where there is one, and then no memory") {
  const curve::Parameters parameters = curve::parse_curve("K-233");
  const Processor host{jit::choose_target(plainest_target).target, true};
  const curve::ForcedMethods combs{comb_of(2), comb_of(2)};
  const auto with_streams = [&](std::size_t streams) {
    return ProcessorGroup(parameters, host, {combs, {naf_of(3, streams), naf_of(2, 1)}});
  };
  const ProcessorGroup plain = with_streams(1);
  int shared = 0;
  for (const field::Formula::Table& table :
       plain.group.extras.planner.decision.plan.formula.tables()) {
    const auto shift = static_cast<std::size_t>(table.map.power);
    if (233 / (233 / shift) != shift || 233 / shift > 16) continue;
    const ProcessorGroup made = with_streams(233 / shift);
    CHECK(made.group.variable.powers().multi_squarings().at(shift).is_inversions);
    CHECK(made.group.extras.tables.left() == plain.group.extras.tables.left());
    ++shared;
  }
  CHECK(shared > 0);
}

}  // namespace
}  // namespace gfjit::test
