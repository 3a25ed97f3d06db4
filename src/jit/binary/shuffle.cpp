#include "jit/binary/shuffle.hpp"

#include <algorithm>
#include <bit>
#include <optional>

#include "jit/ir/scratch.hpp"

namespace gfjit::jit {
namespace {

// These bytes of one lane, in every lane.
constexpr ByteMask in_every_lane(ByteMask bytes) { return bytes * 0x0001000100010001; }

// A shuffle of one or two vectors. Bytes of the second are numbered from `second`.
class Shuffle {
 public:
  static constexpr int second = max_vector_bytes;

  Shuffle(const Builder& code, const Selection& selection, int width)
      : sources_{selection.source, selection.source},
        width_(width),
        required_(selection.required),
        used_(selection.taken),
        shifts_(selection.shifts) {
    zeros_.fill(code.zeros(selection.source));
    if ((selection.read & zeros_[0]) != 0) {
      for_each_byte(used_, [&](int i) {
        if (contains(zeros_[0], from(i))) used_ ^= ByteMask{1} << i;
      });
    }
    stays_in_lanes_ = crossing_bytes(shifts_, used_, width) == 0;
  }

  // Those of the bytes that come from another lane.
  static ByteMask crossing_bytes(const VectorBytes& shifts, ByteMask bytes, int width) {
    return bytes & ~bytes_where(width, [&](int first) {
             return ((lane_at(shifts, first) + counting_from(0)) & 0xf0) == 0;
           });
  }

  [[nodiscard]] bool is_empty() const { return used_ == 0; }
  [[nodiscard]] Value source() const { return sources_[0]; }
  [[nodiscard]] bool is_identity() const { return stays_in_lanes_ && misses(0, 0) == 0; }

  // Both at once. Nothing, unless one instruction does it at least as soon as two would.
  std::optional<Value> emit_with(Builder& code, const Shuffle& other) const {
    if ((used_ & other.used_) != 0) return std::nullopt;
    const Shuffle both = joined_with(other);
    if (!both.stays_in_lanes_) return both.permute(code, true);
    for (const int low : {0, second}) {
      if (const auto result = both.select_words(code, low)) return both.with_zeros(code, *result);
      if (const auto result = both.align_bytes(code, low)) return both.with_zeros(code, *result);
    }
    return std::nullopt;
  }

  Value emit_single(Builder& code) const {
    if (!stays_in_lanes_) return permute(code, false);
    if ((used_ & ~shifted_by(0)) == 0) return with_mask(code, source());
    const Constant control = constant_of_lanes(width_, [&](int first) {
      const Lane used = ones_at(used_, first);
      return (used & lane_from(first) % lane_bytes) | (~used & 0x80);
    });
    const Value result = code.emit(Op::shuffle_bytes, width_, {source(), code.constant(control)});
    code.declare_zeros(result, ~used_);
    return result;
  }

 private:
  static std::size_t index(int i) { return static_cast<std::size_t>(i); }
  [[nodiscard]] int from(int i) const { return (i + shifts_[index(i)]) & 0xff; }
  [[nodiscard]] Lane lane_from(int first) const {
    return lane_at(shifts_, first) + counting_from(first);
  }
  [[nodiscard]] Value source_at(int byte) const { return sources_[index(byte / second)]; }
  [[nodiscard]] ByteMask needed_zeros() const { return required_ & ~used_; }

  [[nodiscard]] Shuffle joined_with(const Shuffle& other) const {
    Shuffle both = *this;
    both.sources_[1] = other.sources_[0];
    both.zeros_[1] = other.zeros_[0];
    both.used_ |= other.used_;
    both.stays_in_lanes_ = stays_in_lanes_ && other.stays_in_lanes_;
    both.shifts_ = constant_of_lanes(width_, [&](int first) {
                     const Lane own = ones_at(used_, first);
                     return (own & lane_at(shifts_, first)) |
                            (~own & (lane_at(other.shifts_, first) + second));
                   }).bytes;
    return both;
  }

  [[nodiscard]] ByteMask shifted_by(int shift) const {
    return bytes_where(width_, [&](int first) {
      return lane_at(shifts_, first) == static_cast<std::uint8_t>(shift);
    });
  }

