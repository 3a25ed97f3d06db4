#include "curve/batch.hpp"

#include <algorithm>

namespace gfjit::curve {
namespace {

constexpr std::size_t most_record_bytes = std::size_t{256} << 10;
// Up to so many elements are quicker one at a time.
constexpr std::size_t most_lone_elements = 2;

std::size_t capacity_for(const runtime::Pipeline& pipeline, std::size_t most_records) {
  const std::size_t fitting = most_record_bytes / sizeof(Word) / pipeline.layout().record_words();
  return std::max<std::size_t>(std::min(fitting, most_records) / pipeline.block(), 1) *
         pipeline.block();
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
  const runtime::RecordLayout layout = layout_;
  const std::size_t element_words = curve_.words;
  while (count > 0) {
    const std::size_t taken = std::min(count, capacity_ - waiting_);
    for (std::size_t i = 0, first = waiting_; i < taken; ++i) {
      Word* w = records_.data() + layout.offset(first + i, point_slot_);
      for (std::size_t k = 0; k < element_words; ++k) w[k * layout.group] = words[k * stride + i];
    }
    words += taken;
    count -= taken;
    if ((waiting_ += taken) == capacity_) run_round();
  }
}

void Batch::run_round() noexcept {
  static constexpr PointWords identity{};
  const std::size_t groups = layout_.groups_for(waiting_);
  curve_.affine_map().run(records_.data(), waiting_, scratch_.data());
  for (std::size_t i = waiting_; i < groups * layout_.group; ++i)
    layout_.write(records_.data(), i, point_slot_, identity.data(), 2 * curve_.words);
  if (groups_in_use_ > 0) {
    curve_.affine_sum().run(records_.data(), waiting_, scratch_.data());
  } else {
    for (std::size_t i = 0; i < groups; ++i)
      std::copy_n(sums_of(i) + point_words_, point_words_, sums_of(i));
  }
  groups_in_use_ = std::max(groups_in_use_, groups);
  waiting_ = 0;
}

void Batch::fold_to_one_group() noexcept {
  while (groups_in_use_ > 1) {
    const std::size_t moved = groups_in_use_ / 2;
    groups_in_use_ -= moved;
    for (std::size_t i = 0; i < moved; ++i) {
      Word* upper = sums_of(groups_in_use_ + i);
      std::copy_n(upper, point_words_, sums_of(i) + point_words_);
      std::fill_n(upper, point_words_, 0);
    }
    curve_.affine_sum().run(records_.data(), moved * layout_.group, scratch_.data());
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
  std::fill_n(sums_of(0), point_words_, 0);
  groups_in_use_ = 0;
}

}  // namespace gfjit::curve
