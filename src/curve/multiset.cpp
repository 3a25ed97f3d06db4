#include "curve/multiset.hpp"

#include <algorithm>

namespace gfjit::curve {

Multiset::Multiset(const Curve& of_curve, const Scheme& scheme, LaneHash in_lanes)
    : curve(of_curve),
      hash_(scheme, curve.arithmetic.shape),
      sum_(curve.point_words()),
      buffers_(in_lanes == nullptr ? nullptr : std::make_unique<Buffers>(curve, hash_, in_lanes)) {}

void Multiset::add_alone(Bytes element, bool negates) noexcept {
  runtime::ElementWords w;
  hash_.finish(w.data(), element);
  w[0] ^= negates ? 1 : 0;
  if (buffers_) return buffers_->batch.push(w.data());
  curve.add_image(sum_.data(), w.data());
}

void Multiset::add_times(Bytes element, std::int64_t count) noexcept {
  if (count == 1 || count == -1) return add(element, count < 0);
  runtime::ElementWords w;
  hash_.finish(w.data(), element);
  w[0] ^= count < 0 ? 1 : 0;
  const auto bits = static_cast<std::uint64_t>(count);
  PointWords point;
  curve.map(point.data(), w.data());
  curve.multiply(point.data(), count < 0 ? 0 - bits : bits);
  curve.add(sum_.data(), point.data());
}

void Multiset::merge(Multiset& other, bool negates) noexcept {
  PointWords point;
  std::copy_n(other.sum(), curve.point_words(), point.begin());
  if (negates) curve.negate(point.data());
  curve.add(sum_.data(), point.data());
}

Word* Multiset::sum() noexcept {
  if (buffers_) {
    buffers_->queues.flush();
    buffers_->batch.drain(sum_.data());
  }
  return sum_.data();
}

}  // namespace gfjit::curve
