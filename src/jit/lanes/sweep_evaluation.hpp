// The values of a formula on one set of elements. An input is read when it is first needed, and a
// value is reduced only when it must be.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "field/formula/formula.hpp"
#include "jit/lanes/slicing.hpp"

namespace gfjit::jit {

class Evaluation {
 public:
  using Ref = field::Formula::Ref;

  struct Inputs {
    std::function<Sliced(Ref)> read;
    // As a second factor. It gives nothing unless the input is uniform.
    std::function<std::optional<Sliced>(Ref)> prepared;
  };

  // It writes the operations that `is_needed` marks, in their order.
  Evaluation(Slicing& slicing, const field::Formula& formula, const std::vector<bool>& is_needed,
             Inputs inputs);

  const Sliced& operator[](Ref ref);
  const Sliced& reduced(Ref ref);

 private:
  [[nodiscard]] bool is_leaf(Ref ref) const;
  Sliced evaluate(const field::Formula::Operation& operation);
  Sliced product(Ref a, Ref b);

  Slicing& slicing_;
  const field::Formula& formula_;
  Inputs inputs_;
  std::vector<std::optional<Sliced>> values_;
};

}  // namespace gfjit::jit
