// What the C ABI's calls on points and keys share: checking arguments, and writing results. Nothing
// here throws or uses the heap.
#pragma once

#include <gfjit/curve.h>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <utility>

#include "curve/group/group.hpp"

namespace gfjit::curve {

inline ByteSpan bytes_in(gfjit_slice slice) {
  return {static_cast<const std::uint8_t*>(slice.bytes), slice.size};
}

// Each step does nothing once one has failed. The first failure has recorded its cause.
class GroupCall {
 public:
  using Input = std::pair<gfjit_slice, const char*>;  // with its name

  GroupCall(const gfjit_curve* curve, std::initializer_list<Input> inputs) noexcept;

  explicit operator bool() const { return status == GFJIT_OK; }
  // Once no step has failed.
  [[nodiscard]] const Group& group() const { return *group_; }

  // `room` says how long the output may be.
  template <class Room>
  GroupCall& output(void* out, std::size_t* size, Room room) noexcept {
    if (*this) check_output(out, size, room(group()));
    return *this;
  }
  GroupCall& point_output(void* out, std::size_t* size, bool is_compressed = false) noexcept {
    return output(out, size,
                  [&](const Group& of) { return of.points.encoded_bytes(is_compressed); });
  }
  GroupCall& scalar_output(void* out, std::size_t* size) noexcept {
    return output(out, size, [](const Group& of) { return of.scalars.bytes; });
  }
  GroupCall& read_point(Point& point, const Input& input) noexcept;
  GroupCall& read_public_key(Point& point, gfjit_slice key) noexcept;
  // It reveals only whether the key is valid.
  GroupCall& read_private_key(Integer& scalar, gfjit_slice key) noexcept;
  GroupCall& require(bool holds, gfjit_status fault, const char* cause) noexcept;

  // Where an output of this length goes.
  std::uint8_t* write(std::size_t length) const noexcept;
  gfjit_status write_scalar(const Integer& scalar) const noexcept;
  // It reveals only whether the point is O, unless it compresses.
  gfjit_status write_point(const Point& point, bool is_compressed = false) const noexcept;

  gfjit_status status = GFJIT_OK;

 private:
  void check_output(void* out, std::size_t* size, std::size_t room) noexcept;
  void judge(PointFault fault, const Input& input) noexcept;

  const Group* group_ = nullptr;
  const char* name_ = nullptr;  // of the curve
  void* out_ = nullptr;
  std::size_t* size_ = nullptr;
};

}  // namespace gfjit::curve
