// The formulas against the reference, on every target. Tiny curves show every exceptional case.
#include <set>

#include "curve/reference.hpp"
#include "support/catch.hpp"
#include "support/thinning.hpp"

namespace gfjit::test {
namespace {

using curve::Word;
using Point = ReferenceCurve::Point;

// With any Z but 0; and for the identity and the point of order 2, with noise where it may be.
curve::Record projective(const ReferenceCurve& reference, const Point& p, std::mt19937_64& rng) {
  const NtlField& f = reference.f;
  Words z = f.random(rng);
  if (z == f.constant(0)) z[0] = 1;
  std::array coordinates{f.random(rng), f.random(rng), f.constant(0)};
  if (p)
    coordinates = {f.multiply(p->x, z),
                   p == reference.order_2() ? f.random(rng) : f.multiply(reference.lambda(*p), z),
                   z};
  curve::Record record{};
  for (auto word = record.begin(); const Words& coordinate : coordinates)
    word = std::ranges::copy(coordinate, word).out;
  return record;
}

Words affine_words(const ReferenceCurve& reference, const Point& p) {
  Words words = p ? p->x : reference.f.constant(0);
  std::ranges::copy(p ? p->y : reference.f.constant(0), back_inserter(words));
  return words;
}

// Runs it on one record for each case, whose words start at an element, and compares a result.
void check_records(const curve::Curve& curve, const runtime::StagedKernel& pipeline,
                   std::size_t first, const std::vector<std::pair<Words, Words>>& cases) {
  const runtime::RecordLayout& layout = pipeline.layout();
  const std::size_t slot = first * curve.arithmetic.shape.parts;
  const std::size_t room = cases.size() + pipeline.block();
  const curve::Buffer<Word> records(room * layout.record_words());
  const curve::Buffer<Word> scratch(pipeline.scratch_words(room));
  for (std::size_t i = 0; i < cases.size(); ++i)
    layout.write(records.data(), i, slot, cases[i].first.data(), cases[i].first.size());
  pipeline.run(records.data(), cases.size(), scratch.data());
  for (std::size_t i = 0; i < cases.size(); ++i) {
    Words result(2 * curve.words);
    layout.read(result.data(), records.data(), i, slot, result.size());
    CAPTURE(cases[i].first);
    REQUIRE(result == cases[i].second);
  }
}

struct Cases {
  struct Pair {
    Point p;
    Point q;
    Point sum;
    std::string digest;
    const Words* w;  // whose image q is, if any
  };

  Cases(const ReferenceCurve& reference, std::vector<Words> inputs,
        const std::vector<Point>& points)
      : ws(std::move(inputs)) {
    for (const Words& w : ws) images.push_back(reference.map(w));
    for (const Point& q : points) {
      const auto image = std::ranges::find(images, q);
      const Words* w =
          image == images.end() ? nullptr : &ws[static_cast<std::size_t>(image - images.begin())];
      for (const Point& p : points) {
        const Point sum = reference.add(p, q);
        pairs.push_back({p, q, sum, reference.digest(sum), w});
      }
    }
  }

