// Runs a formula of large_texts.hpp, and works out its answer with the field's own kernels.
#pragma once

#include <gfjit/formula.h>

#include <array>
#include <gfjit/element.hpp>
#include <vector>

namespace gfjit::test {

// Every row has the same a and b.
struct RepeatedRow {
  RepeatedRow(const gfjit_field* of, std::size_t rows)
      : field(of), a(Element(field, 3).inverse()), b(Element(field, 5).inverse()), count(rows) {
    for (std::size_t i = 0; i < count; ++i) {
      arrays[0].insert(arrays[0].end(), a.data(), a.data() + field.words());
      arrays[1].insert(arrays[1].end(), b.data(), b.data() + field.words());
    }
    arrays[2].resize(arrays[0].size());
  }

  // It uses no heap. Any inputs after the second are b too.
  void run(gfjit_array_fn kernel) {
    std::array<const void*, GFJIT_FORMULA_MAX_OPERANDS> inputs{};
    inputs.fill(arrays[1].data());
    inputs[0] = arrays[0].data();
    void* const output = arrays[2].data();
    kernel(&output, inputs.data(), count);
  }
  [[nodiscard]] bool gave(const Element& y) const {
    for (std::size_t i = 0; i < arrays[2].size(); ++i) {
      if (arrays[2][i] != y.data()[i % field.words()]) return false;
    }
    return true;
  }

  [[nodiscard]] Element horner(std::size_t steps) const {
    Element y = a;
    while (steps-- > 0) y = y * a + b;
    return y;
  }
  [[nodiscard]] Element with_constants(std::size_t constants) const {
    Element y = a;
    for (std::size_t i = 1; i <= constants; ++i) y = y * a + Element(field, 16 * i);
    return y;
  }
  [[nodiscard]] Element with_live(std::size_t values) const {
    Element t = a;
    Element y = horner(values);
    while (values-- > 0) y = y * y + (t = t * a + b);
    return y;
  }

  FieldView field;
  Element a;
  Element b;
  std::size_t count;
  std::array<std::vector<std::uint64_t>, 3> arrays;
};

}  // namespace gfjit::test
