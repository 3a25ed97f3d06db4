#include "runtime/calls/blinding.hpp"

#include <cstring>
#include <functional>
#include <numeric>

#include "runtime/calls/random.hpp"

namespace gfjit::runtime {
namespace {

// A sound source gives this many zero bits in a row with probability 2^-128.
constexpr std::size_t zero_bits_when_stuck = 128;

// An element on the stack that starts as zero and is wiped on every way out.
class Secret {
 public:
  explicit Secret(std::size_t words) : bytes_(words * sizeof(std::uint64_t)) {
    std::memset(data(), 0, bytes_);
  }
  Secret(const Secret&) = delete;
  Secret& operator=(const Secret&) = delete;
  ~Secret() { explicit_bzero(data(), bytes_); }

  [[nodiscard]] std::uint64_t* data() { return words_.data(); }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  ElementWords words_;
  std::size_t bytes_;
};

}  // namespace

BlindingResult invert_blinded(const Arithmetic& field, std::uint64_t* out, const std::uint64_t* a,
                              gfjit_random_fn random, void* context) noexcept {
  const std::size_t words = field.shape.words();
  if (!field.shape.is_reduced(a)) return BlindingResult::unreduced_input;

  // Drawing again after a zero keeps r uniform, and the branch tells nothing of the r that is kept.
  Secret r(words);
  for (std::size_t drawn = 0; drawn < zero_bits_when_stuck; drawn += field.shape.degree()) {
    if (!fill_randomly(r.data(), r.bytes(), random, context)) return BlindingResult::random_failed;
    field.shape.clear_excess(r.data());
    if (std::accumulate(r.data(), r.data() + words, std::uint64_t{0}, std::bit_or()) == 0) continue;

    Secret blinded(words);
    field.multiply(blinded.data(), a, r.data());
    field.invert(blinded.data(), blinded.data());
    field.multiply(out, blinded.data(), r.data());
    return BlindingResult::done;
  }
  return BlindingResult::random_stuck;
}

}  // namespace gfjit::runtime
