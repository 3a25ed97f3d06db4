// How a kernel for one element finds its operands and results.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "field/formula/formula.hpp"
#include "jit/host/functions.hpp"
#include "jit/ir/builder.hpp"

namespace gfjit::jit {

struct Signature {
  struct Input {
    std::size_t entry = 0;    // in its table
    bool is_residue = false;  // over an odd prime: it has only the constant coefficient
  };

  Signature(Convention given) : convention(given) {}

  Convention convention;
  // The rest is for Convention::tables. The formula then has one element's results for each output.
  int digit_bytes = word_bytes;
  std::vector<Input> inputs = {};
  std::vector<std::size_t> outputs = {};
};

class KernelPort {
 public:
  // It declares the kernel's parameters. The signature outlives it.
  KernelPort(Builder& code, const field::Formula& formula, const Signature& signature)
      : takes_words(signature.convention == Convention::words),
        digit_bytes(signature.digit_bytes),
        code_(code),
        signature_(signature),
        parts_(formula.parts()),
        out_(takes_words ? no_value : code.parameter(0)),
        operands_(has_tables() ? 1 : formula.operands()) {
    for (Value& operand : operands_) operand = code.parameter(0);
  }

  // Its address, or its word.
  Value operand(std::size_t index) {
    if (!has_tables()) return operands_[index];
    return code_.load(0, operands_[0], signature_.inputs[index].entry * sizeof(void*));
  }
  [[nodiscard]] bool is_residue(std::size_t index) const {
    return has_tables() && signature_.inputs[index].is_residue;
  }
  // The address and the offset of one of the formula's results, which are each so long.
  std::pair<Value, std::size_t> result(std::size_t index, std::size_t bytes) {
    if (!has_tables()) return {out_, index * bytes};
    return {code_.load(0, out_, signature_.outputs[index / parts_] * sizeof(void*)),
            index % parts_ * bytes};
  }

  const bool takes_words;
  const int digit_bytes;

 private:
  [[nodiscard]] bool has_tables() const { return signature_.convention == Convention::tables; }

  Builder& code_;
  const Signature& signature_;
  std::size_t parts_;
  Value out_;
  std::vector<Value> operands_;
};

}  // namespace gfjit::jit
