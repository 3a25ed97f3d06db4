// The operations on single elements that take several kernels, or a parameter. They keep the
// kernels' rules: no heap, and no branch or address of their own that depends on an element.
#pragma once

#include <cstdint>
#include <span>

#include "runtime/calls/arithmetic.hpp"

namespace gfjit::runtime {

void divide(const Arithmetic& field, std::uint64_t* out, const std::uint64_t* a,
            const std::uint64_t* b) noexcept;
// The exponent's low word comes first.
void power(const Arithmetic& field, std::uint64_t* out, const std::uint64_t* a,
           std::span<const std::uint64_t> exponent) noexcept;
void frobenius(const Arithmetic& field, std::uint64_t* out, const std::uint64_t* a,
               std::int64_t count) noexcept;
// To the prime field.
std::uint64_t norm(const Arithmetic& field, const std::uint64_t* a) noexcept;
int trace(const Arithmetic& field, const std::uint64_t* a) noexcept;
// For c of trace 0: the half-trace, or for an even degree the root with no constant term.
void solve_quadratic(const Arithmetic& field, std::uint64_t* out, const std::uint64_t* c) noexcept;

// The count, from 0 up to the degree, that gives the same map.
std::size_t least_frobenius_count(const field::ElementShape& shape, std::int64_t count) noexcept;

}  // namespace gfjit::runtime
