// The sieve of Eratosthenes, on a window anywhere below 2^64.
#pragma once

#include <cstdint>
#include <functional>

namespace gfjit::field {

// From `first` to `last`, rising. `progress` gets a share, as a part and a whole.
void for_each_odd_prime(std::uint64_t first, std::uint64_t last,
                        const std::function<void(std::uint64_t)>& visit,
                        const std::function<void(std::uint64_t, std::uint64_t)>& progress);

}  // namespace gfjit::field
