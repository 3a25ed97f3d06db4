#include "jit/lanes/sweep_port.hpp"

namespace gfjit::jit {

std::vector<Value> Port::load_packed(GroupAddress at, std::size_t parts) {
  const int width = slicing->width;
  const std::size_t count = slicing->packed_vectors(parts);
  std::vector<Value> vectors;
  for (std::size_t i = 0; i < count; ++i) {
    if (!slicing->is_packed_by_lane(parts)) {
      vectors.push_back(masks.empty()
                            ? code.load_unaligned(width, at.base, bytes(i), at.index)
                            : code.emit(Op::load_masked, width, {at.base, masks.at(i)}, bytes(i)));
      continue;
    }
    Value vector = code.load_unaligned(lane_bytes, at.base, i * lane_bytes, at.index);
    for (std::size_t lane = 1; lane * lane_bytes < bytes(1); ++lane) {
      vector = code.emit(Op::insert_lane, width,
                         {vector, code.load_unaligned(lane_bytes, at.base,
                                                      (lane * count + i) * lane_bytes, at.index)},
                         lane);
    }
    vectors.push_back(vector);
  }
  return vectors;
}

// In rising order of address.
void Port::store_packed(GroupAddress at, std::size_t parts, std::span<const Value> vectors) {
  const int width = slicing->width;
  if (slicing->is_packed_by_lane(parts)) {
    std::size_t offset = 0;
    for (int lane = 0; lane < width / lane_bytes; ++lane) {
      for (const Value vector : vectors) {
        code.store_lane(at.base, offset, vector, lane, at.index);
        offset += lane_bytes;
      }
    }
  } else if (masks.empty()) {
    store_sliced(at, 0, vectors);
  } else {
    for (std::size_t i = 0; i < vectors.size(); ++i)
      code.emit(Op::store_masked, width, {at.base, masks.at(i), vectors[i]}, bytes(i));
  }
}

Parts Port::load_sliced(GroupAddress at, std::size_t parts) {
  std::vector<Value> vectors(slicing->digit_masks().size());
  Parts set;
  for (std::size_t i = 0; set.size() < parts; set.push_back(slicing->from_vectors(vectors))) {
    for (Value& vector : vectors) vector = code.load(slicing->width, at.base, bytes(i++), at.index);
  }
  return set;
}

void Port::store_sliced(GroupAddress at, std::size_t first_part, std::span<const Value> vectors) {
  for (std::size_t i = first_part * slicing->digit_masks().size(); const Value vector : vectors)
    code.store(slicing->width, at.base, bytes(i++), vector, at.index);
}

Parts Port::load_uniform(Value address, std::size_t parts) {
  std::vector<Value> words(static_cast<std::size_t>(slicing->field.words()));
  Parts set;
  for (std::size_t i = 0; set.size() < parts; set.push_back(slicing->in_every_lane(words))) {
    for (Value& word : words) {
      word = code.to_every_word(
          slicing->width,
          digit_bytes_ == word_bytes
              ? code.load(word_bytes, address, i++ * word_bytes)
              : code.emit(Op::from_integer, word_bytes, {code.load_digit(digit_bytes_, address)}));
    }
  }
  return set;
}

void Port::store_total(Value address, const Parts& total) {
  std::vector<Value> words;
  for (const Sliced& part : total) {
    for (const Value word : slicing->in_words(slicing->reduced(part)))
      words.push_back(across(word));
  }
  if (digit_bytes_ < word_bytes)
    return code.store_digit(digit_bytes_, address, 0, code.emit(Op::extract_word, 0, {words[0]}));
  for (std::size_t i = 0; i < words.size(); ++i)
    code.store(word_bytes, address, i * word_bytes, words[i]);
}

// The sum of a vector's words, in its low one.
Value Port::across(Value vector) {
  if (code.is_zero(vector)) return vector;
  for (int width = slicing->width; width > lane_bytes; width /= 2) {
    const auto other_half = [&](int i) {
      return i % word_bytes == 0 ? (i ^ width / 2) / word_bytes : 0;
    };
    const Value swapped =
        code.target().has_full_permutes()
            ? code.emit(Op::permute_words, width, {code.constant(width, other_half), vector})
            : code.emit(Op::swap_lanes, width, {vector});
    vector = code.sum(vector, swapped, width / 2);
  }
  return code.sum(vector, code.emit(Op::select_words, lane_bytes, {vector, vector}, 1), lane_bytes);
}

}  // namespace gfjit::jit