  std::vector<Words> ws;
  std::vector<Point> images;
  std::vector<Pair> pairs;
};

void check_formulas(const curve::Curve& curve, const ReferenceCurve& reference, const Cases& cases,
                    std::mt19937_64& rng) {
  std::vector<std::pair<Words, Words>> records;
  for (std::size_t i = 0; i < cases.ws.size(); ++i) {
    records.emplace_back(cases.ws[i], affine_words(reference, cases.images[i]));
    curve::PointWords image{};
    Words y(curve.words);
    curve.map(image.data(), cases.ws[i].data());
    curve.y_of(y.data(), image.data());
    REQUIRE(Point({{image.data(), image.data() + curve.words}, y}) == cases.images[i]);
  }
  check_records(curve, curve.affine_map(), 2, records);

  records.clear();
  for (const Cases::Pair& pair : cases.pairs) {
    Words both = affine_words(reference, pair.p);
    std::ranges::copy(affine_words(reference, pair.q), back_inserter(both));
    CAPTURE(both);
    records.emplace_back(both, affine_words(reference, pair.sum));
    curve::Record sum = projective(reference, pair.p, rng);
    curve.add(sum.data(), projective(reference, pair.q, rng).data());
    REQUIRE(digest_of(curve, sum.data()) == pair.digest);
    if (pair.w == nullptr) continue;
    curve.from_affine(sum.data(), both.data());
    curve.add_image(sum.data(), pair.w->data());
    REQUIRE(digest_of(curve, sum.data()) == pair.digest);
  }
  check_records(curve, curve.affine_sum(), 0, records);
}

// Images, their opposites and repeats meet in every lane, in whole rounds and in partial ones.
void check_batches(const curve::Curve& curve, const ReferenceCurve& reference, const Cases& cases,
                   std::mt19937_64& rng) {
  curve::Batch batch(curve, 1);
  curve::Record sum{};
  Point expected;
  const std::size_t block = curve.affine_map().block();
  for (const std::size_t count : {std::size_t{3}, 3 * block, block + 1 + rng() % block}) {
    const std::size_t kinds = count == 3 * block ? 2 : cases.ws.size();
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t which = rng() % kinds;
      batch.push(cases.ws[which].data());
      expected = reference.add(expected, cases.images[which]);
    }
    batch.drain(sum.data());
    CAPTURE(count);
    REQUIRE(digest_of(curve, sum.data()) == reference.digest(expected));
  }
}

// It skips all but one processor in `ratio`.
void check_on_processors(const std::string& name, const ReferenceCurve& reference,
                         const Cases& cases, unsigned ratio, std::mt19937_64& rng) {
  const curve::CurveField field = ProcessorCurve::field_of(name);
  for (const Processor& processor : processors()) {
    const ProcessorCurve::Choices choices{rng() % 3 == 0, rng() % 4 != 0,
                                          rng() % 2 == 0 ? 0 : rng()};
    if (rng() % ratio != 0 || is_thinned_out(rng, 6)) continue;
    INFO(name.substr(0, 80) << " on " << describe(processor));
    CAPTURE(choices.constant_time, choices.has_root_table, choices.lanes_variant);
    const ProcessorCurve compiled(name, field, processor, choices);
    check_formulas(compiled.curve, reference, cases, rng);
    check_batches(compiled.curve, reference, cases, rng);
  }
}

TEST_CASE("on tiny curves, every image and every sum is right") {
  std::mt19937_64 rng(1);
  for (const std::string name :
       {"3,1,a=0,b=1", "3,2,a=1,b=5", "5,2,a=0,b=1", "5,4,3,2,a=7,b=b", "5,3,a=1,b=1"}) {
    const ReferenceCurve reference(name);
    std::vector<Words> elements;
    for (Word bits = 0; bits >> reference.f.shape.degree() == 0; ++bits) elements.push_back({bits});
    std::vector<Point> points{std::nullopt};
    for (const Words& x : elements) {
      for (const Words& y : elements) {
        if (reference.holds({x, y})) points.push_back({{x, y}});
      }
    }
    std::rotate(elements.begin(), elements.begin() + 2, elements.end());
    check_on_processors(name, reference, Cases(reference, elements, points),
                        elements.size() > 8 ? 2 : 1, rng);
  }
}

// The first two inputs have opposite images, and the last two give T where the trace of a is 0.
void check_large_curve(const std::string& name, unsigned ratio, std::mt19937_64& rng) {
  const ReferenceCurve reference(name);
  const NtlField& f = reference.f;
  std::vector<Words> ws{f.random(rng)};
  ws.push_back(f.add(ws[0], f.constant(1)));
  std::ranges::copy(f.samples(rng, f.shape.words() > 9 ? 1 : 8), back_inserter(ws));
  std::rotate(ws.begin() + 2, ws.begin() + 4, ws.end());
  const Point p = reference.map(ws[0]);
  const Point t = reference.order_2();
  const std::vector<Point> points{
      std::nullopt, t, p, reference.negated(p), reference.add(p, t), reference.map(ws[2])};
  check_on_processors(name, reference, Cases(reference, ws, points), ratio, rng);
}

TEST_CASE("on named curves, the images and the exceptional sums are right") {
  std::mt19937_64 rng(2);
  check_large_curve("GLS254", 1, rng);
  for (const char* name : {"K-163", "sect193r1", "K-233", "sect239k1", "B-283", "K-409", "B-571"})
    check_large_curve(name, 3, rng);
}

TEST_CASE(
    "on curves of any odd degree and modulus, the images and the exceptional sums are right") {
  std::mt19937_64 rng(3);
  for (const int degree : {7, 9, 17, 31, 63, 65, 67, 129, 191, 257, 321, 1023, 1025}) {
    const field::Polynomial modulus = rng() % 2 == 0 && degree < 1000
                                          ? random_dense_modulus(rng, degree)
                                          : field::low_weight_modulus(degree);
    const std::string a = random_polynomial(rng, degree).to_hex();
    const std::string b = random_polynomial(rng, degree - 1).to_hex();
    if (is_thinned && degree > 1000) continue;
    check_large_curve("0x" + modulus.to_hex() + ",a=" + a + ",b=" + (b == "0" ? "1" : b),
                      degree > 1000 ? 4 : 3, rng);
  }
}

TEST_CASE("on a tiny curve, just the digests of its points load, and come back") {
  const std::string name = "5,2,a=1,b=3";
  const ReferenceCurve reference(name);
  std::set<std::string> digests{reference.digest({})};
  for (Word xy = 0; xy < 1024; ++xy) {
    if (const ReferenceCurve::Affine p{{xy % 32}, {xy / 32}}; reference.holds(p))
      digests.insert(reference.digest(p));
  }
  const curve::CurveField field = ProcessorCurve::field_of(name);
  const curve::Curve curve(curve::parse_curve(name), field.tools(), false);
  for (int value = 0; value < 256; ++value) {
    const std::array digest{static_cast<std::uint8_t>(value)};
    curve::PointWords point{};
    const curve::DigestFault expected = (value & 0x60) != 0 ? curve::DigestFault::stray_bits
                                        : digests.contains(hex_of(digest))
                                            ? curve::DigestFault::none
                                            : curve::DigestFault::off_curve;
    CAPTURE(value);
    REQUIRE(read_digest(point.data(), curve, digest) == expected);
    CHECK(digest_of(curve, point.data()) ==
          (expected == curve::DigestFault::none ? hex_of(digest) : "00"));
  }
}

}  // namespace
}  // namespace gfjit::test
