#include <memory>

#include "bench/oef_contender.hpp"
#include "tests/support/flint_field.hpp"

namespace gfjit::bench {

OefContender flint_contender(const OefParameters& field) {
  const auto flint = std::make_shared<test::FlintField>(field.p, field.m, field.w);
  const auto chain = [flint](bool inverts) {
    return [flint, inverts](Element& x, const Element& c, std::uint64_t steps) {
      test::FlintField::Value value(*flint, x);
      test::FlintField::Value other(*flint);
      test::FlintField::Value constant(*flint, c);
      while (steps-- > 0) {
        if (inverts) {
          fq_nmod_inv(other.get(), value.get(), flint->get());
          fq_nmod_add(value.get(), other.get(), constant.get(), flint->get());
        } else {
          fq_nmod_mul(other.get(), value.get(), constant.get(), flint->get());
          fq_nmod_swap(value.get(), other.get(), flint->get());
        }
      }
      x = value.words();
    };
  };
  return {"FLINT", chain(true), chain(false)};
}

}  // namespace gfjit::bench
