// The state of an elliptic curve multiset hash. Only its constructor allocates.
#pragma once

#include <gfjit/curve.h>

#include <cstdint>
#include <optional>
#include <span>

#include "curve/multiset/element_queues.hpp"

namespace gfjit::curve {

class Multiset {
 public:
  // `of_curve` outlives it. Without buffers, each element is added at once.
  Multiset(const Curve& of_curve, const Scheme& scheme, bool has_buffers);

  [[nodiscard]] const Scheme& scheme() const { return hash_.scheme; }

  // Bytes that come before those of the next element.
  void append(Bytes start) noexcept { hash_.append(start); }
  void add(Bytes element, bool negates) noexcept {
    if (!queues_ || hash_.has_start() || !queues_->push(element, negates))
      add_alone(element, negates);
  }
  void add_many(std::span<const gfjit_slice> elements) noexcept;
  // Gives the stream that failed, if one did. It has then added none.
  const gfjit_stream* add_streams(std::span<const gfjit_stream> streams) noexcept;
  // The time depends on the count.
  void add_times(Bytes element, std::int64_t count) noexcept;
  // `other` has the same curve and scheme, and may be this one.
  void merge(Multiset& other, bool negates) noexcept;

  // Puts a projective point in the place of all so far, and drops what was appended.
  void assign(const Word* point) noexcept;
  // The projective sum of all so far.
  const Word* sum() noexcept;

  const Curve& curve;

 private:
  void add_alone(Bytes element, bool negates) noexcept;

  ElementHash hash_;
  Buffer<Word> sum_;
  std::optional<Batch> batch_;
  std::optional<ElementQueues> queues_;
};

}  // namespace gfjit::curve
