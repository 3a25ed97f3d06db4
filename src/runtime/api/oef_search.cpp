// The C ABI that finds and counts optimal extension fields.
#include <gfjit/oef.h>

#include "field/oef/pseudo_mersenne.hpp"
#include "runtime/api/c_boundary.hpp"

using namespace gfjit;

namespace {

field::OefQuery query_of(uint32_t bits, uint32_t least, uint32_t most, uint32_t types) {
  if (bits < 2 || bits > 64)
    throw std::invalid_argument("the word size must be from 2 to 64 bits, and is " +
                                std::to_string(bits));
  if (least > most)
    throw std::invalid_argument("the least order, of " + std::to_string(least) +
                                " bits, is above the greatest, of " + std::to_string(most));
  if ((types & ~(GFJIT_OEF_TYPE_1 | GFJIT_OEF_TYPE_2)) != 0)
    throw std::invalid_argument("a type is unknown");
  return {static_cast<int>(bits), least, most, (types & GFJIT_OEF_TYPE_1) != 0,
          (types & GFJIT_OEF_TYPE_2) != 0};
}

// In thousandths, since a size_t may be too short for the true count.
field::OefProgress progress_of(const char* stage, gfjit_progress_fn progress, void* context) {
  return [=](std::uint64_t done, std::uint64_t total) {
    constexpr std::size_t whole = 1000;
    if (progress != nullptr &&
        progress(stage, static_cast<std::size_t>(done * whole / total), whole, context) != 0)
      throw runtime::Failure(GFJIT_ERROR_CANCELLED, "the callback 'progress' asked to stop");
  };
}

}  // namespace

gfjit_status gfjit_oef_find(uint32_t bits, uint32_t least_order_bits, uint32_t most_order_bits,
                            uint32_t types, gfjit_oef_found_fn found, gfjit_progress_fn progress,
                            void* context) {
  return runtime::guarded([&] {
    runtime::require(reinterpret_cast<const void*>(found), "found");
    const auto report = [&](const field::Oef& field) {
      const std::string name = field.name();
      const gfjit_oef oef{field.base.p, field.binomial_w(), static_cast<uint32_t>(field.degree),
                          name.c_str()};
      return found(&oef, context) == 0;
    };
    field::find_oefs(query_of(bits, least_order_bits, most_order_bits, types), report,
                     progress_of("searching", progress, context));
  });
}

gfjit_status gfjit_oef_count(gfjit_oef_counts* below, gfjit_oef_counts* above, uint32_t bits,
                             uint32_t least_order_bits, uint32_t most_order_bits,
                             gfjit_progress_fn progress, void* context) {
  return runtime::guarded([&] {
    runtime::require(below, "below");
    runtime::require(above, "above");
    const std::array counts =
        field::count_oefs(query_of(bits, least_order_bits, most_order_bits, 0),
                          progress_of("counting", progress, context));
    for (const auto& [out, side] : {std::pair(below, counts[0]), {above, counts[1]}}) {
      out->primes = side.primes;
      std::ranges::copy(side.type_2, out->type_2);
    }
  });
}
