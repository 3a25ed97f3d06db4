// What an init has to work with.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "field/binary_field.hpp"
#include "field/memory/pages.hpp"
#include "jit/host/target.hpp"

namespace gfjit::profile {

// Each level does all that the one before it does.
enum class Effort : std::uint8_t { estimate, measure, thorough };

std::string_view name_of(Effort effort);

// The nanoseconds that tables of this size must save.
constexpr double rent_of(std::size_t table_bytes, double price_ns_per_kib) {
  return price_ns_per_kib * static_cast<double>(table_bytes) / 1024;
}

struct Problem {
  field::BinaryField field;  // the one that kernels work in
  jit::Target target;
  std::size_t budget_bytes = 0;
  field::PagePolicy pages = field::PagePolicy::any;
  bool constant_time = false;
  double price_ns_per_kib = 0;
  bool is_mirror = false;          // the caller's modulus is the reciprocal of the field's
  std::size_t reserved_bytes = 0;  // of the budget's capacity, for other tables

  [[nodiscard]] std::size_t table_capacity() const {
    return field::table_capacity(budget_bytes) - reserved_bytes;
  }
  [[nodiscard]] double rent(std::size_t table_bytes) const {
    return rent_of(table_bytes, price_ns_per_kib);
  }
};

}  // namespace gfjit::profile
