#include "curve/multiset/multiset.hpp"

#include <algorithm>
#include <cstring>

namespace gfjit::curve {

Multiset::Multiset(const Curve& of_curve, const Scheme& scheme, bool has_buffers)
    : curve(of_curve), hash_(scheme, curve.arithmetic.shape), sum_(curve.sum_words()) {
  if (!has_buffers) return;
  Batch& batch = batch_.emplace(curve);
  if (const std::span lanes = curve.lane_hashes(scheme.hash); !lanes.empty())
    queues_.emplace(hash_, lanes, batch);
}

void Multiset::add_alone(Bytes element, bool negates) noexcept {
  runtime::ElementWords w;
  hash_.finish(w.data(), element);
  w[0] ^= negates ? 1 : 0;
  if (batch_) return batch_->push(w.data());
  curve.add_image(sum_.data(), w.data());
}

void Multiset::add_many(std::span<const gfjit_slice> elements) noexcept {
  bool has_lent = false;
  for (const gfjit_slice& slice : elements) {
    const Bytes element(static_cast<const std::uint8_t*>(slice.bytes), slice.size);
    if (element.size() > LongMessages::longest_copied && queues_ && !hash_.has_start()) {
      queues_->long_messages.push(element, false);
      has_lent = true;
    } else {
      add(element, false);
    }
  }
  if (has_lent && queues_) queues_->long_messages.finish();
}

const gfjit_stream* Multiset::add_streams(std::span<const gfjit_stream> streams) noexcept {
  PointWords before;
  std::copy_n(sum(), curve.point_words(), before.begin());
  StreamReader reader;
  std::array<std::uint8_t, LongMessages::longest_copied> room;
  for (const gfjit_stream& stream : streams) {
    Bytes piece = reader.fill(stream, room);
    if (piece.size() == room.size() && queues_ && !hash_.has_start()) {
      queues_->long_messages.push(piece, stream, reader);
      continue;
    }
    for (; piece.size() == room.size(); piece = reader.fill(stream, room)) append(piece);
    add_alone(piece, false);
  }
  if (queues_) queues_->long_messages.finish();
  explicit_bzero(room.data(), room.size());
  if (reader.failed != nullptr) assign(before.data());
  return reader.failed;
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

void Multiset::assign(const Word* point) noexcept {
  sum();  // empties the buffers
  hash_.drop_start();
  std::copy_n(point, curve.point_words(), sum_.data());
}

const Word* Multiset::sum() noexcept {
  if (queues_) queues_->flush();
  if (batch_) batch_->drain(sum_.data());
  return sum_.data();
}

}  // namespace gfjit::curve
