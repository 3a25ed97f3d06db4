#include "jit/lanes/slicing.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace gfjit::jit {

void Slicing::refuse() { throw std::logic_error("these lanes have no such operation"); }

Value Slicing::sum(std::vector<Value> values) {
  std::erase_if(values, [&](Value value) { return value == no_value || code.is_zero(value); });
  // Karatsuba's method meets equal terms where it splits unevenly.
  std::ranges::sort(values);
  for (auto pair = values.begin(); (pair = std::adjacent_find(pair, values.end())) != values.end();)
    pair = values.erase(pair, pair + 2);
  return values.empty() ? no_value : code.sum(values, width);
}

Column Slicing::sum_of(std::initializer_list<Column> columns) {
  Column total;
  for (const std::size_t half : {0U, 1U}) {
    std::vector<Value> terms(columns.size());
    std::ranges::transform(columns, terms.begin(),
                           [&](const Column& column) { return column.halves[half]; });
    total.halves[half] = sum(std::move(terms));
  }
  total.bits = std::ranges::max(columns, {}, &Column::bits).bits;
  return total;
}

Value Slicing::or_zero(Value value) { return value == no_value ? repeated(0) : value; }

Value Slicing::repeated(std::uint64_t word) { return code.in_every_word(word, width); }

std::vector<Value> Slicing::split_words(std::span<const Value> vectors) {
  const auto word = [&](std::size_t i) {
    return HalfLanes{vectors[i / 2], static_cast<int>(i % 2)};
  };
  std::vector<Value> words(vectors.size());
  for (std::size_t i = 0; i < words.size(); ++i)
    words[i] = code.select_words(width, word(i), word(words.size() + i));
  return words;
}

std::vector<Value> Slicing::join_words(std::span<const Value> words) {
  const auto word = [&](std::size_t i) {
    return HalfLanes{words[i % words.size()], static_cast<int>(i / words.size())};
  };
  std::vector<Value> vectors(words.size());
  for (std::size_t i = 0; i < vectors.size(); ++i)
    vectors[i] = code.select_words(width, word(2 * i), word(2 * i + 1));
  return vectors;
}

Sliced Slicing::add(const Sliced& a, const Sliced& b) {
  Sliced total = a;
  total.digits.resize(std::max(a.digits.size(), b.digits.size()));
  total.columns.resize(std::max(a.columns.size(), b.columns.size()));
  for (auto digit = total.digits.begin(); const Digit& other : b.digits) {
    *digit = {sum({digit->value, other.value}), digit->possible | other.possible};
    ++digit;
  }
  for (auto column = total.columns.begin(); const Column& other : b.columns) {
    *column = sum_of({*column, other});
    ++column;
  }
  return total;
}

Sliced Slicing::from_vectors(std::span<const Value> vectors) {
  Sliced element;
  for (const std::uint64_t mask : digit_masks())
    element.digits.push_back({vectors[element.digits.size()], mask});
  return element;
}

std::vector<Value> Slicing::vectors_of(const Sliced& a) {
  std::vector<Value> vectors;
  vectors.reserve(a.digits.size());
  for (const Digit& digit : a.digits) vectors.push_back(or_zero(digit.value));
  return vectors;
}

}  // namespace gfjit::jit
