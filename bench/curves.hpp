// The parts of the curves' benchmark.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <gfjit/curve.hpp>
#include <string>
#include <vector>

#include "bench/harness.hpp"

namespace gfjit::bench {

// One set of inputs for every operation.
struct CurveInputs {
  Curve::Bytes k;  // also the private key
  Curve::Bytes l;
  Curve::Bytes point;  // also the public key
  Curve::Bytes message;
  Curve::Bytes signature;  // raw, of that message under that key, with SHA-256
};

inline constexpr std::array curve_operation_names{
    "kP, variable time", "kG, variable time", "kG + lQ",          "ECDSA verification", "ECDH",
    "ECDSA signing",     "kP, constant time", "kG, constant time"};

struct CurveOperation {
  std::function<void(std::size_t input)> run;
  // Of the last run: a point, a shared secret, a raw signature, or for a valid one the byte 1.
  std::function<Curve::Bytes()> result;
};
using CurveOperations = std::array<CurveOperation, curve_operation_names.size()>;

// The inputs outlive them.
CurveOperations openssl_operations(const std::string& curve,
                                   const std::vector<CurveInputs>& inputs);

// `gfjit curve` on so many lines of each operation, against the same calls in memory.
void race_stream(const Curve& curve, const gfjit_options& options,
                 const std::vector<CurveInputs>& inputs, const std::vector<Workload>& in_memory,
                 std::size_t lines);

// Tables 2 to 4 of Aranha et al., "Faster implementation of scalar multiplication on Koblitz
// curves".
void reproduce_tables(const std::string& curve, const gfjit_options& options,
                      const std::vector<CurveInputs>& inputs, double seconds);

// Goes round the inputs, so that no predictor learns a scalar.
template <class Run>
Workload in_turn(std::size_t inputs, Run run) {
  return [inputs, run = std::move(run), next = std::size_t{0}](std::uint64_t count) mutable {
    while (count-- > 0) run(next = (next + 1) % inputs);
  };
}

}  // namespace gfjit::bench
