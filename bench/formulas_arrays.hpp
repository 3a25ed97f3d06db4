// The array calls of gfjit.h as workloads.
#pragma once

#include <array>
#include <bit>
#include <tuple>
#include <type_traits>

#include "bench/formulas.hpp"

// The array call of that name for the integers `Digit`, in a build.
#define GFJIT_ARRAY_CALL(build, name)                                     \
  std::get<std::countr_zero(sizeof(Digit))>(                              \
      std::tuple(GFJIT_IN(build, name##_u8), GFJIT_IN(build, name##_u16), \
                 GFJIT_IN(build, name##_u32), GFJIT_IN(build, name)))

namespace gfjit::bench {

// The last takes a factor in GF(p), and exists only for 32-bit residues.
enum class Call { invert, multiply, scale_add, scale, dot, base_scale_add };

inline const char* name_of(Call call) {
  constexpr std::array names{"invert", "multiply", "scale-add", "scale", "dot", "base-add"};
  return names[static_cast<std::size_t>(call)];
}

// The arrays are the output, a, b and the factor.
template <class Digit>
Workload array_work(const BuiltField& field, Call call, Arrays& arrays, std::size_t count) {
  const Build& build = field.build;
  const gfjit_field* const handle = field.get();
  auto* const out = arrays.at<Digit>(0);
  const auto* const a = arrays.at<Digit>(1);
  const auto* const b = call == Call::scale ? nullptr : arrays.at<Digit>(2);
  const auto* const c = arrays.at<Digit>(3);
  const auto repeat_call = [=](auto function, auto... operands) {
    return repeat([=] { function(handle, out, a, operands..., count); });
  };
  if (call == Call::invert) return repeat_call(GFJIT_ARRAY_CALL(build, gfjit_invert_many));
  if (call == Call::multiply) return repeat_call(GFJIT_ARRAY_CALL(build, gfjit_multiply_many), b);
  if (call == Call::dot) return repeat_call(GFJIT_ARRAY_CALL(build, gfjit_dot), b);
  if constexpr (std::is_same_v<Digit, std::uint32_t>) {
    if (call != Call::base_scale_add && field.words() > 1)
      return repeat_call(GFJIT_IN(build, gfjit_multiply_add_element_many_u32), c, b);
  }
  if constexpr (std::is_same_v<Digit, std::uint64_t>) {
    return repeat_call(GFJIT_IN(build, gfjit_multiply_add_many), c, b);
  } else {
    return repeat_call(GFJIT_ARRAY_CALL(build, gfjit_multiply_add_many), *c, b);
  }
}

}  // namespace gfjit::bench
