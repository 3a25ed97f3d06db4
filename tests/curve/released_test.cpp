// Digests and states as releases wrote them. Never change one: each must open in every later
// release.
#include <gfjit/curve.hpp>

#include "curve/reference.hpp"
#include "runtime/handle.hpp"

namespace gfjit::test {
namespace {

struct ReleasedState {
  const char* curve;
  gfjit_multiset_hash hash;
  std::uint32_t flags;
  const char* text;
};

constexpr std::array<ReleasedState, 5> version_1{{
    {"GLS254", GFJIT_MULTISET_BLAKE2S, 0,
     "gfjit-multiset 1 GLS254 blake2s default "
     "f0689e951dec68fba6d35b7553cdc030127633f38c5d66a9eee0821928467f5a 34cdb713"},
    {"GLS254", GFJIT_MULTISET_BLAKE2B, GFJIT_MULTISET_COMPATIBLE,
     "gfjit-multiset 1 GLS254 blake2b compatible "
     "9f8da78834b487ca75c4b57891967527cefad29adeb4c049c6b3606a01f0650d b98dee77"},
    {"sect163k1", GFJIT_MULTISET_BLAKE2B, 0,
     "gfjit-multiset 1 sect163k1 blake2b default "
     "76b6ae2bad8f2914fb42178fde1daa2ffcfa220106 200abc4c"},
    {"sect283k1", GFJIT_MULTISET_BLAKE2S, 0,
     "gfjit-multiset 1 sect283k1 blake2s default "
     "2a8fc91768dd3895d847ab265d6ff5049c9b139a7ed2b821a47a45cecfe257b5081faf80 737e6b39"},
    {"17,3,0,a=0,b=ab", GFJIT_MULTISET_BLAKE2S, GFJIT_MULTISET_COMPATIBLE,
     "gfjit-multiset 1 17,3,0,a=0,b=ab blake2s compatible "
     "91c281 c5d50657"},
}};

TEST_CASE("released states and digests open, and stand for the same elements") {
  const std::array<std::string, 4> elements{"", "apple", "apple", std::string(200, 'x')};
  for (const ReleasedState& state : version_1) {
    CAPTURE(state.text);
    const Curve curve(state.curve, estimating(0));
    Multiset set(curve, state.hash, state.flags);
    set.add_many(elements);
    CHECK(set.save() == state.text);

    const ReferenceCurve reference(state.curve);
    ReferenceCurve::Point sum;
    for (const std::string& element : elements)
      sum = reference.add(sum, reference.image_of(element, {static_cast<curve::Hash>(state.hash),
                                                            state.flags != 0}));
    CHECK(std::string(state.text).find(" " + reference.digest(sum) + " ") != std::string::npos);

    Multiset resumed(curve, state.hash, state.flags);
    resumed.resume(state.text);
    CHECK(resumed.equals(set));
    resumed.load_digest(reference.digest_bytes(sum));
    for (const std::string& element : elements) resumed.remove(element);
    CHECK(resumed.digest() == reference.digest_bytes({}));
  }
}

}  // namespace
}  // namespace gfjit::test