  // The bytes that come out wrong if each byte i is byte i + shift of a source, 0 or `second`.
  [[nodiscard]] ByteMask misses(int source, int shift) const {
    const ByteMask zeros = zeros_[index(source / second)];
    return (used_ & ~shifted_by(source + shift)) |
           (needed_zeros() & ~(shift >= 0 ? zeros >> shift : zeros << -shift));
  }

  Value with_mask(Builder& code, Value value) const {
    return code.mask(value,
                     constant_of_lanes(width_, [&](int first) { return ones_at(used_, first); }));
  }

  Value with_zeros(Builder& code, Value result) const {
    code.declare_zeros(result, needed_zeros());
    return result;
  }

  std::optional<Value> select_words(Builder& code, int low) const {
    std::uint64_t choice = 0;
    for (const int half : {0, word_bytes}) {
      const int source = half == 0 ? low : second - low;
      const ByteMask not_lower = misses(source, -half);
      const ByteMask not_upper = misses(source, word_bytes - half);
      for (int first = half; first < width_; first += lane_bytes) {
        const ByteMask word = byte_range(first, word_bytes);
        if ((not_lower & word) == 0) continue;
        if ((not_upper & word) != 0) return std::nullopt;
        choice |= std::uint64_t{1} << first / word_bytes;
      }
    }
    return code.emit(Op::select_words, width_, {source_at(low), source_at(second - low)}, choice);
  }

  std::optional<Value> align_bytes(Builder& code, int low) const {
    const int shift = shifts_[index(std::countr_zero(used_))] % lane_bytes;
    const ByteMask from_low = in_every_lane(first_bytes(lane_bytes - shift));
    if ((misses(low, shift) & from_low) != 0 ||
        (misses(second - low, shift - lane_bytes) & ~from_low) != 0)
      return std::nullopt;
    return code.emit(Op::align_bytes, width_, {source_at(second - low), source_at(low)},
                     static_cast<std::uint64_t>(shift));
  }

  [[nodiscard]] bool moves_whole_words() const {
    for (int first = 0; first < width_; first += word_bytes) {
      const ByteMask word = byte_range(first, word_bytes);
      if ((used_ & word) == 0) continue;
      const int taken = from(std::countr_zero(used_ & word)) / word_bytes * word_bytes;
      if ((misses(taken / second * second, taken % second - first) & word) != 0) return false;
    }
    return true;
  }

  // The first element of the sources that is known to be zero.
  [[nodiscard]] std::optional<int> zero_element(int width, int element) const {
    for (const int source : {0, second}) {
      ByteMask zeros = zeros_[index(source / second)] & first_bytes(width);
      if (element == word_bytes) {
        for (const int step : {4, 2, 1}) zeros &= zeros >> step;
        zeros &= in_every_lane(0x0101);
      }
      if (zeros != 0) return source + std::countr_zero(zeros);
    }
    return std::nullopt;
  }

  // The result's width, or more if the sources are read beyond it.
  [[nodiscard]] int permute_width() const {
    int width = width_;
    const auto lies_beyond = [&](int first) {
      return (lane_from(first) & static_cast<std::uint8_t>(second - width)) != 0;
    };
    while (width < max_vector_bytes && (used_ & bytes_where(width_, lies_beyond)) != 0) width *= 2;
    return width;
  }

  // The elements that are not used take `filler`. The second source follows the first's `width`.
  [[nodiscard]] Constant permute_indices(int width, int element, int filler) const {
    Constant indices;
    if (element == 1) {
      indices = constant_of_lanes(width_, [&](int first) {
        const Lane used = ones_at(used_, first);
        const Lane taken = (used & lane_from(first)) | (~used & static_cast<std::uint8_t>(filler));
        return taken / second * static_cast<std::uint8_t>(width) + taken % second;
      });
    } else {
      for (int first = 0; first < width_; first += word_bytes) {
        const ByteMask used = used_ & byte_range(first, word_bytes);
        const int taken = used != 0 ? from(std::countr_zero(used)) : filler;
        indices.bytes[index(first)] =
            static_cast<std::uint8_t>((taken / second * width + taken % second) / word_bytes);
      }
    }
    indices.width = width;
    return indices;
  }

