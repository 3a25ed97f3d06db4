#include <algorithm>
#include <array>

#include "jit/binary/bytewise.hpp"
#include "jit/lanes/slicing.hpp"

namespace gfjit::jit {
namespace {

using Planes = std::vector<Value>;  // one for each byte of an element

constexpr std::uint64_t even_bytes = 0x00ff00ff00ff00ff;

// It multiplies a nibble at a time. The shuffles read registers, so they take constant time.
class ByteSlicing : public Slicing {
 public:
  ByteSlicing(Builder& builder, const field::BinaryField& binary_field, int bytes)
      : Slicing(builder, binary_field, builder.target().vector_bytes()),
        planes_(static_cast<std::size_t>(bytes)),
        nibbles_((binary_field.degree() + 3) / 4) {}

  std::vector<Parts> unpack(std::span<const Value> vectors, std::size_t) override {
    return {{from_vectors(transposed({vectors.begin(), vectors.end()}))}};
  }
  std::vector<Value> pack(std::span<const Parts> sets) override {
    return transposed(vectors_of(sets[0][0]));
  }
  [[nodiscard]] std::size_t packed_vectors(std::size_t) const override { return planes_; }
  [[nodiscard]] bool is_packed_by_lane(std::size_t) const override { return false; }

  // For each nibble of the other factor, the planes of its sixteen products.
  Sliced prepare(std::span<const Value> words) override {
    Planes factor;
    for (std::uint64_t plane = 0; plane < planes_; ++plane) {
      factor.push_back(
          code.emit(Op::shuffle_bytes, width, {words[0], repeated(plane * 0x0101010101010101)}));
    }
    const Planes first =
        times_nibbles(factor, code.constant(width, [](int i) { return i % lane_bytes; }));
    Sliced tables{.digits = {}, .is_prepared = true};
    for (int nibble = 0; nibble < nibbles_; ++nibble) {
      for (const Value table : shifted(first, 4 * nibble)) tables.digits.push_back({table, 0xff});
    }
    return tables;
  }

  std::vector<Value> in_words(const Sliced& a) override {
    Value word = sum(transposed(vectors_of(a)));
    const int bits = 8 * static_cast<int>(planes_);
    for (int shift = 32; shift >= bits; shift /= 2)
      word = sum({word, code.shift_right(word, shift)});
    return {code.emit(Op::bit_and, width, {word, repeated((std::uint64_t{1} << bits) - 1)})};
  }

  Sliced multiply(const Sliced& a, const Sliced& b) override {
    const Planes planes = vectors_of(a);
    const Planes other = vectors_of(b);
    Planes total(planes_, no_value);
    for (int nibble = nibbles_; nibble-- > 0;) {
      const auto index = static_cast<std::size_t>(nibble);
      const Value digit = nibbles_of(code, planes[index / 2], nibble % 2, width);
      Planes term(planes_);
      if (b.is_prepared) {
        for (std::size_t p = 0; p < planes_; ++p)
          term[p] = code.emit(Op::shuffle_bytes, width, {other[index * planes_ + p], digit});
      } else {
        total = shifted(total, 4);
        term = times_nibbles(other, digit);
      }
      for (std::size_t p = 0; p < planes_; ++p) total[p] = sum({total[p], term[p]});
    }
    return from_vectors(total);
  }

  Sliced reduced(const Sliced& a) override { return a; }
  [[nodiscard]] std::vector<std::uint64_t> digit_masks() const override {
    return std::vector<std::uint64_t>(planes_, 0xff);
  }

 private:
  // Trades the first vector's odd bytes for the second's even bytes, which undoes itself.
  Planes transposed(Planes planes) {
    if (planes_ == 1) return planes;
    const Value change =
        code.emit(Op::bit_and, width,
                  {sum({code.shift_right(planes[0], 8), planes[1]}), repeated(even_bytes)});
    return {sum({planes[0], code.shift_left(change, 8)}), sum({planes[1], change})};
  }

  // Times x^exponent, reduced.
  Planes shifted(const Planes& a, int exponent) {
    if (exponent == 0) return a;
    std::vector<Planes> terms(planes_);
    for (std::size_t from = 0; from < planes_; ++from) {
      std::array<ByteMatrix, 2> matrices{};
      for (std::size_t bit = 0; bit < 8; ++bit) {
        const int place = static_cast<int>(8 * from + bit);
        if (place >= field.degree()) break;
        const field::Polynomial image = field.reduce(field::Polynomial::monomial(place + exponent));
        for (std::size_t to = 0; to < planes_; ++to)
          matrices[to][bit] = image.byte(static_cast<int>(to));
      }
      for (std::size_t to = 0; to < planes_; ++to) {
        if (a[from] != no_value && matrices[to] != ByteMatrix{})
          terms[to].push_back(map_bytes(code, a[from], matrices[to], width));
      }
    }
    Planes result;
    for (const Planes& plane : terms) result.push_back(sum(plane));
    return result;
  }

  Planes times_nibbles(const Planes& a, Value nibbles) {
    Planes total(planes_, no_value);
    for (int bit = 0; bit < std::min(4, field.degree()); ++bit) {
      const Value is_set = code.constant(width, [&](int i) { return -(i >> bit & 1); });
      const Value mask = code.emit(Op::shuffle_bytes, width, {is_set, nibbles});
      const Planes row = shifted(a, bit);
      for (std::size_t p = 0; p < planes_; ++p)
        total[p] = sum({total[p], code.emit(Op::bit_and, width, {mask, or_zero(row[p])})});
    }
    return total;
  }

  std::size_t planes_;
  int nibbles_;
};

}  // namespace

std::unique_ptr<Slicing> byte_slicing(Builder& code, const field::BinaryField& field, int bytes) {
  return std::make_unique<ByteSlicing>(code, field, bytes);
}

}  // namespace gfjit::jit
