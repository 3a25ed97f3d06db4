// The decisions for the operations beside inversion.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "jit/binary/map_space.hpp"
#include "jit/lanes/sweep.hpp"

namespace gfjit::profile {

// Those that can be named in the options. The linear ones come first.
enum class Operation : std::uint8_t { square_root, quadratic_root, frobenius, multiply, arrays };
inline constexpr std::array linear_operations{Operation::square_root, Operation::quadratic_root,
                                              Operation::frobenius};
// As the command and saved profiles spell them.
inline constexpr std::array<std::string_view, 5> operation_names{"sqrt", "solve", "frobenius",
                                                                 "multiply", "arrays"};

// A bit for each, by its number.
struct OperationSet {
  std::uint32_t bits = 0;

  [[nodiscard]] bool has(Operation operation) const {
    return (bits >> static_cast<int>(operation) & 1) != 0;
  }
};

struct LinearRecipe {
  std::optional<jit::MapShape> map = {};  // none: it takes no tables
  // So many of its longest multi-squarings have a table. With none, its own matrix has one.
  int multi_squarings = 0;

  friend bool operator==(const LinearRecipe&, const LinearRecipe&) = default;
};

struct OperationsRecipe {
  jit::Variant multiply;
  jit::Variant square;  // its values are fully reduced, and the linear operations use it too
  std::optional<jit::SweepVariant> arrays = {};  // none: one element at a time
  std::array<LinearRecipe, linear_operations.size()> linear = {};

  LinearRecipe& operator[](Operation operation) {
    return linear.at(static_cast<std::size_t>(operation));
  }
  const LinearRecipe& operator[](Operation operation) const {
    return linear.at(static_cast<std::size_t>(operation));
  }

  friend bool operator==(const OperationsRecipe&, const OperationsRecipe&) = default;
};

}  // namespace gfjit::profile
