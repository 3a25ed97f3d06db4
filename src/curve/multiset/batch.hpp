// Sums the images of many field elements. Each record keeps an affine sum of its own, so that one
// inversion serves all the maps of a round, and another all the sums.
#pragma once

#include <cstddef>

#include "curve/multiset/buffer.hpp"
#include "curve/multiset/curve.hpp"

namespace gfjit::curve {

class Batch {
 public:
  // `curve` outlives it. Only this allocates.
  explicit Batch(const Curve& curve, std::size_t most_records = usual_records);

  // So many reduced elements, interleaved: word k of element i is words[k * stride + i].
  void push(const Word* words, std::size_t count = 1, std::size_t stride = 1) noexcept;
  // Adds all that was pushed to a projective point, with room as for Curve::add_image. Starts
  // afresh.
  void drain(Word* sum) noexcept;

 private:
  // Enough to make little of two inversions, and few enough to stay in the second cache.
  static constexpr std::size_t usual_records = 512;

  void run_round() noexcept;
  // Adds the new points of the first groups to their sums.
  void add_points(std::size_t groups) noexcept;
  void fold_to_one_group() noexcept;
  // The first word of a group's running sums; that of its new points is `point_words_` later.
  Word* sums_of(std::size_t group) {
    return records_.data() + layout_.offset(group * layout_.group, 0);
  }

  const Curve& curve_;
  const runtime::RecordLayout layout_;
  const std::size_t point_slot_;   // that of a new point, and before it of its w
  const std::size_t point_words_;  // of a group's points
  const std::size_t capacity_;
  Buffer<Word> records_;
  Buffer<Word> scratch_;
  std::size_t waiting_ = 0;
  std::size_t groups_in_use_ = 0;  // the others have no sums yet
  bool may_meet_identity_ = false;
};

}  // namespace gfjit::curve
