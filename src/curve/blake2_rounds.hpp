// BLAKE2 in the compiler's vector types, for any width. Each function is inlined into one that is
// compiled for an instruction set, so vectors pass only by reference.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <utility>

#include "curve/blake2_lanes.hpp"

namespace gfjit::curve {

template <class Word, std::size_t vector_bytes>
class Blake2Lanes {
 public:
  [[gnu::always_inline]] static void hash(std::uint64_t* digests, const Messages& messages) {
    for (std::size_t first = 0; first < messages.count; first += lanes) {
      const std::uint8_t* pieces = messages.pieces + first * Messages::piece_bytes;
      Vector state[8] = {};
      for (std::size_t i = 0; i < 8; ++i) state[i] = Vector{} + initial(i);
      // The parameter block: the digest's length, a fan-out of 1 and a depth of 1.
      state[0] ^= 0x01010000 + 8 * sizeof(Word);
      Sizes given;
      std::memcpy(&given, messages.sizes + first, sizeof given);
      Vector sizes = __builtin_convertvector(given, Vector);
      to_lane_order(sizes, Indices<lanes>());
      if (messages.blocks == 0) compress<1>(state, pieces, sizes, true);
      for (std::size_t block = 1; block <= messages.blocks; ++block) {
        const bool is_last = block == messages.blocks;
        const Vector counter = is_last ? sizes : Vector{} + static_cast<Word>(block * block_bytes);
        compress<block_pieces>(state, pieces, counter, is_last);
        pieces += block_bytes * Messages::most;
      }
      store(digests + first, state, Indices<lanes>());
    }
  }

 private:
  static constexpr bool is_wide = sizeof(Word) == 8;
  static constexpr std::size_t rounds = is_wide ? 12 : 10;
  static constexpr std::size_t lanes = vector_bytes / sizeof(Word);
  static constexpr std::size_t piece_words = Messages::piece_bytes / sizeof(Word);
  static constexpr std::size_t vector_pieces = vector_bytes / Messages::piece_bytes;
  static constexpr std::size_t block_bytes = 16 * sizeof(Word);
  static constexpr std::size_t block_pieces = block_bytes / Messages::piece_bytes;

  // An alias would lose the attribute.
  typedef Word Vector __attribute__((vector_size(vector_bytes)));
  typedef std::uint8_t ByteVector __attribute__((vector_size(vector_bytes)));
  typedef std::uint32_t Sizes __attribute__((vector_size(4 * lanes)));
  template <std::size_t count>
  using Indices = std::make_index_sequence<count>;

  // BLAKE2s has the high halves.
  static constexpr Word initial(std::size_t i) {
    constexpr std::array<std::uint64_t, 8> square_roots{
        0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
        0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179};
    return static_cast<Word>(square_roots[i] >> (is_wide ? 0 : 32));
  }

  // Each round's order of the message words, a hex digit for each.
  static constexpr std::size_t scheduled(std::size_t round, std::size_t i) {
    constexpr std::array<std::uint64_t, 10> orders{
        0x0123456789abcdef, 0xea489fd61c02b753, 0xb8c052fdae367194, 0x7931dcbe265a40f8,
        0x905724afe1bc683d, 0x2c6a0b834d75fe19, 0xc51fed4a0763928b, 0xdb7ec13950f4862a,
        0x6fe9b308c2d714a5, 0xa2847615fb9e3cd0};
    return orders[round % 10] >> (60 - 4 * i) & 15;
  }

  // Transposing only within pieces leaves the messages in this order.
  static constexpr std::size_t message_in(std::size_t lane) {
    return lane % piece_words * vector_pieces + lane / piece_words;
  }
  static constexpr std::size_t lane_of(std::size_t message) {
    return message % vector_pieces * piece_words + message / vector_pieces;
  }

  template <std::size_t... i>
  [[gnu::always_inline]] static void to_lane_order(Vector& a, std::index_sequence<i...>) {
    a = __builtin_shufflevector(a, a, message_in(i)...);
  }

  // Within each piece, the low halves in turn, and the high ones.
  template <std::size_t... i>
  [[gnu::always_inline]] static void interleave(Vector& a, Vector& b, std::index_sequence<i...>) {
    const Vector low = __builtin_shufflevector(
        a, b, (i - i % piece_words + i % piece_words / 2 + i % 2 * lanes)...);
    b = __builtin_shufflevector(
        a, b, (i - i % piece_words + (i % piece_words + piece_words) / 2 + i % 2 * lanes)...);
    a = low;
  }

