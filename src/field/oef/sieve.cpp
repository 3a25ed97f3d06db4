#include "field/oef/sieve.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

namespace gfjit::field {
namespace {

// In odd numbers. Each piece of the window needs all primes up to its root again, so pieces are
// large. Those of the primes themselves stay in the nearest cache.
constexpr std::uint64_t window_piece = std::uint64_t{1} << 28;
constexpr std::uint64_t prime_piece = std::uint64_t{1} << 18;

// So many odd numbers, from an odd one on.
class OddNumbers {
 public:
  OddNumbers(std::uint64_t first, std::uint64_t count)
      : first_(first), count_(count), struck_((count + 63) / 64) {
    if (count % 64 != 0) struck_.back() = ~std::uint64_t{0} << count % 64;
  }

  void strike_multiples(std::uint64_t prime) {
    const std::uint64_t square = prime * prime;
    std::uint64_t gap = square >= first_ ? square - first_ : prime - 1 - (first_ - 1) % prime;
    if (gap % 2 != 0) gap += prime;
    for (std::uint64_t i = gap / 2; i < count_; i += prime)
      struck_[i / 64] |= std::uint64_t{1} << i % 64;
  }

  template <class Visit>
  void for_each_left(Visit visit) const {
    for (std::size_t word = 0; word < struck_.size(); ++word) {
      for (std::uint64_t left = ~struck_[word]; left != 0; left &= left - 1)
        visit(first_ + 2 * (64 * word + static_cast<std::uint64_t>(std::countr_zero(left))));
    }
  }

 private:
  std::uint64_t first_;
  std::uint64_t count_;
  std::vector<std::uint64_t> struck_;
};

// Rounded down, or a little more.
std::uint64_t root_of(std::uint64_t number) {
  return std::min<std::uint64_t>(
      static_cast<std::uint64_t>(std::sqrt(static_cast<double>(number))) + 1, UINT32_MAX);
}

template <class Visit>
void for_each_small_prime(std::uint64_t last, Visit visit) {
  std::vector<std::uint64_t> factors;
  for (std::uint64_t odd = 3; odd <= root_of(last); odd += 2) {
    if (std::ranges::none_of(factors, [&](std::uint64_t factor) { return odd % factor == 0; }))
      factors.push_back(odd);
  }
  for (std::uint64_t first = 3; first <= last; first += 2 * prime_piece) {
    OddNumbers piece(first, std::min(prime_piece, (last - first) / 2 + 1));
    for (const std::uint64_t factor : factors) piece.strike_multiples(factor);
    piece.for_each_left(visit);
  }
}

}  // namespace

void for_each_odd_prime(std::uint64_t first, std::uint64_t last,
                        const std::function<void(std::uint64_t)>& visit,
                        const std::function<void(std::uint64_t, std::uint64_t)>& progress) {
  first = std::max<std::uint64_t>(first | 1, 3);
  const std::uint64_t all = first <= last ? (last - first) / 2 + 1 : 0;
  const std::uint64_t root = root_of(last);
  for (std::uint64_t done = 0; done < all; done += window_piece) {
    const std::uint64_t start = first + 2 * done;
    const std::uint64_t count = std::min(window_piece, all - done);
    // Sieving is half of a piece's share, and visiting the other.
    auto tick = [&, calls = 0U](std::uint64_t share) mutable {
      if (calls++ % 4096 == 0) progress(2 * done + share, 2 * all);
    };
    OddNumbers piece(start, count);
    for_each_small_prime(root, [&](std::uint64_t prime) {
      piece.strike_multiples(prime);
      tick(count * prime / root);
    });
    piece.for_each_left([&](std::uint64_t prime) {
      visit(prime);
      tick(count + (prime - start) / 2);
    });
  }
  progress(2 * all, 2 * all);
}

}  // namespace gfjit::field
