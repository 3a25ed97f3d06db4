#include "curve/scalar/tau_naf.hpp"

#include <algorithm>
#include <bit>
#include <stdexcept>

namespace gfjit::curve {
namespace {

using TwoAdic = unsigned __int128;

// Each step of t = mu (t^2 + 2) gains a bit.
TwoAdic even_root(int mu) {
  TwoAdic root = 0;
  for (int bit = 0; bit < 128; ++bit) root = (root * root + 2) * static_cast<TwoAdic>(mu);
  return root;
}

TwoAdic image_of(SmallTau x, TwoAdic root) {
  return static_cast<TwoAdic>(x.a) + static_cast<TwoAdic>(x.b) * root;
}

// The one of least magnitude modulo 2^width.
int signed_residue(TwoAdic image, int width) {
  return static_cast<std::int8_t>(image << (8 - width)) >> (8 - width);
}

std::vector<SmallTau> least_representatives(int mu, int width) {
  const auto norm = [&](SmallTau x) { return x.a * x.a + mu * x.a * x.b + 2 * x.b * x.b; };
  const TwoAdic root = even_root(mu);
  std::vector<SmallTau> alphas(std::size_t{1} << (width - 2));
  // Each norm is below 2^width.
  const Limb reach = Limb{2} << width / 2;
  for (Limb a = -reach + 1; a < reach; a += 2) {
    for (Limb b = -reach; b <= reach; ++b) {
      const int u = signed_residue(image_of({a, b}, root), width);
      if (u < 0) continue;
      SmallTau& best = alphas[static_cast<std::size_t>(u) / 2];
      if (best.a == 0 || norm({a, b}) < norm(best)) best = {a, b};
    }
  }
  return alphas;
}

}  // namespace

DigitSet::DigitSet(int mu, int width) : alphas(least_representatives(mu, width)) {
  const TwoAdic root = even_root(mu);
  std::vector<int> known{1, -1};
  std::vector<bool> is_made(alphas.size());
  is_made[0] = true;
  while (known.size() < 2 * alphas.size()) {
    std::vector<Sum>& round = rounds.emplace_back();
    SmallTau power{1};
    for (int shift = 1; shift <= width; ++shift) {
      power = small_product(power, {0, 1}, mu);
      for (const int shifted : known) {
        const SmallTau term = small_product(power, alpha(shifted), mu);
        for (const int other : known) {
          const SmallTau sum{term.a + alpha(other).a, term.b + alpha(other).b};
          const int u = signed_residue(image_of(sum, root), width);
          if (u < 0 || is_made[static_cast<std::size_t>(u) / 2] || alpha(u) != sum) continue;
          is_made[static_cast<std::size_t>(u) / 2] = true;
          round.push_back({u, shifted, shift, other});
        }
      }
    }
    if (round.empty()) throw std::logic_error("a digit is no sum of others");
    for (const Sum& sum : round) known.insert(known.end(), {sum.made, -sum.made});
  }
}

NafRecoding::NafRecoding(const Scalars& scalars, Base base, int naf_width)
    : width(naf_width),
      digit_set(base.mu, width),
      ring_(base.mu, scalars.bits + widest_naf),
      reduction_(ring_, scalars, base.degree),
      root_(even_root(base.mu)) {
  const auto conjugate = static_cast<std::uint64_t>(image_of({base.mu, -1}, root_));
  for (Place place{{1}, 1, 1}; places_.size() < limb_bits;) {
    places_.push_back(place);
    place = {small_product(place.power, {0, 1}, base.mu), place.image * root_,
             place.scale * conjugate};
  }
  for (Image residue = 1; residue >> width == 0; residue += 2) {
    const int u = signed_residue(residue, width);
    digits_.push_back(
        {digit_set.alpha(u), image_of(digit_set.alpha(u), root_), static_cast<std::int8_t>(u)});
  }
}

// The image's trailing zeros are those of the form, so a limb's worth of digits takes one loop over
// those that are not zero, with no other branch.
Naf NafRecoding::operator()(const Integer& k) const noexcept {
  const auto two_limbs = [](const Integer& x) {
    return static_cast<Image>(x[0]) + (static_cast<Image>(x[1]) << limb_bits);
  };
  const std::uint64_t window = (std::uint64_t{1} << width) - 1;
  Naf naf;
  TauInteger x = reduction_(k);
  for (std::size_t done = 0; x != TauInteger(); done += limb_bits) {
    Image image = two_limbs(x.a) + two_limbs(x.b) * root_;
    SmallTau rest{x.a[0], x.b[0]};
    while ((image & limb_mask) != 0) {
      const auto zeros =
          static_cast<std::size_t>(std::countr_zero(static_cast<std::uint64_t>(image)));
      const Place& place = places_[zeros];
      const Digit& digit =
          digits_[(static_cast<std::uint64_t>(image >> (zeros & 63)) * place.scale & window) / 2];
      image -= digit.image * place.image;
      const SmallTau term = small_product(digit.alpha, place.power, ring_.mu);
      rest = {rest.a - term.a, rest.b - term.b};
      naf.digits[done + zeros] = digit.u;
      naf.length = done + zeros + 1;
    }
    ring_.drop_low_limbs(x, ring_.exact_quotient(rest));
  }
  return naf;
}

}  // namespace gfjit::curve
