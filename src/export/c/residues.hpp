// The arithmetic of GF(p) in C, on words that are passed by value.
#pragma once

#include <cstddef>
#include <string>

#include "export/c/source.hpp"
#include "field/oef/residue_inverse.hpp"

namespace gfjit::exporting {

// Each call defines a function, and gives its symbol.
class Residues {
 public:
  // A sum of products is an array of so many words, which start as zeros.
  struct Sums {
    std::size_t words;
    std::string accumulate;  // (sum, a, b)
    std::string reduce;      // (sum)
  };

  Residues(CSource& source, const field::PrimeField& base, std::size_t most_terms)
      : source_(source), base_(base), most_terms_(most_terms) {}

  std::string add();
  std::string subtract();
  std::string multiply();
  Sums sums();
  // Of 0 it gives any residue.
  std::string invert(field::InverseMethod method);

 private:
  std::string prime();
  // Of one word if p has 32 bits at most, and otherwise of two.
  std::string reduce();

  CSource& source_;
  field::PrimeField base_;
  std::size_t most_terms_;
};

}  // namespace gfjit::exporting
