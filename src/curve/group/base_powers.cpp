#include "curve/group/base_powers.hpp"

#include <bit>

namespace gfjit::curve {
// A comb takes one power for its teeth, and one for each level of the tree over its lanes. They may
// take half of the space.
BasePowers::BasePowers(const PointCode& code, runtime::FieldExtras& extras,
                       runtime::Secrecy secrecy, const BasePowers* lender)
    : code_(code),
      source_(extras, secrecy,
              code.base.is_tau() ? extras.tables.left() / 2 / std::bit_width(code.lanes) : 0),
      lender_(lender) {}

std::optional<BasePowers::Map> BasePowers::best_map(std::size_t count) const {
  if (const auto held = maps_.find(count); held != maps_.end()) return held->second;
  std::optional<Map> best;
  const auto consider = [&](const Map& map) {
    if (map.ns < (best ? best->ns : source_.squarings_ns(count))) best = map;
  };
  if (lender_ != nullptr && lender_->maps_.contains(count)) consider(lender_->maps_.at(count));
  if (const auto ns = source_.shared_ns(static_cast<int>(count))) consider({nullptr, *ns, true});
  if (const auto ns = source_.own_ns(static_cast<int>(count))) consider({nullptr, *ns});
  return best;
}

double BasePowers::raising_ns(std::size_t count) const {
  const std::optional<Map> map = best_map(count);
  return map ? map->ns : source_.squarings_ns(count);
}

void BasePowers::prepare(std::size_t count) {
  std::optional<Map> map = code_.base.is_tau() ? best_map(count) : std::nullopt;
  if (!map) return;
  const auto shift = static_cast<int>(count);
  if (map->apply == nullptr)
    map->apply = map->is_inversions ? &source_.compile_shared(shift) : &source_.compile_own(shift);
  maps_[count] = *map;
}

void BasePowers::raise(Word* coordinates, std::size_t how_many, std::size_t count) const noexcept {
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

void BasePowers::advance(Word* point, std::size_t count) const noexcept {
  if (!code_.base.is_tau()) {
    for (; count > 0; --count) code_.step(point, point);
    return;
  }
  Word* const x = point + 2 * code_.words;
  raise(x, 2, count);
  raise(point, 1, count);
  code_.field.multiply(point + code_.words, x, x + code_.words);
}

void BasePowers::advance_normalised(Word* point, std::size_t count) const noexcept {
  if (!code_.base.is_tau()) return advance(point, count);
  raise(point, 2, count);
  code_.extend(point);
}

}  // namespace gfjit::curve
