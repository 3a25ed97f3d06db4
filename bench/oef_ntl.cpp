#include <NTL/ZZ_pE.h>
#include <NTL/lzz_pE.h>

#include "bench/oef_contender.hpp"

namespace gfjit::bench {
namespace {

// NTL keeps one modulus for each thread, so only the latest of these works.
template <class Extension, class Polynomial, class Prime>
OefContender ntl_contender_in(const OefParameters& field, const Prime& p) {
  using Residue = typename Polynomial::coeff_type;
  Residue::init(p);
  const auto polynomial = [](const Element& words) {
    Polynomial made;
    for (long i = 0; const std::uint64_t word : words)
      SetCoeff(made, i++, NTL::conv<Residue>(NTL::conv<NTL::ZZ>(word)));
    return made;
  };
  Polynomial modulus = polynomial({field.p - field.w});
  SetCoeff(modulus, field.m);
  Extension::init(modulus);
  const auto chain = [polynomial](bool inverts) {
    return [polynomial, inverts](Element& x, const Element& c, std::uint64_t steps) {
      auto value = NTL::conv<Extension>(polynomial(x));
      const auto constant = NTL::conv<Extension>(polynomial(c));
      while (steps-- > 0) {
        if (inverts) {
          inv(value, value);
          add(value, value, constant);
        } else {
          mul(value, value, constant);
        }
      }
      for (long i = 0; std::uint64_t & word : x)
        word = NTL::conv<std::uint64_t>(NTL::conv<NTL::ZZ>(rep(coeff(rep(value), i++))));
    };
  };
  return {"NTL", chain(true), chain(false)};
}

}  // namespace

OefContender ntl_contender(const OefParameters& field) {
  if (field.p < NTL_SP_BOUND)
    return ntl_contender_in<NTL::zz_pE, NTL::zz_pX>(field, static_cast<long>(field.p));
  return ntl_contender_in<NTL::ZZ_pE, NTL::ZZ_pX>(field, NTL::conv<NTL::ZZ>(field.p));
}

}  // namespace gfjit::bench
