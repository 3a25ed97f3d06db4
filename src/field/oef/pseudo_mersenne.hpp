// Finds and counts optimal extension fields, after section 8 of Bailey and Paar, "Efficient
// arithmetic in finite field extensions with application in elliptic curve cryptography".
#pragma once

#include <array>
#include <cstdint>
#include <functional>

#include "field/oef/oef.hpp"

namespace gfjit::field {

// It may throw, to cancel.
using OefProgress = std::function<void(std::uint64_t done, std::uint64_t total)>;

// As in Bailey and Paar, a field with p = 2^n +- c has an order of about nm bits.
struct OefQuery {
  int n = 0;  // from 2 to 64
  std::uint64_t least_order_bits = 0;
  std::uint64_t most_order_bits = 0;
  bool is_type_1 = false;  // c = 1
  bool is_type_2 = false;  // w = 2
};

// By rising c, with 2^n - c first, and then by rising m. Each has the least w that will do. It goes
// on while `found` gives true.
void find_oefs(const OefQuery& query, const std::function<bool(const Oef&)>& found,
               const OefProgress& progress);

// Of the primes on one side of 2^n.
struct OefCount {
  std::uint64_t primes = 0;
  std::array<std::uint64_t, most_oef_degree + 1> type_2 = {};  // by m
};

// Below and above, whatever types the query has. The sieve takes up to 32 MiB.
std::array<OefCount, 2> count_oefs(const OefQuery& query, const OefProgress& progress);

}  // namespace gfjit::field
