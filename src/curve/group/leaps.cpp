#include "curve/group/leaps.hpp"

#include <algorithm>

namespace gfjit::curve {
namespace {

// The coordinates' squarings overlap.
double squarings_ns(std::size_t count, const runtime::Annex& annex) {
  return 0.7 * static_cast<double>(count) * annex.profile().square;
}

}  // namespace

std::optional<Leaps::Map> Leaps::best_map(std::size_t count, const runtime::Annex& annex) const {
  if (const auto held = maps_.find(count); held != maps_.end()) return held->second;
  std::optional<Map> best;
  const auto consider = [&](const Map& map) {
    if (map.ns < (best ? best->ns : squarings_ns(count, annex))) best = map;
  };
  if (lender_ != nullptr && lender_->maps_.contains(count)) consider(lender_->maps_.at(count));
  if (const auto ns = annex.shared_map_ns(static_cast<int>(count), offer_.timing))
    consider({nullptr, *ns, true});
  // The model cannot tell two maps apart more finely than this, and a new one takes memory.
  constexpr double margin = 1.1;
  if (offer_.shape && offer_.bytes <= annex.free_bytes())
    consider({nullptr, margin * offer_.ns + annex.rent(offer_.bytes)});
  return best;
}

double Leaps::raising_ns(std::size_t count, const runtime::Annex& annex) const {
  const std::optional<Map> map = best_map(count, annex);
  return map ? map->ns : squarings_ns(count, annex);
}

void Leaps::prepare(std::size_t count, runtime::Annex& annex) {
  std::optional<Map> map = code_.base.is_tau() ? best_map(count, annex) : std::nullopt;
  if (!map) return;
  const auto shift = static_cast<int>(count);
  if (map->apply == nullptr) {
    map->apply = map->is_inversions ? &annex.shared_multi_squaring(shift, offer_.timing)
                                    : &annex.multi_squaring(shift, offer_);
  }
  maps_[count] = *map;
}

void Leaps::raise(Word* coordinates, std::size_t how_many, std::size_t count) const noexcept {
  Word* const end = coordinates + how_many * code_.words;
  for (const auto& [shift, map] : maps_) {
    for (; count >= shift; count -= shift) {
      for (Word* x = coordinates; x != end; x += code_.words) (*map.apply)(x, x);
    }
  }
  for (; count > 0; --count) {
    for (Word* x = coordinates; x != end; x += code_.words) code_.field.square(x, x);
  }
}

void Leaps::advance(Word* point, std::size_t count) const noexcept {
  if (!code_.base.is_tau()) {
    for (; count > 0; --count) code_.step(point, point);
    return;
  }
  Word* const x = point + 2 * code_.words;
  raise(x, 2, count);
  raise(point, 1, count);
  code_.field.multiply(point + code_.words, x, x + code_.words);
}

void Leaps::advance_normalised(Word* point, std::size_t count) const noexcept {
  if (!code_.base.is_tau()) return advance(point, count);
  raise(point, 2, count);
  code_.extend(point);
}

}  // namespace gfjit::curve
