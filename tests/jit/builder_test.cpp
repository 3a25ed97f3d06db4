// The short cuts that keep compiling quick, where a slip would show only as slower code or on rare
// inputs.
#include "jit/ir/builder.hpp"

#include <array>
#include <random>
#include <vector>

#include "jit/binary/patterns.hpp"
#include "support/catch.hpp"

namespace gfjit::jit {
namespace {

TEST_CASE("equal instructions are shared, whichever of a value's readers they are") {
  Program program;
  Builder code(program, {Isa::sse});
  const Value a = code.parameter(lane_bytes);
  const auto every_shift = [&] {
    std::vector<Value> shifts;
    for (int bits = 1; bits < 64; ++bits) shifts.push_back(code.shift_left(a, bits));
    return shifts;
  };
  const std::vector<Value> shifts = every_shift();
  CHECK(shifts.back() == a + shifts.size());
  CHECK(every_shift() == shifts);
}

TEST_CASE("a pattern is reused only for inputs of the same shape") {
  Program program;
  Builder code(program, {Isa::sse});
  Patterns patterns;
  int lowerings = 0;
  const auto product_of = [&](Value a, Value b, int position = 0, const char* name = "product") {
    LanePoly input;
    input.terms = {{a, Positions::run(lane_bytes, 0)}, {b, Positions::run(lane_bytes, position)}};
    const auto body = [&](Builder& inner, std::span<const LanePoly> inputs, Value) {
      ++lowerings;
      const auto& terms = inputs[0].terms;
      const Value product = inner.emit(Op::clmul, lane_bytes, {terms[0].value, terms[1].value});
      return from_vectors(inner, {&product, 1}, 64);
    };
    const Value result = patterns.apply(code, name, {input}, body).terms.at(0).value;
    CHECK(result == code.emit(Op::clmul, lane_bytes, {a, b}));
    CHECK(code.zeros(result) == ~first_bytes(8));
  };
  std::array<Value, 4> values{};
  for (Value& value : values) value = code.parameter(lane_bytes);
  const auto [a, b, c, with_zeros] = values;
  code.declare_zeros(with_zeros, 1);

  product_of(a, a);
  product_of(b, b);
  CHECK(lowerings == 1);
  product_of(a, b);
  product_of(c, a);
  CHECK(lowerings == 2);
  product_of(a, with_zeros);
  product_of(a, b, 8);
  product_of(a, b, 0, "another");
  CHECK(lowerings == 5);
}

TEST_CASE("the models of the units agree on instructions that start in order") {
  std::mt19937_64 rng(1);
  UnitSchedule full;
  UnitSchedule skipping;
  UnitsInOrder in_order;
  for (int i = 0, now = 0; i < 10'000; ++i) {
    const auto unit = static_cast<Unit>(rng() % unit_kinds);
    if (rng() % 8 == 0) now += static_cast<int>(rng() % 16 == 0 ? rng() % 1000 : rng() % 3);
    if (rng() % 4 == 0) skipping.skip_to(now);
    const int start = full.reserve(unit, now);
    REQUIRE(in_order.reserve(unit, now) == start);
    REQUIRE(skipping.reserve(unit, now) == start);
    now = start;
  }
}

}  // namespace
}  // namespace gfjit::jit
