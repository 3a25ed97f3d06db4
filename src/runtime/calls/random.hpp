// Secret random bytes, from the caller's source or the system's.
#pragma once

#include <gfjit/gfjit.h>

#include <cstddef>

namespace gfjit::runtime {

// A null `random` means getrandom. False if the source fails.
[[nodiscard]] bool fill_randomly(void* bytes, std::size_t size, gfjit_random_fn random,
                                 void* context) noexcept;

}  // namespace gfjit::runtime
