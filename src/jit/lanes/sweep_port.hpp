// One routine of a sweep: its parameters, and how it moves each kind of operand to and from memory.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "jit/lanes/slicing.hpp"

namespace gfjit::jit {

using MakeSlicing = std::function<std::unique_ptr<Slicing>(Builder&)>;

class Port {
 public:
  Port(Program& program, const Target& target, const MakeSlicing& make, std::size_t operands)
      : code(program, target), slicing(make(code)), groups(code.parameter(0)), addresses(operands) {
    for (Value& address : addresses) address = code.parameter(0);
  }

  [[nodiscard]] std::size_t bytes(std::size_t vectors) const {
    return vectors * static_cast<std::size_t>(slicing->width);
  }

  std::vector<Parts> load_packed(Value address, std::size_t parts) {
    const int width = slicing->width;
    const std::size_t count = slicing->packed_vectors(parts);
    std::vector<Value> vectors;
    for (std::size_t i = 0; i < count; ++i) {
      if (!slicing->is_packed_by_lane(parts)) {
        vectors.push_back(code.load_unaligned(width, address, bytes(i)));
        continue;
      }
      Value vector = code.load_unaligned(lane_bytes, address, i * lane_bytes);
      for (std::size_t lane = 1; lane * lane_bytes < bytes(1); ++lane) {
        vector = code.emit(
            Op::insert_lane, width,
            {vector, code.load_unaligned(lane_bytes, address, (lane * count + i) * lane_bytes)},
            lane);
      }
      vectors.push_back(vector);
    }
    return slicing->unpack(vectors, parts);
  }

  // In rising order of address, from so many vectors on.
  void store(Value address, std::span<const Value> vectors, bool is_by_lane,
             std::size_t skipped = 0) {
    for (int lane = 0; lane < (is_by_lane ? slicing->width / lane_bytes : 1); ++lane) {
      for (std::size_t i = 0; i < vectors.size(); ++i) {
        const std::size_t piece = static_cast<std::size_t>(lane) * vectors.size() + i;
        if (is_by_lane) {
          code.store_lane(address, piece * lane_bytes, vectors[i], lane);
        } else {
          code.store(slicing->width, address, bytes(skipped + i), vectors[i]);
        }
      }
    }
  }

  Parts load_sliced(Value address, std::size_t parts) {
    std::vector<Value> vectors(slicing->digit_masks().size());
    Parts set;
    for (std::size_t i = 0; set.size() < parts; set.push_back(slicing->from_vectors(vectors))) {
      for (Value& vector : vectors) vector = code.load(slicing->width, address, bytes(i++));
    }
    return set;
  }

  Parts load_uniform(Value address, std::size_t parts) {
    std::vector<Value> words(static_cast<std::size_t>(slicing->field.words()));
    Parts set;
    for (std::size_t i = 0; set.size() < parts; set.push_back(slicing->prepare(words))) {
      for (Value& word : words)
        word = code.load_to_every_word(slicing->width, address, i++ * word_bytes);
    }
    return set;
  }

  void store_total(Value address, const Parts& total) {
    std::vector<Value> words;
    for (const Sliced& part : total) {
      for (const Value word : slicing->in_words(slicing->reduced(part)))
        words.push_back(across(word));
    }
    for (std::size_t i = 0; i < words.size(); ++i)
      code.store(word_bytes, address, i * word_bytes, words[i]);
  }

  Builder code;
  std::unique_ptr<Slicing> slicing;
  Value groups;
  std::vector<Value> addresses;

 private:
  // The sum of a vector's words, in its low one.
  Value across(Value vector) {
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
    return code.sum(vector, code.emit(Op::select_words, lane_bytes, {vector, vector}, 1),
                    lane_bytes);
  }
};

}  // namespace gfjit::jit
