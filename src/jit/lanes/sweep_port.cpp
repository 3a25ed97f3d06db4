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

// Where a group is two vectors, a lane has one element of each. Otherwise they lie in order.
std::vector<Parts> Port::load_residues(GroupAddress at, std::size_t parts) {
  const int width = slicing->width;
  const auto size = static_cast<int>(bytes_of_residues());
  const int unit = size * word_bytes / width;
  const bool alternates = slicing->packed_vectors(parts) == 2 && width > lane_bytes;
  const auto source = [&](int i) {
    const int word = i / word_bytes;
    return (alternates ? word / 2 + word % 2 * width / lane_bytes : word) * unit + i % unit;
  };
  const auto load = [&](int count, std::size_t offset) {
    return code.load(count, at.base, offset, at.index);
  };
  const auto in_lanes = [&](std::size_t offset) {
    return code.emit(Op::broadcast_lane, width, {load(lane_bytes, offset)});
  };
  Value vector = no_value;
  if (size == width && !alternates) {
    vector = load(width, 0);
  } else if (code.target().has_full_permutes()) {
    vector = code.emit(Op::permute_bytes, width, {code.constant(width, source), load(size, 0)});
  } else if (size == width) {
    vector = code.emit(Op::select_words, width, {in_lanes(0), in_lanes(lane_bytes)}, 0b1100);
  } else {
    vector = code.emit(
        Op::shuffle_bytes, width,
        {width == lane_bytes ? load(size, 0) : in_lanes(0), code.constant(width, source)});
  }
  std::vector<Parts> sets;
  for (const Sliced& residue : slicing->unpack_residues(vector))
    sets.emplace_back(parts, slicing->constant({})).front() = residue;
  return sets;
}

Parts Port::load_uniform(Value address, std::size_t parts, bool is_residue) {
  std::vector<Value> words(is_residue ? 1 : slicing->part_digits);
  Parts set;
  for (std::size_t offset = 0; set.size() < (is_residue ? 1 : parts);
       set.push_back(slicing->in_every_lane(words))) {
    for (Value& word : words) {
      word = code.to_every_word(slicing->width,
                                digit_bytes_ == word_bytes
                                    ? code.load(word_bytes, address, offset)
                                    : code.emit(Op::from_integer, word_bytes,
                                                {code.load_digit(digit_bytes_, address, offset)}));
      offset += static_cast<std::size_t>(digit_bytes_);
    }
  }
  while (set.size() < parts) set.push_back(slicing->constant({}));
  return set;
}

void Port::store_total(Value address, const Parts& total) {
  std::vector<Value> words;
  for (const Sliced& part : total) {
    for (const Value word : slicing->in_words(slicing->reduced(part)))
      words.push_back(across(word));
  }
  for (std::size_t offset = 0; const Value word : words) {
    if (digit_bytes_ == word_bytes) code.store(word_bytes, address, offset, word);
    if (digit_bytes_ < word_bytes)
      code.store_digit(digit_bytes_, address, offset, code.emit(Op::extract_word, 0, {word}));
    offset += static_cast<std::size_t>(digit_bytes_);
  }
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
    vector = slicing->add_words(vector, swapped, width / 2);
  }
  return slicing->add_words(vector, code.emit(Op::select_words, lane_bytes, {vector, vector}, 1),
                            lane_bytes);
}

}  // namespace gfjit::jit
