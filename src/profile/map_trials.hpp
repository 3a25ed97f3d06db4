// The trials that both kinds of profile are made of, and how their prices become costs.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "profile/profile.hpp"

namespace gfjit::profile {

// Tables that add up to less than this stay in the nearest cache, and their number does not matter.
inline constexpr std::size_t always_cached_bytes = 24 << 10;

// A map of the profile, timed with this many tables in use.
struct MapTrial {
  std::size_t map = 0;
  std::size_t tables = 1;
};

// Whether the map's cost, with so many tables in use, is beyond the simulator. A constant-time map
// reads its tables in order, so its first misses cost little, and less than the noise of a timing.
inline bool needs_clock(const MapCosts& map, std::size_t tables) {
  return tables * map.layout.bytes() >
         (map.layout.is_constant_time() ? 3 : 1) * always_cached_bytes;
}

// Times the maps, and in the same rounds fits the profile's arithmetic if `fits_arithmetic`. Each
// count that is not timed follows the nearest that is, in the ratio that it had. A map for whose
// tables there was no memory is left with fewer counts, or none. Going `by_model`, it times only
// the maps that need the clock, if the effort allows.
void time_maps(FormulaTimer& timer, Profile& profile, std::span<const MapTrial> maps,
               bool fits_arithmetic, const Care& care);

// Removes the maps that have no timed count.
void drop_untimed_maps(Profile& profile);

// What a map adds when it runs beside another shows how busy the core already is.
void measure_overlap(FormulaTimer& timer, Profile& profile, const Care& care);

}  // namespace gfjit::profile
