#include "field/oef/pseudo_mersenne.hpp"

#include <algorithm>
#include <vector>

#include "field/oef/sieve.hpp"

namespace gfjit::field {
namespace {

std::vector<int> degrees_for(const OefQuery& query) {
  std::vector<int> degrees;
  for (int m = 2; m <= most_oef_degree; ++m) {
    const std::uint64_t bits = static_cast<std::uint64_t>(m) * static_cast<std::uint64_t>(query.n);
    if (bits >= query.least_order_bits && bits <= query.most_order_bits) degrees.push_back(m);
  }
  return degrees;
}

// Bailey and Paar's Algorithm 3 asks only that each prime factor of m divide the order of w, which
// lets reducible binomials through. Theorem 1 in full also spares it the factors of p - 1.
std::optional<std::uint64_t> least_w(const PrimeField& base, int m, bool must_be_2) {
  const bool has_any =
      (m % 4 != 0 || base.p % 4 == 1) && std::ranges::all_of(prime_factors(m), [&](int prime) {
        return (base.p - 1) % static_cast<std::uint64_t>(prime) == 0;
      });
  for (std::uint64_t w = 2; has_any && (w == 2 || !must_be_2); ++w) {
    if (!find_binomial_fault(base, m, w)) return w;
  }
  return std::nullopt;
}

// 2^64 is 0, from which the primes below it are still reached.
std::uint64_t power_of_two(int n) { return std::uint64_t{1} << (n - 1) << 1; }

}  // namespace

void find_oefs(const OefQuery& query, const std::function<bool(const Oef&)>& found,
               const OefProgress& progress) {
  const std::vector<int> degrees = degrees_for(query);
  const std::uint64_t most_c = query.is_type_1 ? 1 : PseudoMersenne::greatest_c(query.n);
  const std::uint64_t middle = power_of_two(query.n);
  for (std::uint64_t c = 1; c <= most_c && !degrees.empty(); c += 2) {
    if (c % (1 << 16) == 1) progress(c - 1, most_c);
    for (const std::uint64_t p : {middle - c, query.n < 64 ? middle + c : 0}) {
      if (!is_prime(p)) continue;
      const PrimeField base(p);
      for (const int m : degrees) {
        const std::optional<std::uint64_t> w = least_w(base, m, query.is_type_2);
        if (w && !found({base, m, *w})) return;
      }
    }
  }
  progress(most_c, most_c);
}

std::array<OefCount, 2> count_oefs(const OefQuery& query, const OefProgress& progress) {
  const int n = query.n;
  const std::vector<int> degrees = degrees_for(query);
  const std::uint64_t middle = power_of_two(n);
  const std::uint64_t reach = PseudoMersenne::greatest_c(n);
  std::array<OefCount, 2> counts{};
  const auto count = [&](std::uint64_t p) {
    OefCount& side = counts[n < 64 && p > middle ? 1 : 0];
    ++side.primes;
    const PrimeField base(p);
    for (const int m : degrees)
      side.type_2[static_cast<std::size_t>(m)] += find_binomial_fault(base, m, 2) ? 0U : 1U;
  };
  for_each_odd_prime(middle - reach, n < 64 ? middle + reach : UINT64_MAX, count, progress);
  return counts;
}

}  // namespace gfjit::field
