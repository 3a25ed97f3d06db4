// Checks array calls against NTL, with each array right beside an inaccessible page.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "support/catch.hpp"
#include "support/ntl_field.hpp"

namespace gfjit::test {

template <class Digit>
class FencedArray {
 public:
  FencedArray(const std::vector<Words>& elements, bool is_at_end) {
    for (const Words& element : elements) size_ += element.size();
    const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    const std::size_t inner = (size_ * sizeof(Digit) + page - 1) / page * page;
    bytes_ = inner + 2 * page;
    mapping_ =
        static_cast<char*>(mmap(nullptr, bytes_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    if (inner > 0) REQUIRE(mprotect(mapping_ + page, inner, PROT_READ | PROT_WRITE) == 0);
    data =
        reinterpret_cast<Digit*>(mapping_ + page + (is_at_end ? inner - size_ * sizeof(Digit) : 0));
    for (Digit* next = data; const Words& element : elements) {
      for (const std::uint64_t word : element) *next++ = static_cast<Digit>(word);
    }
  }
  FencedArray(const FencedArray&) = delete;
  FencedArray& operator=(const FencedArray&) = delete;
  ~FencedArray() { munmap(mapping_, bytes_); }

  [[nodiscard]] bool holds(const std::vector<Words>& elements) const {
    const Digit* next = data;
    return std::ranges::all_of(elements, [&](const Words& element) {
      return std::equal(element.begin(), element.end(), std::exchange(next, next + element.size()));
    });
  }

  Digit* data = nullptr;

 private:
  std::size_t size_ = 0;
  std::size_t bytes_ = 0;
  char* mapping_ = nullptr;
};

// `calls` has invert, multiply, multiply_add and dot, which take `context` and then what the C
// calls on words do. The output is apart from the inputs, and then each of them in turn.
template <class Digit, class Calls, class Context>
void check_array_calls(const NtlField& ntl, const Context& context, std::size_t count,
                       std::mt19937_64& rng) {
  CAPTURE(count, sizeof(Digit));
  const std::vector<Words> edges = ntl.samples(rng, 0);
  const auto draw = [&] { return rng() % 4 == 0 ? edges[rng() % edges.size()] : ntl.random(rng); };
  const Words c = ntl.random(rng);
  std::vector<Words> a, b, inverses, products, scaled, sums;
  Words dot = ntl.constant(0);
  for (std::size_t i = 0; i < count; ++i) {
    a.push_back(draw());
    b.push_back(draw());
    inverses.push_back(ntl.invert(a[i]));
    products.push_back(ntl.multiply(a[i], b[i]));
    scaled.push_back(ntl.multiply(a[i], c));
    sums.push_back(ntl.add(scaled[i], b[i]));
    dot = ntl.add(dot, products[i]);
  }
  for (const std::size_t place : {0U, 1U, 2U}) {
    CAPTURE(place);
    const auto check = [&](const std::vector<Words>& expected, auto call) {
      const bool is_at_end = rng() % 2 == 0;
      const std::array<FencedArray<Digit>, 3> arrays{
          {{sums, is_at_end}, {a, is_at_end}, {b, is_at_end}}};
      call(arrays[place].data, arrays[1].data, arrays[2].data);
      return arrays[place].holds(expected) && (place == 1 || arrays[1].holds(a)) &&
             (place == 2 || arrays[2].holds(b));
    };
    REQUIRE(check(inverses,
                  [&](Digit* out, Digit* x, Digit*) { Calls::invert(context, out, x, count); }));
    REQUIRE(check(products, [&](Digit* out, Digit* x, Digit* y) {
      Calls::multiply(context, out, x, y, count);
    }));
    REQUIRE(check(sums, [&](Digit* out, Digit* x, Digit* y) {
      Calls::multiply_add(context, out, x, c.data(), y, count);
    }));
    REQUIRE(check(scaled, [&](Digit* out, Digit* x, Digit*) {
      Calls::multiply_add(context, out, x, c.data(), nullptr, count);
    }));
  }
  const FencedArray<Digit> total({c}, true);
  Calls::dot(context, total.data, FencedArray<Digit>(a, true).data,
             FencedArray<Digit>(b, false).data, count);
  REQUIRE(total.holds({dot}));
}

// Calls visit(Digit{}) for each kind of digit that the field's arrays can have.
template <class Visit>
void for_each_digit(const field::ElementShape& shape, Visit visit) {
  const auto fits = [&](int bits) { return shape.parts == 1 && shape.part_degree <= bits; };
  if (fits(8)) visit(std::uint8_t{});
  if (fits(16)) visit(std::uint16_t{});
  if (fits(32)) visit(std::uint32_t{});
  visit(std::uint64_t{});
}

}  // namespace gfjit::test
