// The state of an elliptic curve multiset hash. Only its constructor allocates.
#pragma once

#include <cstdint>
#include <memory>

#include "curve/element_queues.hpp"

namespace gfjit::curve {

class Multiset {
 public:
  // `of_curve` outlives it. Without lanes, it has no buffers, and each element is added at once.
  Multiset(const Curve& of_curve, const Scheme& scheme, LaneHash in_lanes);

  [[nodiscard]] const Scheme& scheme() const { return hash_.scheme; }

  // Bytes that come before those of the next element.
  void append(Bytes start) noexcept { hash_.append(start); }
  void add(Bytes element, bool negates) noexcept {
    if (!buffers_ || hash_.has_start() || !buffers_->queues.push(element, negates))
      add_alone(element, negates);
  }
  // The time depends on the count.
  void add_times(Bytes element, std::int64_t count) noexcept;
  // `other` has the same curve and scheme, and may be this one.
  void merge(Multiset& other, bool negates) noexcept;

  // The projective sum of all so far, which the caller may change.
  Word* sum() noexcept;

  const Curve& curve;

 private:
  struct Buffers {
    Buffers(const Curve& of_curve, const ElementHash& hash, LaneHash in_lanes)
        : batch(of_curve), queues(hash, in_lanes, batch) {}

    Batch batch;
    ElementQueues queues;
  };

  void add_alone(Bytes element, bool negates) noexcept;

  ElementHash hash_;
  Buffer<Word> sum_;
  std::unique_ptr<Buffers> buffers_;
};

}  // namespace gfjit::curve
