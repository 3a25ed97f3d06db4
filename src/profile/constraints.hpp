// What a plan must keep to.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include "field/binary_field.hpp"
#include "field/memory/pages.hpp"
#include "jit/host/target.hpp"

namespace gfjit::profile {

// Each level does all that the one before it does.
enum class Effort : std::uint8_t { estimate, measure, thorough };

std::string_view name_of(Effort effort);

struct Constraints {
  jit::Target target = {};
  std::size_t budget_bytes = 0;
  field::PagePolicy pages = field::PagePolicy::any;
  bool constant_time = false;
  double price_ns_per_kib = 0;

  // The rent of tables is the nanoseconds that they must save, at that price.
  [[nodiscard]] double rent(std::size_t table_bytes) const {
    return price_ns_per_kib * static_cast<double>(table_bytes) / 1024;
  }
};

// A binary field to plan for.
struct Problem : Constraints {
  Problem(field::BinaryField given, const Constraints& constraints)
      : Constraints(constraints), field(std::move(given)) {}
  Problem(field::BinaryField given, const jit::Target& on, std::size_t budget = 0)
      : Problem(std::move(given), Constraints{on, budget}) {}

  field::BinaryField field;   // the one that kernels work in
  bool is_mirror = false;     // the caller's modulus is the reciprocal of the field's
  bool lends_tables = false;  // to a curve, which wants the shifts that a chain has by itself
  // The bytes of tables that this plan may take. Others may need the rest of the budget.
  std::size_t allowance = field::table_capacity(budget_bytes);
};

}  // namespace gfjit::profile