  // Zeros come from a source rather than from a mask register, whose loading takes a shuffle's
  // place. If both sources are taken and neither has any, a mask follows.
  Value permute(Builder& code, bool is_double) const {
    const int width = permute_width();
    const bool needs_zeros = needed_zeros() != 0;
    // Whole words are quicker to permute than bytes on some cores.
    int element = moves_whole_words() ? word_bytes : 1;
    if (needs_zeros && !zero_element(width, element) && zero_element(width, 1)) element = 1;
    std::array<Value, 2> sources = sources_;
    std::optional<int> zeros = zero_element(width, element);
    const bool masks = needs_zeros && !zeros && is_double;
    if (needs_zeros && !zeros && !is_double) {
      is_double = true;
      sources[1] = code.constant({.width = width});
      zeros = second;
    }
    const Value control = code.constant(permute_indices(width, element, zeros.value_or(0)));
    const Value result = is_double
                             ? code.emit(element == 1 ? Op::permute_bytes_2 : Op::permute_words_2,
                                         width, {control, sources[0], sources[1]})
                             : code.emit(element == 1 ? Op::permute_bytes : Op::permute_words,
                                         width, {control, source()});
    if (masks) return with_mask(code, result);
    return with_zeros(code, result);
  }

  std::array<Value, 2> sources_;
  std::array<ByteMask, 2> zeros_{};
  int width_;
  bool stays_in_lanes_ = false;
  ByteMask required_;
  ByteMask used_;  // the bytes of the result that come from a source
  VectorBytes shifts_;
};

constexpr ByteMask with_lanes_swapped(ByteMask bytes) {
  return (bytes >> lane_bytes & 0xffff) | (bytes & 0xffff) << lane_bytes;
}

// Without full permutes, a vector has two lanes at most. What must cross between them is taken
// from a copy with its lanes swapped.
Selection from_swapped_lanes(Builder& code, const Selection& selection, ByteMask crossing) {
  const Value swapped = code.emit(Op::swap_lanes, 2 * lane_bytes, {selection.source});
  code.declare_zeros(swapped, with_lanes_swapped(code.zeros(selection.source)));
  const Constant shifts = constant_of_lanes(2 * lane_bytes, [&](int first) {
    return ((lane_at(selection.shifts, first) + counting_from(first)) ^ lane_bytes) -
           counting_from(first);
  });
  return {swapped, selection.required, crossing, with_lanes_swapped(selection.read), shifts.bytes};
}

}  // namespace

Value sum_selections(Builder& code, std::span<const Selection> selections, int width) {
  Scratch scratch;
  std::pmr::vector<Selection> split(&scratch);
  if (!code.target().has_full_permutes()) {
    split.reserve(2 * selections.size());
    split.assign(selections.begin(), selections.end());
    for (std::size_t k = 0; k < selections.size(); ++k) {
      const ByteMask crossing = Shuffle::crossing_bytes(split[k].shifts, split[k].taken, width);
      if (crossing == 0) continue;
      split[k].taken &= ~crossing;
      split.push_back(from_swapped_lanes(code, selections[k], crossing));
    }
    selections = split;
  }

  auto parts = scratch.list<Value>(selections.size());
  auto shuffles = scratch.list<Shuffle>(selections.size());
  auto waiting = scratch.list<const Shuffle*>(selections.size());  // the next to go is last
  // Sources that are ready together pair up, so that a late one holds back no early one.
  const auto ready = [&](const Shuffle* shuffle) { return code.ready(shuffle->source()); };
  for (const Selection& selection : selections) {
    const Shuffle& shuffle = shuffles.emplace_back(code, selection, width);
    if (shuffle.is_empty()) continue;
    if (shuffle.is_identity()) {
      parts.push_back(shuffle.source());
    } else {
      waiting.insert(std::ranges::upper_bound(waiting, ready(&shuffle), std::greater(), ready),
                     &shuffle);
    }
  }
  while (!waiting.empty()) {
    const Shuffle& shuffle = *waiting.back();
    waiting.pop_back();
    std::optional<Value> part;
    for (std::size_t k = waiting.size(); k-- > 0 && !part;) {
      part = shuffle.emit_with(code, *waiting[k]);
      if (part) waiting.erase(waiting.begin() + static_cast<std::ptrdiff_t>(k));
    }
    parts.push_back(part ? *part : shuffle.emit_single(code));
  }
  return code.sum(parts, width);
}

}  // namespace gfjit::jit
