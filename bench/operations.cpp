#include "bench/operations.hpp"

#include <algorithm>
#include <type_traits>

namespace gfjit::bench {
namespace {

using Word = std::uint64_t;

template <class Call>
Workload repeating(Element x, Call call) {
  return [x = std::move(x), call = std::move(call)](Word steps) mutable {
    for (; steps > 0; --steps) call(x.data());
  };
}

// The array calls of one width, in a build.
#define GFJIT_ARRAY_CALLS(build, suffix)                                                 \
  GFJIT_IN(build, gfjit_check_many##suffix), GFJIT_IN(build, gfjit_invert_many##suffix), \
      GFJIT_IN(build, gfjit_multiply_many##suffix),                                      \
      GFJIT_IN(build, gfjit_multiply_add_many##suffix), GFJIT_IN(build, gfjit_dot##suffix)

template <class Digit>
void add_arrays(std::vector<NamedWork>& all, const BuiltField& field, std::mt19937_64& random,
                auto check, auto invert, auto multiply, auto multiply_add, auto dot) {
  const gfjit_field* const handle = field.get();
  if (check(handle, nullptr, nullptr, 0) != GFJIT_OK) return;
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
    add("invert", [=](Digit* out, const Digit* a, const Word*) { invert(handle, out, a, count); });
    add("multiply",
        [=](Digit* out, const Digit* a, const Word*) { multiply(handle, out, a, a, count); });
    add("add", [=](Digit* out, const Digit* a, const Word* factor) {
      if constexpr (std::is_same_v<Digit, Word>) {
        multiply_add(handle, out, a, factor, out, count);
      } else {
        multiply_add(handle, out, a, static_cast<Digit>(*factor), out, count);
      }
    });
    add("dot", [=](Digit* out, const Digit* a, const Word*) { dot(handle, out, a, a, count); });
  }
}

}  // namespace

Element random_elements(const BuiltField& field, std::size_t count, std::mt19937_64& random) {
  Element words(count * field.words());
  std::ranges::generate(words, std::ref(random));
  // The bits that an element may have are those that pass the check.
  const auto check = GFJIT_IN(field.build, gfjit_check_many);
  Element allowed(field.words());
  for (std::size_t bit = 0; bit < 64 * allowed.size(); ++bit) {
    allowed[bit / 64] ^= Word{1} << bit % 64;
    if (check(field.get(), nullptr, allowed.data(), 1) != GFJIT_OK)
      allowed[bit / 64] ^= Word{1} << bit % 64;
  }
  for (std::size_t first = 0; first < words.size(); first += allowed.size()) {
    for (std::size_t i = 0; i < allowed.size(); ++i) words[first + i] &= allowed[i];
    words[first] |= 2;
  }
  return words;
}

Steps multiplication_chain(const BuiltField& field) {
  return [kernel = GFJIT_IN(field.build, gfjit_multiply_fn)(field.get())](
             Element& x, const Element& c, Word steps) {
    const gfjit_binary_fn multiply = kernel;
    Word* const value = x.data();
    const Word* const factor = c.data();
    for (; steps > 0; --steps) multiply(value, value, factor);
  };
}

// As any caller would write it: the element goes through memory on both sides of the call.
Steps inversion_chain(const BuiltField& field) {
  return [kernel = GFJIT_IN(field.build, gfjit_invert_fn)(field.get())](
             Element& x, const Element& c, Word steps) {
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

Steps array_multiplication(const BuiltField& field) {
  return [handle = field.get(), words = field.words(),
          multiply = GFJIT_IN(field.build, gfjit_multiply_many)](Element& x, const Element& c,
                                                                 Word steps) {
    const std::size_t count = x.size() / words;
    for (; steps > 0; --steps) multiply(handle, x.data(), x.data(), c.data(), count);
  };
}

Steps batch_inversion(const BuiltField& field) {
  return
      [handle = field.get(), words = field.words(),
       invert = GFJIT_IN(field.build, gfjit_invert_many)](Element& x, const Element&, Word steps) {
        const std::size_t count = x.size() / words;
        for (; steps > 0; --steps) invert(handle, x.data(), x.data(), count);
      };
}

std::vector<NamedWork> other_operations(const BuiltField& field) {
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
  add("multiply", [kernel = GFJIT_IN(field.build, gfjit_multiply_fn)(field.get()), c](Word* x) {
    kernel(x, x, c.data());
  });
  if (const gfjit_binary_u64_fn kernel =
          GFJIT_IN(field.build, gfjit_multiply_u64_fn)(field.get())) {
    all.push_back({"multiply_u64", [kernel, factor = c[0]](Word steps) {
                     for (Word x = 1; steps > 0; --steps) x = kernel(x, factor);
                   }});
  }
  add_kernel("square", GFJIT_IN(field.build, gfjit_square_fn)(field.get()));
  add_kernel("square root", GFJIT_IN(field.build, gfjit_sqrt_fn)(field.get()));
  add_kernel("half-trace", GFJIT_IN(field.build, gfjit_half_trace_fn)(field.get()));
  add("square, add and solve",
      [handle, square = GFJIT_IN(field.build, gfjit_square_fn)(field.get()),
       sum = GFJIT_IN(field.build, gfjit_add_fn)(field.get()),
       solve = GFJIT_IN(field.build, gfjit_solve_quadratic), y = c](Word* x) mutable {
        square(y.data(), x);
        sum(y.data(), y.data(), x);
        solve(handle, x, y.data());
      });
  add("Frobenius, six powers",
      [handle, frobenius = GFJIT_IN(field.build, gfjit_frobenius),
       degree = static_cast<std::int64_t>(GFJIT_IN(field.build, gfjit_degree)(handle))](Word* x) {
        for (std::int64_t sevenths = 1; sevenths < 7; ++sevenths)
          frobenius(handle, x, x, sevenths * degree / 7);
      });
  add("power, full length", [handle, c, power = GFJIT_IN(field.build, gfjit_power)](Word* x) {
    power(handle, x, x, c.data(), c.size());
  });
  add_arrays<Word>(all, field, random, GFJIT_ARRAY_CALLS(field.build, ));
  add_arrays<std::uint8_t>(all, field, random, GFJIT_ARRAY_CALLS(field.build, _u8));
  add_arrays<std::uint16_t>(all, field, random, GFJIT_ARRAY_CALLS(field.build, _u16));
  add_arrays<std::uint32_t>(all, field, random, GFJIT_ARRAY_CALLS(field.build, _u32));
  return all;
}

}  // namespace gfjit::bench