  [[gnu::always_inline]] static void load_piece(Vector* words, const std::uint8_t* pieces) {
    for (std::size_t i = 0; i < piece_words; ++i)
      std::memcpy(&words[i], pieces + i * vector_bytes, vector_bytes);
    if constexpr (!is_wide) {
      interleave(words[0], words[2], Indices<lanes>());
      interleave(words[1], words[3], Indices<lanes>());
      interleave(words[2], words[3], Indices<lanes>());
    }
    interleave(words[0], words[1], Indices<lanes>());
  }

  template <std::size_t... i>
  [[gnu::always_inline]] static void store(std::uint64_t* digests, const Vector* state,
                                           std::index_sequence<i...>) {
    for (std::size_t k = 0; k < 8; ++k) {
      Vector words;
      std::uint64_t* place = digests + k * Messages::most;
      if constexpr (is_wide) {
        words = __builtin_shufflevector(state[k], state[k], lane_of(i)...);
      } else {
        place = digests + k / 2 * Messages::most + k % 2 * lanes / 2;
        words = k % 2 == 0 ? __builtin_shufflevector(state[k & 6], state[k | 1],
                                                     (lane_of(i / 2) + i % 2 * lanes)...)
                           : __builtin_shufflevector(state[k & 6], state[k | 1],
                                                     (lane_of((lanes + i) / 2) + i % 2 * lanes)...);
      }
      std::memcpy(place, &words, vector_bytes);
    }
  }

  // AVX2 moves whole bytes in one instruction, and narrower vectors may have no such shuffle.
  template <std::size_t bits, std::size_t... i>
  [[gnu::always_inline]] static void rotate(Vector& a, std::index_sequence<i...>) {
    if constexpr (bits % 8 == 0 && vector_bytes == 32) {
      const ByteVector bytes = reinterpret_cast<ByteVector>(a);
      a = reinterpret_cast<Vector>(__builtin_shufflevector(
          bytes, bytes, (i - i % sizeof(Word) + (i + bits / 8) % sizeof(Word))...));
    } else {
      a = a >> bits | a << (8 * sizeof(Word) - bits);
    }
  }

  // Half of the function G, for the four columns or the four diagonals.
  template <std::size_t step, std::size_t words>
  [[gnu::always_inline]] static void mix(Vector* v, const Vector* message) {
    constexpr std::size_t half = step % 2;
    constexpr std::size_t slant = step / 2 % 2;
    constexpr std::size_t first_rotation = (half == 0 ? 16 : 8) * (is_wide ? 2 : 1);
    constexpr std::size_t second_rotation = is_wide ? (half == 0 ? 24 : 63) : (half == 0 ? 12 : 7);
#pragma GCC unroll 4
    for (std::size_t i = 0; i < 4; ++i) {
      Vector& a = v[i];
      Vector& b = v[4 + (i + slant) % 4];
      Vector& c = v[8 + (i + 2 * slant) % 4];
      Vector& d = v[12 + (i + 3 * slant) % 4];
      const std::size_t word = scheduled(step / 4, 8 * slant + 2 * i + half);
      if (word < words) a += message[word];
      a += b;
      d ^= a;
      rotate<first_rotation>(d, Indices<vector_bytes>());
      c += d;
      b ^= c;
      rotate<second_rotation>(b, Indices<vector_bytes>());
    }
  }

  template <std::size_t words, std::size_t... step>
  [[gnu::always_inline]] static void all_rounds(Vector* v, const Vector* message,
                                                std::index_sequence<step...>) {
    (mix<step, words>(v, message), ...);
  }

  // The block's other pieces are zero.
  template <std::size_t piece_count>
  [[gnu::always_inline]] static void compress(Vector* state, const std::uint8_t* pieces,
                                              const Vector& counter, bool is_last) {
    Vector message[16];
    for (std::size_t i = 0; i < piece_count; ++i)
      load_piece(message + i * piece_words, pieces + i * Messages::most * Messages::piece_bytes);
    Vector v[16] = {};
    for (std::size_t i = 0; i < 8; ++i) {
      v[i] = state[i];
      v[8 + i] = Vector{} + initial(i);
    }
    v[12] ^= counter;
    if (is_last) v[14] = ~v[14];
    all_rounds<piece_count * piece_words>(v, message, Indices<4 * rounds>());
    for (std::size_t i = 0; i < 8; ++i) state[i] ^= v[i] ^ v[8 + i];
  }
};

}  // namespace gfjit::curve
