// A formula as a user writes it: on whole elements of any field, with named operands, and applied
// to each row of its arrays. The compiler cuts it into Formulas, which a backend can lower.
#pragma once

#include <gfjit/formula.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "field/natural.hpp"

namespace gfjit::field {

// In the order of gfjit_operand_kind.
inline constexpr std::array<std::string_view, 4> operand_keywords{"in", "uniform", "out", "sum"};

struct ArrayFormula {
  using Ref = std::uint32_t;  // the position of a node

  struct Operand {
    std::string name;
    gfjit_operand_kind kind = GFJIT_OPERAND_IN;
    bool is_base = false;
    Ref value = 0;
    std::uint32_t band = 0;  // of a matrix's rows, which are computed together

    [[nodiscard]] bool is_array() const {
      return kind == GFJIT_OPERAND_IN || kind == GFJIT_OPERAND_OUT;
    }
  };

  enum class Kind : std::uint8_t {
    input,
    constant,
    invert,
    frobenius,
    power,
    add,
    subtract,
    multiply
  };

  struct Node {
    Kind kind = Kind::input;
    Ref a = 0;
    Ref b = 0;
    // The position of an input, a constant or an exponent; or a count, which is below the degree.
    std::uint32_t number = 0;

    [[nodiscard]] bool is_leaf() const { return kind <= Kind::constant; }
    [[nodiscard]] bool has_two_operands() const {
      return kind == Kind::add || kind == Kind::subtract || kind == Kind::multiply;
    }
    template <class Visit>
    void for_each_operand(Visit visit) const {
      if (!is_leaf()) visit(a);
      if (has_two_operands()) visit(b);
    }
    // Whether it is 0 where the nodes so marked are. It is no leaf and no power.
    [[nodiscard]] bool gives_zero(const std::vector<bool>& is_zero) const {
      if (kind == Kind::multiply) return is_zero[a] || is_zero[b];
      return is_zero[a] && (!has_two_operands() || is_zero[b]);
    }
    friend bool operator==(const Node&, const Node&) = default;
  };

  struct Exponent {
    Natural size;
    bool is_negative = false;
  };

  Ref append(const Node& node) {
    nodes.push_back(node);
    return static_cast<Ref>(nodes.size() - 1);
  }
  [[nodiscard]] bool has_room_for_constant() const {
    return (constants.size() + words) * sizeof(std::uint64_t) <= GFJIT_FORMULA_MAX_CONSTANT_BYTES;
  }
  Ref append_constant(const std::uint64_t* element) {
    const auto number = static_cast<std::uint32_t>(constants.size() / words);
    constants.insert(constants.end(), element, element + words);
    return append({.kind = Kind::constant, .number = number});
  }
  [[nodiscard]] std::span<const std::uint64_t> constant(Ref ref) const {
    return std::span(constants).subspan(nodes[ref].number * words, words);
  }

  std::size_t words = 0;  // of an element
  std::vector<Operand> inputs = {};
  std::vector<Operand> outputs = {};
  std::vector<Node> nodes = {};  // each after its operands
  std::vector<std::uint64_t> constants = {};
  std::vector<Exponent> exponents = {};
  // An output is then an input only if no other output needs that, so it may be stored at any time.
  bool is_matrix = false;
};

inline constexpr const char* too_many_constants =
    "the constants take more than the limit of 16 MiB";
static_assert(GFJIT_FORMULA_MAX_CONSTANT_BYTES == 16 << 20);

}  // namespace gfjit::field
