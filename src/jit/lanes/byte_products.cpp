// A field that is a tower of quadratic steps comes down to its digits by Karatsuba's method, and
// inverts through its norms. Digits multiply by GFNI, or by adding logarithms. Any other field
// multiplies its values at a few points by GFNI, or else by masks, and inverts by Itoh and Tsujii.
#include "jit/lanes/byte_products.hpp"

#include <algorithm>
#include <bit>

#include "jit/binary/bytewise.hpp"

namespace gfjit::jit {
namespace {

// A sum with it keeps its top bit, even a sum of two and after the group's order is taken away.
constexpr unsigned logarithm_of_zero = 0xd0;

}  // namespace

ByteProducts::ByteProducts(ByteWriter& out, const field::BinaryField& field, SharedSlicing& shared)
    : out_(out),
      code_(out.code),
      small_(out.field),
      field_(field),
      shared_(shared),
      digit_bits_(field::SmallTower::digit_bits_of(field.degree(), code_.target().gfni)) {}

ByteTerms ByteProducts::multiply(const ByteTerms& a, const ByteTerms& b) {
  if (!digit_bits_) return code_.target().gfni ? by_points(a, b) : by_masks(a, b);
  const std::size_t count = std::size_t{1} << tower().roots.size();
  const Digits first = digits_of(a, count);
  ByteTerms product;
  add_tower_product(product, first, digits_of(b, count), 1);
  return product;
}

// With b(k) = a^(2^k - 1). Below 15, the binary method gives a shortest chain.
ByteTerms ByteProducts::invert(const ByteTerms& a) {
  if (digit_bits_) return tower_inverse(digits_of(a, std::size_t{1} << tower().roots.size()));
  const ByteTerms first = out_.from_planes(out_.planes_of(a));
  const int last = small_.degree - 1;
  ByteTerms b = first;
  for (int bit = static_cast<int>(std::bit_width(static_cast<unsigned>(last))) - 1; bit-- > 0;) {
    b = out_.from_planes(out_.planes_of(b));
    b = multiply(mapped(b, small_.frobenius(last >> (bit + 1))), b);
    if ((last >> bit & 1) != 0) b = multiply(mapped(b, small_.frobenius(1)), first);
  }
  return mapped(b, small_.frobenius(1));
}

const field::SmallTower& ByteProducts::tower() {
  return shared_.tower ? *shared_.tower : shared_.tower.emplace(field_, digit_bits_.value());
}

// Where the maps are many, two nibbles share them, and are then parted.
ByteProducts::Digits ByteProducts::digits_of(const ByteTerms& a, std::size_t count) {
  constexpr int cost_of_parting = 3;
  const int bits = tower().digit_bits;
  const auto digit = [&](int column, std::size_t index) {
    const unsigned all = tower().to_digits.columns[static_cast<std::size_t>(column)];
    return all >> static_cast<unsigned>(bits) * index & ((1U << bits) - 1);
  };
  const auto alone = [&](std::size_t index) {
    return field::small_map(16, [&](int i) { return digit(i, index); });
  };
  Digits digits;
  while (digits.size() < count) {
    const std::size_t index = digits.size();
    if (bits <= 4 && index + 1 < count) {
      const field::SmallMap both =
          field::small_map(16, [&](int i) { return digit(i, index) | digit(i, index + 1) << 4; });
      const int apart =
          ByteWriter::cost_of(a, alone(index)) + ByteWriter::cost_of(a, alone(index + 1));
      if (2 * ByteWriter::cost_of(a, both) + cost_of_parting < 2 * apart) {
        const Value pair = out_.byte_of(a, both);
        for (const int half : {0, 1}) digits.push_back(nibbles_of(code_, pair, half, out_.width));
        continue;
      }
    }
    digits.push_back(out_.byte_of(a, alone(index)));
  }
  return digits;
}

ByteTerms ByteProducts::from_digits(std::span<const Value> digits) {
  const int bits = tower().digit_bits;
  ByteTerms terms;
  for (int first = 0; const Value digit : digits) {
    const auto image = [&](int i) { return tower().of_digit(1U << (first + i)); };
    terms.push_back({.value = digit,
                     .possible = static_cast<std::uint8_t>((1 << bits) - 1),
                     .images = field::small_map(bits, image)});
    first += bits;
  }
  return terms;
}

ByteProducts::Digits ByteProducts::sum_of_halves(std::span<const Value> digits) {
  Digits sums(digits.size() / 2);
  for (std::size_t i = 0; i < sums.size(); ++i)
    sums[i] = out_.sum({digits[i], digits[sums.size() + i]});
  return sums;
}

// (a + by)(c + dy) = ac (1 + y) + bd (y^2 + y) + (a + b)(c + d) y
void ByteProducts::add_tower_product(ByteTerms& sum, std::span<const Value> a,
                                     std::span<const Value> b, field::Small factor) {
  if (a.size() == 1) return sum.push_back(digit_product(a[0], b[0], factor));
  const std::size_t half = a.size() / 2;
  const field::Small y = tower().roots[static_cast<std::size_t>(std::countr_zero(half))];
  const field::Small low = small_.multiply(factor, y ^ 1);
  add_tower_product(sum, a.first(half), b.first(half), low);
  add_tower_product(sum, a.last(half), b.last(half), small_.multiply(low, y));
  const Digits halves = sum_of_halves(a);
  add_tower_product(sum, halves, sum_of_halves(b), low ^ factor);
}

ByteTerm ByteProducts::digit_product(Value a, Value b, field::Small factor) {
  const field::SmallTower& of = tower();
  const field::SmallMap times = small_.scaling(factor);
  if (of.digit_bits == 8) {
    const Value product = code_.emit(Op::multiply_bytes, out_.width, {a, b});
    return mapped(from_digits({&product, 1}), times).front();
  }
  const auto logarithm = [&](Value digit) {
    return out_.look_up(digit, [&](int i) {
      const auto power = std::ranges::find(of.powers, of.of_digit(static_cast<unsigned>(i)));
      return power == of.powers.end() ? logarithm_of_zero
                                      : static_cast<unsigned>(power - of.powers.begin());
    });
  };
  const auto order = static_cast<int>(of.powers.size());
  const Value first = logarithm(a);
  const Value sum = code_.emit(Op::add_8, out_.width, {first, logarithm(b)});
  const Value less =
      code_.emit(Op::add_8, out_.width, {sum, out_.repeated(static_cast<unsigned>(256 - order))});
  return {.value = code_.emit(Op::minimum_8, out_.width, {sum, less}),
          .kind = ByteTerm::Kind::lookup,
          .images = field::small_map(
              order, [&](int i) { return times(of.powers[static_cast<std::size_t>(i)]); })};
}

// The conjugate of a + by is (a + b) + by, and their product is a (a + b) + b^2 (y^2 + y).
ByteTerms ByteProducts::tower_inverse(std::span<const Value> a) {
  const field::SmallTower& of = tower();
  if (a.size() == 1) {
    ByteTerms inverse = from_digits(a);
    inverse[0].kind = of.digit_bits == 8 ? ByteTerm::Kind::inverse : ByteTerm::Kind::lookup;
    if (of.digit_bits == 8) return inverse;
    inverse[0].images = {};
    for (std::size_t i = 0, order = of.powers.size(); i < order; ++i)
      inverse[0].images.columns[of.to_digits(of.powers[i])] = of.powers[(order - i) % order];
    return inverse;
  }
  const std::size_t half = a.size() / 2;
  const field::Small y = of.roots[static_cast<std::size_t>(std::countr_zero(half))];
  const Digits sum = sum_of_halves(a);
  ByteTerms norm = mapped(mapped(from_digits(a.last(half)), small_.frobenius(1)),
                          small_.scaling(small_.multiply(y, y ^ 1)));
  add_tower_product(norm, a.first(half), sum, 1);
  const Digits inverse_norm = digits_of(tower_inverse(digits_of(norm, half)), half);
  ByteTerms inverse;
  add_tower_product(inverse, sum, inverse_norm, 1);
  add_tower_product(inverse, a.last(half), inverse_norm, y);
  return inverse;
}

ByteTerms ByteProducts::by_points(const ByteTerms& a, const ByteTerms& b) {
  const field::SmallPoints& points =
      shared_.points ? *shared_.points : shared_.points.emplace(field_);
  const auto shortened = [&](const ByteTerms& terms) {
    return terms.size() <= out_.planes ? terms : out_.from_planes(out_.planes_of(terms));
  };
  const ByteTerms first = shortened(a);
  const ByteTerms second = shortened(b);
  ByteTerms product;
  for (const field::SmallMap& to_value : points.to_values) {
    const Value value = out_.byte_of(first, to_value);
    product.push_back({.value = code_.emit(Op::multiply_bytes, out_.width,
                                           {value, out_.byte_of(second, to_value)}),
                       .images = points.from_values[product.size()]});
  }
  return product;
}

Value ByteProducts::nibble_of(std::span<const Value> planes, int index) {
  const Value plane = planes[static_cast<std::size_t>(index / 2)];
  const bool is_alone = index % 2 == 0 && 4 * index + 4 >= small_.degree;
  return is_alone ? plane : nibbles_of(code_, plane, index % 2, out_.width);
}

// Horner's rule, a nibble at a time.
ByteTerms ByteProducts::by_masks(const ByteTerms& a, const ByteTerms& b) {
  const std::vector<Value> planes = out_.planes_of(a);
  const ByteTerms other = out_.from_planes(out_.planes_of(b));
  ByteTerms product;
  for (int index = (small_.degree + 3) / 4; index-- > 0;) {
    product = mapped(product, small_.scaling(small_.power(2, 4)));
    const std::vector<Value> before = out_.planes_of(product);
    product = out_.add(times_nibbles(other, nibble_of(planes, index), small_.degree - 4 * index),
                       out_.from_planes(before));
  }
  return product;
}

ByteTerms ByteProducts::times_nibbles(const ByteTerms& a, Value nibbles, int bits) {
  std::vector<Value> sums(out_.planes, out_.repeated(0));
  for (int bit = 0; bit < std::min(bits, 4); ++bit) {
    const std::vector<Value> row =
        out_.planes_of(mapped(a, small_.scaling(static_cast<field::Small>(1 << bit))));
    const Value mask = out_.look_up(nibbles, [&](int i) { return -(i >> bit & 1); });
    for (std::size_t p = 0; p < sums.size(); ++p)
      sums[p] = out_.sum({sums[p], code_.emit(Op::bit_and, out_.width, {mask, row[p]})});
  }
  return out_.from_planes(sums);
}

// For each byte of the other factor, or each nibble without GFNI, there is one for each plane.
std::vector<Value> ByteProducts::prepare(const ByteTerms& factor) {
  const int width = out_.width;
  const bool has_gfni = code_.target().gfni;
  ByteTerms first;
  if (has_gfni) {
    // Byte 7 - i of each word becomes a column, that of x^i.
    const auto power = [&](int i) { return 7 - i % 8 < small_.degree ? 0x80 >> i % 8 : 0; };
    ByteTerms powers = out_.from_planes({code_.constant(width, power), no_value});
    powers.resize(1);
    first = multiply(factor, powers);
  } else {
    first = times_nibbles(factor, code_.constant(width, [](int i) { return i % lane_bytes; }),
                          small_.degree);
  }
  std::vector<Value> prepared;
  for (int bit = 0; bit < small_.degree; bit += has_gfni ? 8 : 4) {
    const auto place = static_cast<field::Small>(1 << bit);
    for (const Value plane : out_.planes_of(mapped(first, small_.scaling(place)))) {
      // As a matrix, the columns take the rows of the identity to their transpose.
      const Value identity = code_.constant(width, [](int i) { return 0x80 >> i % 8; });
      prepared.push_back(has_gfni ? code_.emit(Op::affine, width, {identity, plane}) : plane);
    }
  }
  return prepared;
}

ByteTerms ByteProducts::by_prepared(const ByteTerms& a, std::span<const Value> prepared) {
  const std::vector<Value> planes = out_.planes_of(a);
  std::vector<Value> sums;
  for (std::size_t plane = 0; plane < out_.planes; ++plane) {
    std::vector<Value> images;
    for (std::size_t piece = 0; piece < prepared.size() / out_.planes; ++piece) {
      const Value by = prepared[piece * out_.planes + plane];
      images.push_back(code_.target().gfni
                           ? code_.emit(Op::affine, out_.width, {planes[piece], by})
                           : code_.emit(Op::shuffle_bytes, out_.width,
                                        {by, nibble_of(planes, static_cast<int>(piece))}));
      code_.shorten_sum(images, out_.width, 1);
    }
    sums.push_back(out_.sum(std::move(images)));
  }
  return out_.from_planes(sums);
}

}  // namespace gfjit::jit
