// A caller's own linear maps, against NTL's arithmetic.
#include <unistd.h>

#include <gfjit/element.hpp>

#include "runtime/handle.hpp"
#include "support/inverts.hpp"
#include "support/ntl_field.hpp"
#include "support/thinning.hpp"

namespace gfjit::test {
namespace {

// The map from bit i to images[i], summed by NTL.
Words image_of(const NtlField& ntl, const Span<std::uint64_t>& images, const Words& a) {
  Words sum = ntl.constant(0);
  const auto degree = static_cast<std::size_t>(ntl.shape.part_degree);
  for (std::size_t i = 0; i < images.size(); ++i) {
    if ((a[i / degree * ntl.shape.part_words() + i % degree / 64] >> i % degree % 64 & 1) != 0)
      sum = ntl.add(sum, words_of(images.get(i)));
  }
  return sum;
}

TEST_CASE("a caller's map, its inverse and a fixed Frobenius equal NTL's") {
  std::mt19937_64 rng(3);
  for (const auto& [name, is_quadratic] :
       {std::pair("2", false), {"aes", false}, {"65", true}, {"B-233", false}, {"1279", false}}) {
    for (gfjit_options options : on_every_target(estimating(0))) {
      if (is_thinned_out(rng, 6)) continue;
      options.quadratic = is_quadratic ? 1 : 0;
      options.constant_time = rng() % 2 == 0 ? 1 : 0;
      options.effort = rng() % 8 == 0 ? GFJIT_EFFORT_MEASURE : GFJIT_EFFORT_ESTIMATE;
      CAPTURE(name, options.max_isa, options.constant_time);
      const Field field(name, options);
      const NtlField ntl(field::parse_modulus(name), is_quadratic);
      // Multiplying by a constant permutes the field, so these are a basis.
      const Words factor = field.degree() == 2 ? Words{3} : ntl.random(rng);
      Words storage(field.degree() * field.words());
      const Span images(field, storage);
      const auto degree = static_cast<std::size_t>(ntl.shape.part_degree);
      for (std::size_t i = 0; i < images.size(); ++i) {
        Words bit = ntl.constant(0);
        bit[i / degree * ntl.shape.part_words() + i % degree / 64] = std::uint64_t{1}
                                                                     << i % degree % 64;
        images.set(images.size() - 1 - i,
                   Element::from_words(field, ntl.multiply(bit, factor).data()));
      }
      const std::size_t budget = 256 << 10;
      const Map forward(images, budget);
      const Map backward = Map::inverse(images, budget);
      const long k = static_cast<long>(rng() % 1000) - 500;
      const Map conjugate = Map::frobenius(field, k, rng() % 2 == 0 ? 0 : budget);
      for (const Map* map : {&forward, &backward, &conjugate}) {
        CHECK(gfjit_map_table_bytes(map->get()) <= budget);
        CHECK((gfjit_map_is_constant_time(map->get()) || options.constant_time == 0));
      }
      for (const Words& x : ntl.samples(rng, 1)) {
        const Element a = Element::from_words(field, x.data());
        REQUIRE(words_of(forward(a)) == image_of(ntl, images, x));
        REQUIRE(backward(forward(a)) == a);
        REQUIRE(words_of(conjugate(a)) == ntl.frobenius(x, k));
      }
    }
  }
}

TEST_CASE("in a normal basis, squaring is a rotation") {
  const Field field("64", estimating());
  std::mt19937_64 rng(4);
  Words conjugates(64);
  // The degree is a power of two, so every element of trace 1 is normal.
  for (Element normal(field); normal.trace() == 0;) {
    normal = Element(field, rng());
    for (std::size_t i = 0; i < 64; ++i)
      conjugates[i] = *normal.frobenius(static_cast<long>(i)).data();
  }
  const Map to_normal = Map::inverse(Span(field, conjugates));
  const Element a(field, rng());
  CHECK(*to_normal(a.square()).data() == std::rotl(*to_normal(a).data(), 1));
  CHECK(*to_normal(Element(field, 1)).data() == ~std::uint64_t{0});
}

TEST_CASE("a map that cannot be made names the cause") {
  const Field field("3", estimating());
  const auto fault_of = [&](Words images, std::size_t budget) {
    return refusal(GFJIT_ERROR_ARGUMENT, [&] { return Map::inverse(Span(field, images), budget); });
  };
  CHECK(contains(fault_of({1, 6, 7}, 1 << 20), "no inverse: image 2"));
  CHECK(contains(fault_of({1, 8, 4}, 1 << 20), "image 1 is not reduced"));
  CHECK(contains(fault_of({1, 2}, 1 << 20), "as many images"));
  CHECK(contains(fault_of({1, 2, 4}, 63), "needs a budget of "));
  CHECK(fault_of({1, 2, 4}, 128) == "no error");
  gfjit_map* map = nullptr;
  CHECK(gfjit_map_init(&map, field.get(), nullptr, 4096) == GFJIT_ERROR_ARGUMENT);
  CHECK(gfjit_map_fn(map) == nullptr);
  gfjit_map_free(map);
}

}  // namespace
}  // namespace gfjit::test
