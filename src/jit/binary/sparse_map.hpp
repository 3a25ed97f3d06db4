// A linear map with few distinct 8 by 8 blocks, such as squaring modulo a sparse polynomial, by
// GFNI.
#pragma once

#include <span>
#include <vector>

#include "field/polynomial.hpp"
#include "jit/binary/lane_poly.hpp"

namespace gfjit::jit {

class SparseMap {
 public:
  // columns[i] is the image of x^i. Blocks are expected to recur every `period` bytes of the
  // output.
  SparseMap(std::span<const field::Polynomial> columns, int period, int width);

  LanePoly apply(Builder& code, const LanePoly& input) const;

 private:
  // One vector of the result: the sum of the next `instructions` operands, each times its matrix.
  struct Output {
    Positions positions;
    std::size_t instructions = 0;
  };

  int bits_ = 0;
  std::vector<Positions> operands_;
  std::vector<Constant> matrices_;
  std::vector<Output> outputs_;
};

}  // namespace gfjit::jit
