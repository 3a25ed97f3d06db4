// Checks a field of the public API against the reference arithmetic.
#pragma once

#include <gfjit/element.hpp>
#include <nlohmann/json.hpp>

#include "field/binary_field.hpp"
#include "field/names/modulus.hpp"
#include "support/catch.hpp"
#include "support/random.hpp"
#include "support/refusal.hpp"

namespace gfjit::test {

inline nlohmann::json plan_of(const Field& field) {
  return nlohmann::json::parse(field.dump(GFJIT_FORMAT_JSON));
}

inline std::vector<std::uint64_t> words_of(const Element& a) {
  return {a.data(), a.data() + a.field().words()};
}

inline void check_inverts(const Field& handle) {
  const field::BinaryField reference(field::parse_modulus(plan_of(handle)["modulus"].dump()));
  std::mt19937_64 rng(1);
  for (int i = 0; i < 3; ++i) {
    const field::Polynomial a = random_polynomial(rng, reference.degree());
    std::vector<std::uint64_t> words = a.to_words(reference.words());
    handle.invert_fn()(words.data(), words.data());
    REQUIRE(field::Polynomial(words).to_hex() == reference.invert(a).to_hex());
  }
}

}  // namespace gfjit::test
