// Inversion of a secret by a kernel that leaks its input: 1/a = r * 1/(a * r), for a random r.
// From section 8 of Maitin-Shepard's paper on Itoh-Tsujii inversion.
#pragma once

#include <gfjit/gfjit.h>

#include <cstdint>

#include "runtime/calls/arithmetic.hpp"

namespace gfjit::runtime {

enum class BlindingResult { done, unreduced_input, random_failed, random_stuck };

// The inversion sees only a * r. A null `random` means the system's source. `out` is written only
// when the result is `done`. It uses no heap, which is why it reports by value.
[[nodiscard]] BlindingResult invert_blinded(const Arithmetic& field, std::uint64_t* out,
                                            const std::uint64_t* a, gfjit_random_fn random,
                                            void* context) noexcept;

}  // namespace gfjit::runtime
