#include "jit/binary/bytewise.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "jit/binary/products.hpp"

namespace gfjit::jit {
namespace {

constexpr ByteMatrix reversal{0x80, 0x40, 0x20, 0x10, 8, 4, 2, 1};

std::uint8_t image_of(const ByteMatrix& matrix, int byte) {
  std::uint8_t image = 0;
  for (std::size_t bit = 0; bit < matrix.size(); ++bit) {
    if ((byte >> bit & 1) != 0) image ^= matrix[bit];
  }
  return image;
}

}  // namespace

ByteMatrix to_nibble(std::size_t first, std::size_t half) {
  ByteMatrix matrix{};
  for (std::size_t i = 0; i < 4; ++i)
    matrix[2 * i + first] = static_cast<std::uint8_t>(1 << (4 * half + i));
  return matrix;
}

ByteMatrix byte_of_product(std::uint8_t factor, int first_bit) {
  ByteMatrix matrix{};
  for (std::size_t bit = 0; bit < matrix.size(); ++bit)
    matrix[bit] = static_cast<std::uint8_t>(factor << bit >> first_bit);
  return matrix;
}

Value nibbles_of(Builder& code, Value bytes, int half, int width) {
  return code.emit(Op::bit_and, width,
                   {half == 0 ? bytes : code.shift_right(bytes, 4),
                    code.constant(width, [](int) { return 0x0f; })});
}

Value gfni_matrix(Builder& code, const ByteMatrix& matrix, int width) {
  std::uint64_t rows = 0;
  for (std::size_t i = 0; i < 64; ++i)
    rows |= std::uint64_t{(matrix[i % 8] >> i / 8 & 1) != 0} << (8 * (7 - i / 8) + i % 8);
  return code.in_every_word(rows, width);
}

Value map_bytes(Builder& code, Value bytes, const ByteMatrix& matrix, int width) {
  if (code.target().gfni)
    return code.emit(Op::affine, width, {bytes, gfni_matrix(code, matrix, width)});
  std::vector<Value> images;
  for (const int half : {0, 1}) {
    if (std::ranges::count(std::span(matrix).subspan(half == 0 ? 0 : 4, 4), 0) == 4) continue;
    Lane table{};
    for (int i = 0; i < lane_bytes; ++i) table[i] = image_of(matrix, i << 4 * half);
    images.push_back(code.emit(Op::shuffle_bytes, width,
                               {code.constant(constant_of_lanes(width, [&](int) { return table; })),
                                nibbles_of(code, bytes, half, width)}));
  }
  return code.sum(images, width);
}

LanePoly alternate_bits(Context& context, const LanePoly& a, int first) {
  Builder& code = context.code;
  const ByteMatrix to_low_half = to_nibble(static_cast<std::size_t>(first), 0);
  LanePoly half = packed(code, a, context.variant.vector_bytes);
  for (LanePoly::Term& term : half.terms) {
    const int width = term.positions.width();
    const int start = term.positions[0];
    // Each even byte takes the nibble of the byte after it.
    const Value nibbles = map_bytes(code, term.value, to_low_half, width);
    term = {code.sum(nibbles, code.shift_right(nibbles, 4), width), Positions(width)};
    for (int i = 0; i < width; i += 2) term.positions.set(i, (start + i) / 2);
  }
  return bounded(half, (a.bits + 1 - first) / 2);
}

LanePoly reverse_bits(Context& context, const LanePoly& a) {
  Builder& code = context.code;
  const int degree = context.field.degree();
  const int bytes = (degree + 7) / 8;
  // Once the top bit ends a byte, the bytes change places by their labels alone.
  const LanePoly aligned =
      degree % 8 == 0 ? a : sum_of_shifts(context, a, std::array{8 * bytes - degree});
  LanePoly reversed = merged(code, bounded(aligned, 8 * bytes));
  for (LanePoly::Term& term : reversed.terms) {
    const ByteMask zeros = code.zeros(term.value);
    term.value =
        map_bytes(code, term.value, reversal, std::max(term.positions.width(), lane_bytes));
    code.declare_zeros(term.value, zeros);
    for_each_byte(term.positions.used(),
                  [&](int i) { term.positions.set(i, bytes - 1 - term.positions[i]); });
  }
  reversed.bits = degree;
  return packed(code, reversed, context.variant.vector_bytes);
}

LanePoly invert_bytes(Builder& code, const LanePoly& a) {
  LanePoly byte = merged(code, a);
  if (byte.terms.size() != 1 || depth(code, byte) != 1) byte = packed(code, byte, lane_bytes);
  LanePoly::Term& term = byte.terms.at(0);
  const int width = term.positions.width();
  const ByteMask zeros = code.zeros(term.value);
  term.value = code.emit(Op::invert_affine, width,
                         {term.value, code.constant(width, [](int i) { return 0x80 >> i % 8; })});
  code.declare_zeros(term.value, zeros);
  return byte;
}

// Single lanes have the quickest shuffles.
LanePoly multiply_bytes(Builder& code, const LanePoly& a, const LanePoly& b) {
  LanePoly product{.terms = {}, .constant = {}, .bits = std::min(a.bits, b.bits)};
  for (int first = 0; first < product.bytes(); first += lane_bytes) {
    Positions request(lane_bytes);
    request.set({0, std::min(lane_bytes, product.bytes() - first), first});
    const Value left = gather(code, a, {&request, 1})[0];
    const Value right = gather(code, b, {&request, 1})[0];
    product.terms.push_back({code.emit(Op::multiply_bytes, lane_bytes, {left, right}), request});
  }
  return product;
}

// Layer i has the i-th term of each output byte. One whose factors are all 1 is only a shuffle.
LanePoly mix_bytes(Builder& code, const LanePoly& a, const field::Polynomial& matrix, int bytes) {
  LanePoly image{.terms = {}, .constant = {}, .bits = 8 * bytes};
  for (int first = 0; first < bytes; first += lane_bytes) {
    const int count = std::min(lane_bytes, bytes - first);
    Positions blank(lane_bytes);
    blank.require_zeros(first_bytes(count));
    std::vector<Positions> layers;
    std::vector<Constant> factors;
    for (int byte = 0; byte < count; ++byte) {
      for (std::size_t layer = 0, input = 0; std::cmp_less(input, a.bytes()); ++input) {
        const std::uint8_t factor = matrix.byte(static_cast<int>(input) * bytes + first + byte);
        if (factor == 0) continue;
        if (layer == layers.size()) {
          layers.push_back(blank);
          factors.push_back({.width = lane_bytes});
        }
        layers[layer].set(byte, static_cast<int>(input));
        factors[layer++].bytes[static_cast<std::size_t>(byte)] = factor;
      }
    }
    const auto multiplies = [&](std::size_t layer) {
      return std::ranges::max(factors[layer].bytes) > 1;
    };
    for (std::size_t layer = 0; layer < layers.size(); ++layer) {
      if (multiplies(layer)) layers[layer].clear(~layers[layer].used());
    }
    std::vector<Value> terms = gather(code, a, layers);
    for (std::size_t layer = 0; layer < terms.size(); ++layer) {
      if (multiplies(layer))
        terms[layer] = code.emit(Op::multiply_bytes, lane_bytes,
                                 {terms[layer], code.constant(factors[layer])});
    }
    Positions labels(lane_bytes);
    labels.set({0, count, first});
    image.terms.push_back({code.sum(terms, lane_bytes), labels});
  }
  return image;
}

}  // namespace gfjit::jit
