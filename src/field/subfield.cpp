#include "field/subfield.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <random>
#include <stdexcept>

namespace gfjit::field {
namespace {

int lowest_bit(const Polynomial& a) {
  int word = 0;
  while (a.word(word) == 0) ++word;
  return 64 * word + std::countr_zero(a.word(word));
}

// The trace to a subfield is onto it, so it makes a random element of that from one of the field.
Polynomial random_member(const BinaryField& field, int degree, std::mt19937_64& random) {
  std::vector<std::uint64_t> words(static_cast<std::size_t>(field.words()));
  std::ranges::generate(words, std::ref(random));
  Polynomial conjugate = Polynomial(words).low(field.degree());
  Polynomial trace = conjugate;
  for (int power = degree; power < field.degree(); power += degree) {
    conjugate = field.frobenius(conjugate, degree);
    trace += conjugate;
  }
  return trace;
}

bool generates(const BinaryField& field, const Polynomial& member, int degree) {
  Polynomial conjugate = member;
  for (int power = 1; power < degree; ++power) {
    conjugate = field.square(conjugate);
    if (conjugate == member) return false;
  }
  return true;
}

}  // namespace

Polynomial subfield_generator(const BinaryField& field, int degree) {
  // At least half of the members generate. The seed is fixed so that plans repeat.
  std::mt19937_64 random(static_cast<std::uint64_t>(degree));
  for (;;) {
    Polynomial member = random_member(field, degree, random);
    if (generates(field, member, degree)) return member;
  }
}

std::vector<Polynomial> subfield_basis(const BinaryField& field, int degree) {
  return field.powers(subfield_generator(field, degree), degree);
}

std::vector<Polynomial> byte_field_basis(const BinaryField& field) {
  const std::vector<Polynomial> basis = subfield_basis(field, 8);
  Polynomial r;
  for (unsigned step = 1; step < 256; ++step) {
    r += basis[static_cast<std::size_t>(std::countr_zero(step))];  // a Gray code meets every member
    const Polynomial r2 = field.square(r);
    const Polynomial r4 = field.square(r2);
    if (field.square(r4) + r4 + field.multiply(r2, r) + r == basis[0]) return field.powers(r, 8);
  }
  throw std::logic_error("a field of 256 elements has no root of an irreducible octic");
}

LinearMap map_on_span(std::span<const Polynomial> elements, std::span<const Polynomial> images) {
  struct Pair {
    Polynomial element;
    Polynomial image;
  };
  // Gauss-Jordan elimination: each element ends with its own pivot bit, and none of the others'.
  std::map<int, Pair> by_pivot;
  const auto clear = [](Pair& pair, int pivot, const Pair& by) {
    if (!pair.element.bit(pivot)) return;
    pair.element += by.element;
    pair.image += by.image;
  };
  for (std::size_t i = 0; i < elements.size(); ++i) {
    Pair pair{elements[i], images[i]};
    for (const auto& [pivot, known] : by_pivot) clear(pair, pivot, known);
    if (pair.element.is_zero()) throw DependentElements(i);
    const int pivot = lowest_bit(pair.element);
    for (auto& known : by_pivot) clear(known.second, pivot, pair);
    by_pivot.emplace(pivot, std::move(pair));
  }
  LinearMap map;
  for (auto& [pivot, pair] : by_pivot) {
    map.columns.resize(static_cast<std::size_t>(pivot));
    map.columns.push_back(std::move(pair.image));
  }
  return map;
}

Subfield::Subfield(const BinaryField& field, int degree) : basis(subfield_basis(field, degree)) {
  std::vector<Polynomial> bits;
  bits.reserve(basis.size());
  for (int i = 0; i < degree; ++i) bits.push_back(Polynomial::monomial(i));
  to_own_basis = map_on_span(basis, bits);
  modulus = Polynomial::monomial(degree) +
            image_under(to_own_basis.columns, field.multiply(basis.back(), basis.at(1)));
}

}  // namespace gfjit::field
