#include "curve/multiset/blake2_block.hpp"

#include <algorithm>
#include <bit>

#include <utility>

#include "field/blake2_constants.hpp"

namespace gfjit::curve {
namespace {

template <class Integer>
class Blake2Block {
 public:
  static void hash(std::uint64_t* digest, Bytes message) {
    Sixteen words{};
    std::ranges::copy(message, reinterpret_cast<std::uint8_t*>(words.data()));
    Sixteen v{};
    for (std::size_t i = 0; i < 8; ++i) {
      v[i] = static_cast<Integer>(blake2.first_state(i));
      v[8 + i] = static_cast<Integer>(blake2.initial_word(i));
    }
    v[12] ^= static_cast<Integer>(message.size());
    v[14] = ~v[14];
    mix_all(v, words, std::make_index_sequence<4 * blake2.steps()>());
    // By whole words, since a load cannot take its bytes from two recent stores without waiting.
    for (std::size_t i = 0; i < 8; i += blake2.is_wide() ? 1 : 2) {
      const auto word = [&](std::size_t k) { return blake2.first_state(k) ^ v[k] ^ v[8 + k]; };
      *digest++ = blake2.is_wide() ? word(i) : word(i) | word(i + 1) << 32;
    }
  }

 private:
  using Sixteen = std::array<Integer, 16>;
  static constexpr field::Blake2Constants blake2{sizeof(Integer)};

  template <std::size_t step, std::size_t quarter, std::size_t half>
  [[gnu::always_inline]] static void mix(Sixteen& v, const Sixteen& words) {
    constexpr std::array rotations = blake2.rotations();
    Integer& a = std::get<blake2.operand(step, quarter, 0)>(v);
    Integer& b = std::get<blake2.operand(step, quarter, 1)>(v);
    Integer& c = std::get<blake2.operand(step, quarter, 2)>(v);
    Integer& d = std::get<blake2.operand(step, quarter, 3)>(v);
    a += std::get<blake2.message_word(step, quarter, half)>(words);
    asm("" : "+r"(a));  // or else the compiler may add b, which is late, first
    a += b;
    d = std::rotr(d ^ a, rotations[2 * half]);
    c += d;
    b = std::rotr(b ^ c, rotations[2 * half + 1]);
  }

  template <std::size_t... i>
  [[gnu::always_inline]] static void mix_all(Sixteen& v, const Sixteen& words,
                                             std::index_sequence<i...>) {
    ((mix<i / 4, i % 4, 0>(v, words), mix<i / 4, i % 4, 1>(v, words)), ...);
  }
};

}  // namespace

void hash_one_block(std::uint64_t* digest, Hash hash, Bytes message) noexcept {
  if (hash == Hash::blake2s) return Blake2Block<std::uint32_t>::hash(digest, message);
  Blake2Block<std::uint64_t>::hash(digest, message);
}

}  // namespace gfjit::curve
