#include "curve/multiset/batch.hpp"

#include <algorithm>
#include <cstring>

namespace gfjit::curve {
namespace {

constexpr std::size_t most_record_bytes = std::size_t{256} << 10;
// Up to so many elements are quicker one at a time.
constexpr std::size_t most_lone_elements = 2;

std::size_t capacity_for(const runtime::StagedKernel& kernel, std::size_t most_records) {
  const std::size_t fitting = most_record_bytes / sizeof(Word) / kernel.layout().record_words();
  return std::max<std::size_t>(std::min(fitting, most_records) / kernel.block(), 1) *
         kernel.block();
}

// Whole groups of two records or more, two words at a time.
void copy_groups(Word* out, runtime::RecordLayout layout, const Word* words, std::size_t stride,
                 std::size_t element_words, std::size_t count) {
  for (std::size_t i = 0; i < count; i += 2) {
    Word* const pair = out + layout.offset(i, 0);
    for (std::size_t k = 0; k < element_words; ++k)
      std::memcpy(pair + k * layout.group, words + k * stride + i, 2 * sizeof(Word));
  }
}

}  // namespace

Batch::Batch(const Curve& curve, std::size_t most_records)
    : curve_(curve),
      layout_(curve.affine_map().layout()),
      point_slot_(2 * curve.arithmetic.shape.parts),
      point_words_(2 * curve.words * layout_.group),
      capacity_(capacity_for(curve.affine_map(), most_records)),
      records_(capacity_ * layout_.record_words()),
      scratch_(curve.affine_map().scratch_words(capacity_)) {}

void Batch::push(const Word* words, std::size_t count, std::size_t stride) noexcept {
  while (count > 0) {
    const bool is_in_step = (waiting_ & (layout_.group - 1)) == 0 && layout_.group > 1;
    const std::size_t whole =
        is_in_step ? std::min(count, capacity_ - waiting_) & (0 - layout_.group) : 0;
    Word* const w = records_.data() + layout_.offset(waiting_, point_slot_);
    if (whole > 0) {
      copy_groups(w, layout_, words, stride, curve_.words, whole);
    } else {
      for (std::size_t k = 0; k < curve_.words; ++k) w[k * layout_.group] = words[k * stride];
    }
    const std::size_t taken = std::max<std::size_t>(whole, 1);
    words += taken;
    count -= taken;
    waiting_ += taken;
    if (waiting_ == capacity_) run_round();
  }
}

void Batch::run_round() noexcept {
  static constexpr PointWords identity{};
  const std::size_t groups = layout_.groups_for(waiting_);
  curve_.affine_map().run(records_.data(), waiting_, scratch_.data());
  for (std::size_t i = waiting_; i < groups * layout_.group; ++i)
    layout_.write(records_.data(), i, point_slot_, identity.data(), 2 * curve_.words);
  may_meet_identity_ |= waiting_ < groups * layout_.group;
  for (std::size_t i = groups_in_use_; i < groups; ++i)
    std::copy_n(sums_of(i) + point_words_, point_words_, sums_of(i));
  const std::size_t with_sums = std::min(groups, groups_in_use_);
  groups_in_use_ = std::max(groups_in_use_, groups);
  if (with_sums > 0) add_points(with_sums);
  waiting_ = 0;
}

void Batch::add_points(std::size_t groups) noexcept {
  const std::size_t count = groups * layout_.group;
  const runtime::StagedKernel* usual = curve_.usual_affine_sum();
  if (usual != nullptr && !may_meet_identity_ &&
      usual->run_unless_dividing_by_zero(records_.data(), count, scratch_.data()))
    return;
  curve_.affine_sum().run(records_.data(), count, scratch_.data());
  if (usual == nullptr) return;
  // A low word of x that is not 0 rules the identity out.
  may_meet_identity_ = false;
  for (std::size_t i = 0; i < groups_in_use_ * layout_.group; ++i)
    may_meet_identity_ |= records_.data()[layout_.offset(i, 0)] == 0;
}

void Batch::fold_to_one_group() noexcept {
  while (groups_in_use_ > 1) {
    const std::size_t moved = groups_in_use_ / 2;
    groups_in_use_ -= moved;
    for (std::size_t i = 0; i < moved; ++i) {
      Word* upper = sums_of(groups_in_use_ + i);
      std::copy_n(upper, point_words_, sums_of(i) + point_words_);
    }
    add_points(moved);
  }
}

void Batch::drain(Word* sum) noexcept {
  PointWords read;
  if (waiting_ > most_lone_elements) run_round();
  while (waiting_ > 0) {
    layout_.read(read.data(), records_.data(), --waiting_, point_slot_, curve_.words);
    curve_.add_image(sum, read.data());
  }
  if (groups_in_use_ == 0) return;
  fold_to_one_group();
  for (std::size_t i = 0; i < layout_.group; ++i) {
    PointWords point;
    layout_.read(read.data(), records_.data(), i, 0, 2 * curve_.words);
    curve_.from_affine(point.data(), read.data());
    curve_.add(sum, point.data());
  }
  groups_in_use_ = 0;
  may_meet_identity_ = false;
}

}  // namespace gfjit::curve
