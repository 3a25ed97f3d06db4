#include "bench/operations.hpp"

#include <gfjit/element.hpp>

namespace gfjit::bench {
namespace {

using Word = std::uint64_t;

template <class Call>
Workload repeating(Element x, Call call) {
  return [x = std::move(x), call = std::move(call)](Word steps) mutable {
    for (; steps > 0; --steps) call(x.data());
  };
}

template <class Digit>
void add_arrays(std::vector<NamedWork>& all, const Field& field, std::mt19937_64& random) {
  using Calls = detail::ArrayCalls<Digit>;
  const gfjit_field* const handle = field.get();
  if (Calls::check(handle, nullptr, nullptr, 0) != GFJIT_OK) return;
  for (const std::size_t count : {37U, sizeof(Digit) < sizeof(Word) ? 4096U : 256U}) {
    const Element c = random_elements(field, count, random);
    const auto add = [&](const char* name, auto call) {
      const std::string kind =
          sizeof(Digit) < sizeof(Word) ? std::to_string(8 * sizeof(Digit)) + "-bit " : "";
      all.push_back({kind + name + " " + std::to_string(count),
                     [a = std::vector<Digit>(c.begin(), c.end()),
                      out = std::vector<Digit>(c.size()), c, call](Word steps) mutable {
                       for (; steps > 0; --steps) call(out.data(), a.data(), c.data());
                     }});
    };
    add("invert",
        [=](Digit* out, const Digit* a, const Word*) { Calls::invert(handle, out, a, count); });
    add("multiply", [=](Digit* out, const Digit* a, const Word*) {
      Calls::multiply(handle, out, a, a, count);
    });
    add("add", [=](Digit* out, const Digit* a, const Word* factor) {
      Calls::multiply_add(handle, out, a, factor, out, count);
    });
    add("dot",
        [=](Digit* out, const Digit* a, const Word*) { Calls::dot(handle, out, a, a, count); });
  }
}

}  // namespace

Element random_elements(const Field& field, std::size_t count, std::mt19937_64& random) {
  Element words(count * field.words());
  std::ranges::generate(words, std::ref(random));
  // The bits that an element may have are those that pass the check.
  Element allowed(field.words());
  for (std::size_t bit = 0; bit < 64 * allowed.size(); ++bit) {
    allowed[bit / 64] ^= Word{1} << bit % 64;
    if (gfjit_check_many(field.get(), nullptr, allowed.data(), 1) != GFJIT_OK)
      allowed[bit / 64] ^= Word{1} << bit % 64;
  }
  for (std::size_t first = 0; first < words.size(); first += allowed.size()) {
    for (std::size_t i = 0; i < allowed.size(); ++i) words[first + i] &= allowed[i];
    words[first] |= 2;
  }
  return words;
}

Steps multiplication_chain(const Field& field) {
  return [kernel = field.multiply_fn()](Element& x, const Element& c, Word steps) {
    const gfjit_binary_fn multiply = kernel;
    Word* const value = x.data();
    const Word* const factor = c.data();
    for (; steps > 0; --steps) multiply(value, value, factor);
  };
}

// As any caller would write it: the element goes through memory on both sides of the call.
Steps inversion_chain(const Field& field) {
  return [kernel = field.invert_fn()](Element& x, const Element& c, Word steps) {
    const gfjit_unary_fn invert = kernel;
    const std::size_t words = x.size();
    Word* const value = x.data();
    const Word* const addend = c.data();
    for (; steps > 0; --steps) {
      invert(value, value);
      for (std::size_t i = 0; i < words; ++i) value[i] ^= addend[i];
    }
  };
}

Steps array_multiplication(const Field& field) {
  return [&field](Element& x, const Element& c, Word steps) {
    const std::size_t count = x.size() / field.words();
    for (; steps > 0; --steps)
      gfjit_multiply_many(field.get(), x.data(), x.data(), c.data(), count);
  };
}

Steps batch_inversion(const Field& field) {
  return [&field](Element& x, const Element&, Word steps) {
    const std::size_t count = x.size() / field.words();
    for (; steps > 0; --steps) gfjit_invert_many(field.get(), x.data(), x.data(), count);
  };
}

std::vector<NamedWork> other_operations(const Field& field) {
  std::mt19937_64 random(1);
  const gfjit_field* const handle = field.get();
  const Element c = random_elements(field, 1, random);
  std::vector<NamedWork> all;
  const auto add = [&](const char* name, auto call) {
    all.push_back({name, repeating(c, std::move(call))});
  };
  const auto add_kernel = [&](const char* name, gfjit_unary_fn kernel) {
    if (kernel != nullptr) add(name, [kernel](Word* x) { kernel(x, x); });
  };
  add("multiply", [kernel = field.multiply_fn(), c](Word* x) { kernel(x, x, c.data()); });
  if (const gfjit_binary_u64_fn kernel = field.multiply_u64_fn()) {
    all.push_back({"multiply_u64", [kernel, factor = c[0]](Word steps) {
                     for (Word x = 1; steps > 0; --steps) x = kernel(x, factor);
                   }});
  }
  add_kernel("square", field.square_fn());
  add_kernel("square root", field.sqrt_fn());
  add_kernel("half-trace", field.half_trace_fn());
  add("square, add and solve",
      [handle, square = field.square_fn(), sum = field.add_fn(), y = c](Word* x) mutable {
        square(y.data(), x);
        sum(y.data(), y.data(), x);
        gfjit_solve_quadratic(handle, x, y.data());
      });
  add("Frobenius, six powers",
      [handle, degree = static_cast<std::int64_t>(field.degree())](Word* x) {
        for (std::int64_t sevenths = 1; sevenths < 7; ++sevenths)
          gfjit_frobenius(handle, x, x, sevenths * degree / 7);
      });
  add("power, full length",
      [handle, c](Word* x) { gfjit_power(handle, x, x, c.data(), c.size()); });
  add_arrays<Word>(all, field, random);
  add_arrays<std::uint8_t>(all, field, random);
  add_arrays<std::uint16_t>(all, field, random);
  add_arrays<std::uint32_t>(all, field, random);
  return all;
}

}  // namespace gfjit::bench
