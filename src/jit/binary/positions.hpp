// A position in a polynomial, counted in bytes, for each byte of a vector.
#pragma once

#include <algorithm>
#include <array>
#include <bit>

#include "jit/ir/byte_mask.hpp"

namespace gfjit::jit {

// Neighbouring bytes mostly hold neighbouring positions, so work is done a run at a time.
class Positions {
 public:
  static constexpr int none = -1;  // the byte is unused, and may hold anything
  static constexpr int zero = -2;  // in a request: the byte must be zero

  // `count` bytes from `byte` on, with consecutive positions.
  struct Run {
    int byte;
    int count;
    int position;
  };

  explicit Positions(int width) : width_(width) {}
  // first, first + 1 and so on.
  static Positions run(int width, int first) {
    Positions positions(width);
    positions.set({0, width, first});
    return positions;
  }

  [[nodiscard]] int width() const { return width_; }
  // The bytes that have a position.
  [[nodiscard]] ByteMask used() const { return used_; }
  // All but those that may hold anything.
  [[nodiscard]] ByteMask required() const { return used_ | zeros_; }
  int operator[](int byte) const {
    if (contains(used_, byte)) return offset(byte) + byte;
    return contains(zeros_, byte) ? zero : none;
  }

  // In rising order, over those of the bytes that have a position.
  template <class Visit>
  void for_each_run(ByteMask bytes, Visit visit) const {
    bytes &= used_;
    ByteMask firsts = bytes & (starts_ | ~(bytes << 1));
    ByteMask lasts = bytes & (firsts | ~bytes) >> 1;
    lasts |= bytes & ~(~ByteMask{0} >> 1);
    for (; firsts != 0; firsts &= firsts - 1, lasts &= lasts - 1) {
      const int byte = std::countr_zero(firsts);
      visit(Run{byte, std::countr_zero(lasts) + 1 - byte, offset(byte) + byte});
    }
  }

  // The bytes whose positions are from `first` up to `end`.
  [[nodiscard]] ByteMask between(int first, int end) const;
  // Whether the bytes all have positions, as far apart as they are themselves.
  [[nodiscard]] bool is_in_step(ByteMask bytes) const;
  // Whether both give each of the bytes the same position, or none.
  [[nodiscard]] bool agrees_with(const Positions& other, ByteMask bytes) const {
    if (((used_ ^ other.used_) & bytes) != 0) return false;
    bytes &= used_;
    for (bytes &= starts_ | other.starts_ | ~(bytes << 1); bytes != 0; bytes &= bytes - 1) {
      const int byte = std::countr_zero(bytes);
      if (offset(byte) != other.offset(byte)) return false;
    }
    return true;
  }

  friend bool operator==(const Positions& a, const Positions& b) {
    return a.width_ == b.width_ && a.zeros_ == b.zeros_ && a.agrees_with(b, ~ByteMask{0});
  }

  void widen(int width) { width_ = std::max(width_, width); }
  void set(Run run);
  // The position may be `none` or `zero`.
  void set(int byte, int position);
  void require_zeros(ByteMask bytes) {
    used_ &= ~bytes;
    zeros_ |= bytes;
  }
  void clear(ByteMask bytes) {
    used_ &= ~bytes;
    zeros_ &= ~bytes;
  }
  // Adds to every position, and clears those that fall below 0.
  void move(int distance);

 private:
  [[nodiscard]] int offset(int byte) const {
    return origin_ + offsets_[static_cast<std::size_t>(byte)];
  }

  int width_;
  int origin_ = 0;
  ByteMask used_ = 0;
  ByteMask zeros_ = 0;
  ByteMask starts_ = 0;  // every used byte whose offset may differ from that of the used one below
  std::array<int, max_vector_bytes> offsets_{};  // a used byte i is at origin_ + offsets_[i] + i
};

}  // namespace gfjit::jit
