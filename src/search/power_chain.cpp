#include "search/power_chain.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <utility>

#include "search/search.hpp"

namespace gfjit::search {
namespace {

// Below it, no chain is shorter than that of the binary method.
constexpr int least_searched = 15;
// From here on a search would take longer than the rest of a formula does to compile.
constexpr int least_unsearched = 600;
constexpr int widest_window = 8;

class ExponentBits {
 public:
  explicit ExponentBits(std::span<const std::uint64_t> words) : words_(words) {}

  [[nodiscard]] int size() const {
    return 64 * static_cast<int>(words_.size()) - std::countl_zero(words_.back());
  }
  [[nodiscard]] bool operator[](int bit) const {
    return (words_[static_cast<std::size_t>(bit / 64)] >> bit % 64 & 1) != 0;
  }
  // The ones in a row, from this bit down.
  [[nodiscard]] int run_from(int top) const {
    int bit = top;
    while (bit >= 0 && (*this)[bit]) --bit;
    return top - bit;
  }

 private:
  std::span<const std::uint64_t> words_;
};

std::size_t append_step(PowerChain& chain, const PowerChain::Step& step) {
  chain.steps.push_back(step);
  return chain.steps.size();
}

// Horner's rule. piece_at(bit) gives the value for the bits from that one down, and their number.
template <class PieceAt>
void join_pieces(PowerChain& chain, const ExponentBits& bits, PieceAt piece_at) {
  std::optional<std::size_t> power;
  int done = bits.size();  // the power covers the bits from here up
  for (int top = done - 1; top >= 0; --top) {
    if (!bits[top]) continue;
    const auto [piece, length] = piece_at(top);
    top -= length - 1;
    power = power ? append_step(chain, {*power, done - top, piece}) : piece;
    done = top;
  }
  if (done > 0) append_step(chain, {power.value_or(0), done});
}

PowerChain by_windows(const ExponentBits& bits, int width) {
  PowerChain chain;
  std::vector<std::size_t> odd_powers{0};
  std::size_t square = 0;
  join_pieces(chain, bits, [&](int top) {
    int low = std::max(top - width + 1, 0);
    while (!bits[low]) ++low;
    std::size_t digit = 0;
    for (int bit = top; bit >= low; --bit) digit = 2 * digit + (bits[bit] ? 1 : 0);
    if (digit > 1 && square == 0) square = append_step(chain, {0, 1});
    while (odd_powers.size() <= digit / 2)
      odd_powers.push_back(append_step(chain, {odd_powers.back(), 0, square}));
    return std::pair(odd_powers[digit / 2], top - low + 1);
  });
  return chain;
}

std::vector<Step> addition_chain(int last, double square_cost) {
  if (last < least_unsearched) return quick_plan(last + 1, {1, square_cost, {}}).steps;
  std::vector<Step> steps = addition_chain(last / 2, square_cost);
  steps.push_back({last / 2 * 2, last / 2});
  if (last % 2 == 1) steps.push_back({last, 1});
  return steps;
}

// Gives the value for each sum of the steps. With `squares`, those count ones and not the exponent.
std::map<int, std::size_t> follow(PowerChain& chain, int last, double square_cost, bool squares) {
  std::map<int, std::size_t> values{{1, 0}};
  for (const Step& step : addition_chain(last, squares ? square_cost : 0)) {
    const std::size_t from = values.at(step.sum - step.shift);
    const std::size_t factor = values.at(step.shift);
    values[step.sum] = !squares && from == factor
                           ? append_step(chain, {from, 1})
                           : append_step(chain, {from, squares ? step.shift : 0, factor});
  }
  return values;
}

PowerChain by_runs(const ExponentBits& bits, int longest, double square_cost) {
  PowerChain chain;
  const std::map<int, std::size_t> runs = follow(chain, longest, square_cost, true);
  join_pieces(chain, bits, [&](int top) {
    const auto& [length, value] = *std::prev(runs.upper_bound(bits.run_from(top)));
    return std::pair(value, length);
  });
  return chain;
}

}  // namespace

double PowerChain::cost(double square_cost) const {
  double total = 0;
  for (const Step& step : steps) total += step.squarings * square_cost + (step.factor ? 1 : 0);
  return total;
}

PowerChain power_chain(std::span<const std::uint64_t> exponent, double square_cost) {
  const ExponentBits bits(exponent);
  PowerChain best = by_windows(bits, 1);
  if (exponent.size() == 1 && exponent[0] < least_searched) return best;
  const auto offer = [&](PowerChain chain) {
    if (chain.cost(square_cost) < best.cost(square_cost)) best = std::move(chain);
  };
  for (int width = 2; width <= widest_window; ++width) offer(by_windows(bits, width));
  int longest = 0;
  for (int top = bits.size() - 1, run = 0; top >= 0; top -= run + 1)
    longest = std::max(longest, run = bits.run_from(top));
  if (longest > 2) offer(by_runs(bits, longest, square_cost));
  if (exponent.size() == 1 && exponent[0] < least_unsearched) {
    PowerChain chain;
    follow(chain, static_cast<int>(exponent[0]), square_cost, false);
    offer(std::move(chain));
  }
  return best;
}

}  // namespace gfjit::search
