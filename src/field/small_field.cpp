#include "field/small_field.hpp"

#include <algorithm>
#include <set>
#include <span>
#include <utility>

#include "field/subfield.hpp"

namespace gfjit::field {
namespace {

constexpr unsigned gfni_modulus = 0x11b;

Polynomial polynomial_of(std::uint64_t bits) { return Polynomial({&bits, 1}); }

// Of the map that takes each of these bits to its image. It is one to one, and onto as many bits.
std::vector<Polynomial> inverse_columns(std::span<const std::uint64_t> images) {
  std::vector<Polynomial> elements;
  std::vector<Polynomial> bits;
  for (const std::uint64_t image : images) {
    bits.push_back(Polynomial::monomial(static_cast<int>(bits.size())));
    elements.push_back(polynomial_of(image));
  }
  return map_on_span(elements, bits).columns;
}

// The powers of the first element that generates the group of this subfield.
std::vector<Small> powers_of_primitive(const SmallField& field, int degree) {
  const unsigned order = (1U << degree) - 1;
  for (Small candidate = 2;; ++candidate) {
    const SmallMap times =
        field.scaling(field.power(candidate, ((1U << field.degree) - 1) / order));
    std::vector<Small> powers{1};
    while (times(powers.back()) != 1) powers.push_back(times(powers.back()));
    if (powers.size() == order) return powers;
  }
}

// The least, so that the field of AES keeps its own basis.
Small root_of_gfni_modulus(const SmallField& field) {
  const std::vector<Small> powers = powers_of_primitive(field, 8);
  Small least = UINT16_MAX;
  for (std::size_t i = 1; i < powers.size(); ++i) {
    Small value = 0;
    for (unsigned terms = gfni_modulus; terms != 0; terms &= terms - 1)
      value ^= powers[i * static_cast<std::size_t>(std::countr_zero(terms)) % powers.size()];
    if (value == 0) least = std::min(least, powers[i]);
  }
  return least;
}

// Its conjugate over the subfield of half this degree is itself plus 1.
Small root_of_step(const SmallField& field, int degree) {
  const unsigned order = (1U << field.degree) - 1;
  const SmallMap conjugate = field.frobenius(degree / 2);
  for (Small candidate = 2;; ++candidate) {
    const Small member = field.power(candidate, order / ((1U << degree) - 1));
    if (const Small trace = member ^ conjugate(member); trace != 0)
      return field.multiply(member, field.power(trace, order - 1));
  }
}

}  // namespace

Small SmallField::power(Small a, unsigned exponent) const {
  Small result = 1;
  for (; exponent != 0; exponent /= 2, a = multiply(a, a)) {
    if (exponent % 2 != 0) result = multiply(result, a);
  }
  return result;
}

SmallMap SmallField::scaling(Small factor) const {
  unsigned next = factor;
  return small_map(degree, [&](int) {
    const unsigned column = next;
    next = next << 1 ^ (next >> (degree - 1)) * modulus;
    return column;
  });
}

SmallMap SmallField::frobenius(int count) const {
  const SmallMap times = scaling(power(2, 1U << count % degree));
  Small column = 1;
  return small_map(degree, [&](int i) { return i == 0 ? column : column = times(column); });
}

std::optional<int> SmallTower::digit_bits_of(int degree, bool over_bytes) {
  if (over_bytes && degree > 4) return degree % 8 == 0 ? std::optional(8) : std::nullopt;
  while (degree > 4 && degree % 2 == 0) degree /= 2;
  return degree <= 4 ? std::optional(degree) : std::nullopt;
}

SmallTower::SmallTower(const BinaryField& field, int bits) : digit_bits(bits) {
  const SmallField small(field);
  Small generator = 2;
  if (bits == 8) {
    generator = root_of_gfni_modulus(small);
  } else {
    powers = powers_of_primitive(small, bits);
    if (bits < small.degree) generator = powers[1];
  }
  std::vector<std::uint64_t> basis;
  basis.reserve(static_cast<std::size_t>(small.degree));
  for (int i = 0; i < bits; ++i) basis.push_back(small.power(generator, static_cast<unsigned>(i)));
  for (int degree = 2 * bits; degree <= small.degree; degree *= 2) {
    roots.push_back(root_of_step(small, degree));
    for (std::size_t i = 0, count = basis.size(); i < count; ++i)
      basis.push_back(small.multiply(roots.back(), static_cast<Small>(basis[i])));
  }
  const std::vector<Polynomial> inverse = inverse_columns(basis);
  from_digits = small_map(small.degree, [&](int i) { return basis[static_cast<std::size_t>(i)]; });
  to_digits =
      small_map(small.degree, [&](int i) { return inverse[static_cast<std::size_t>(i)].word(0); });
}

SmallPoints::SmallPoints(const BinaryField& field) {
  const SmallField bytes(8, gfni_modulus);
  const int count = (2 * field.degree() - 1 + 7) / 8;
  std::vector<std::uint64_t> values(8 * static_cast<std::size_t>(count));  // of each power of x
  std::set<Small> taken;
  for (Small point = 2; std::ssize(to_values) < count; ++point) {
    // It needs eight conjugates that no other point has.
    const std::size_t before = taken.size();
    for (int i = 0; i < 8; ++i) taken.insert(bytes.power(point, 1U << i));
    if (taken.size() < before + 8) continue;
    const SmallMap times = bytes.scaling(point);
    const std::size_t shift = 8 * to_values.size();
    for (Small power = 1; std::uint64_t & value : values)
      value |= std::uint64_t{std::exchange(power, times(power))} << shift;
    to_values.push_back(small_map(
        field.degree(), [&](int i) { return values[static_cast<std::size_t>(i)] >> shift; }));
  }
  const std::vector<Polynomial> inverse = inverse_columns(values);
  for (int point = 0; point < count; ++point) {
    from_values.push_back(small_map(8, [&](int i) {
      return field
          .reduce(inverse[8 * static_cast<std::size_t>(point) + static_cast<std::size_t>(i)])
          .word(0);
    }));
  }
}

}  // namespace gfjit::field
