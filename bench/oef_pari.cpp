#include "bench/oef_contender.hpp"
// Last, since its macros have common names.
#include <pari/pari.h>

namespace gfjit::bench {
namespace {

GEN pari_polynomial(const Element& words) {
  const long length = std::ssize(words) + 2;
  GEN made = cgetg(length, t_VECSMALL);
  made[1] = 0;
  for (long i = 2; const std::uint64_t word : words) made[i++] = static_cast<long>(word);
  return Flx_renormalize(made, length);
}

}  // namespace

OefContender pari_contender(const OefParameters& field) {
  if (pari_mainstack == nullptr) pari_init_opts(8 << 20, 0, INIT_DFTm | INIT_noINTGMPm);
  const auto chain = [field](bool inverts) {
    return [field, inverts](Element& x, const Element& c, std::uint64_t steps) {
      const pari_sp start = avma;
      Element binomial(x.size() + 1);
      binomial.front() = field.p - field.w;
      binomial.back() = 1;
      const std::uint64_t inverse = SMALL_ULONG(field.p) ? 0 : get_Fl_red(field.p);
      GEN modulus = Flx_get_red_pre(pari_polynomial(binomial), field.p, inverse);
      GEN constant = pari_polynomial(c);
      const pari_sp kept = avma;
      GEN value = pari_polynomial(x);
      while (steps-- > 0) {
        value = inverts ? Flx_add(Flxq_inv_pre(value, modulus, field.p, inverse), constant, field.p)
                        : Flxq_mul_pre(value, constant, modulus, field.p, inverse);
        if (steps % 64 == 0) value = gerepileuptoleaf(kept, value);
      }
      for (long i = 2; std::uint64_t & word : x) {
        word = i < lg(value) ? static_cast<std::uint64_t>(value[i]) : 0;
        ++i;
      }
      set_avma(start);
    };
  };
  return {"PARI", chain(true), chain(false)};
}

}  // namespace gfjit::bench
