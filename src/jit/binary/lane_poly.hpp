// A polynomial as emitted code holds it: a sum of vectors, each of whose bytes is labelled with
// its position in the polynomial. Moving by bytes, cutting and adding only change the labels. The
// bytes move once, when `gather` puts them where the next instruction wants them.
#pragma once

#include <span>
#include <vector>

#include "field/polynomial.hpp"
#include "jit/binary/positions.hpp"
#include "jit/ir/builder.hpp"

namespace gfjit::jit {

struct LanePoly {
  struct Term {
    Value value;
    Positions positions;

    friend bool operator==(const Term&, const Term&) = default;
  };

  std::vector<Term> terms;
  field::Polynomial constant;  // a further term, known now
  int bits = 0;                // the sum has no bit from here on; its terms may

  [[nodiscard]] int bytes() const { return (bits + 7) / 8; }
  [[nodiscard]] int words() const { return (bits + 63) / 64; }

  LanePoly& operator+=(const LanePoly& other);
  friend LanePoly operator+(LanePoly a, const LanePoly& b) {
    a += b;
    return a;
  }
  friend bool operator==(const LanePoly&, const LanePoly&) = default;
};

LanePoly from_constant(field::Polynomial constant);
// Vectors that hold consecutive bytes, with zeros beyond `bits`.
LanePoly from_vectors(Builder& code, std::span<const Value> vectors, int bits);

// The bytes from `first` up to `end`, where they are.
LanePoly only_bytes(LanePoly poly, int first, int end);
// Times x^(8 * bytes); what falls below x^0 is dropped.
LanePoly moved(LanePoly poly, int bytes);
// For a caller who knows that the bits from `bits` on cancel.
LanePoly bounded(LanePoly poly, int bits);

// Adds up the terms that have the same labels.
LanePoly merged(Builder& code, LanePoly poly);
// The most terms' bytes that share one position.
int depth(const Builder& code, const LanePoly& poly);

// One vector for each request. Beyond its request's width a vector may hold anything.
std::vector<Value> gather(Builder& code, LanePoly poly, std::span<const Positions> requests);

// Consecutive bytes from `first` on, in vectors up to `width` wide, the last padded with zeros.
LanePoly packed(Builder& code, LanePoly poly, int width, int first = 0);

}  // namespace gfjit::jit
