#include "field/division_steps.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "field/words.hpp"

namespace gfjit::field {
namespace {
namespace division {

using Word = std::uint64_t;
constexpr std::size_t max_words = 64;
using Words = std::array<Word, max_words + 1>;

void stride(Word* out, const Word* a, std::size_t n, std::size_t lift) {
  std::fill_n(out, n, 0);
  for (std::size_t i = lift; i < 64 * n; ++i)
    out[i % n] |= (a[(i - lift) / 64] >> (i - lift) % 64 & 1) << i / n;
}

}  // namespace division
}  // namespace

PortableDivision::PortableDivision(const Polynomial& modulus)
    : degree_(static_cast<std::size_t>(modulus.degree())), modulus_(words_for_bits(degree_)) {
  const std::size_t n = modulus_.size();
  division::stride(modulus_.data(), modulus.words().data(), n, 64 * n - degree_);
  modulus_[0] ^= 1;
}

void PortableDivision::invert(std::uint64_t* out, const std::uint64_t* a) const noexcept {
  using division::Word;
  const std::size_t n = modulus_.size(), lift = 64 * n - degree_;
  division::Words f, g, u{}, v{};
  std::ranges::copy(modulus_, f.begin());
  division::stride(g.data(), a, n, lift);
  v[lift % n] = Word{1} << lift / n;
  Word d = ~Word{0};
  for (std::size_t step = 0; step < 2 * degree_; ++step) {
    const Word add = opaque(0 - (g[n - 1] >> 63)), swap = add & opaque(0 - (d >> 63));
    d = (d ^ swap) + ~swap;
    const auto update = [&](division::Words& x, division::Words& y) {
      const Word wrapped = std::rotl(y[n - 1], 1);
      for (std::size_t i = n; i-- > 0;) {
        y[i] = (i > 0 ? y[i - 1] : wrapped) ^ (x[i] & add);
        x[i] ^= y[i] & swap;
      }
    };
    update(f, g);
    update(u, v);
  }
  std::fill_n(out, n, 0);
  for (std::size_t i = 0; i < 64 * n; ++i) out[i / 64] |= (u[i % n] >> i / n & 1) << i % 64;
}

double portable_division_cycles(int degree) { return degree * (8 + degree / 28.0); }

}  // namespace gfjit::field
