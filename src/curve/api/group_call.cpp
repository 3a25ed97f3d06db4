#include "curve/api/group_call.hpp"

#include "curve/api/handle.hpp"
#include "curve/protocol/secrets.hpp"

namespace gfjit::curve {

using runtime::fail_with;

GroupCall::GroupCall(const gfjit_curve* curve, std::initializer_list<Input> inputs) noexcept {
  status = GFJIT_ERROR_ARGUMENT;
  if (runtime::has_null({{curve, "curve"}})) return;
  for (const auto& [slice, name] : inputs) {
    if (slice.size > 0 && runtime::has_null({{slice.bytes, name}})) return;
  }
  name_ = curve->curve.parameters.name.c_str();
  if (!curve->group) {
    fail_with(
        status,
        "%.60s has no points or keys here: only the K- and B- curves, sect193r1 and sect239k1 do",
        name_);
    return;
  }
  group_ = &*curve->group;
  status = GFJIT_OK;
}

void GroupCall::check_output(void* out, std::size_t* size, std::size_t room) noexcept {
  out_ = out;
  size_ = size;
  if (runtime::has_null({{out, "out"}, {size, "size"}})) {
    status = GFJIT_ERROR_ARGUMENT;
  } else if (*size < room) {
    status = fail_with(GFJIT_ERROR_ARGUMENT, "the output needs room for %zu bytes, but has %zu",
                       room, *size);
  }
}

void GroupCall::judge(PointFault fault, const Input& input) noexcept {
  const auto& [slice, name] = input;
  const auto refuse = [&](const char* cause) {
    status = fail_with(GFJIT_ERROR_POINT, "%s %s", name, cause);
  };
  switch (fault) {
    case PointFault::none:
      return;
    case PointFault::length:
      status = fail_with(GFJIT_ERROR_POINT,
                         "%s has length %zu, but a point on %s has %zu bytes (04, x and y), %zu "
                         "bytes (02 or 03, and x) or one (00)",
                         name, slice.size, name_, group().points.encoded_bytes(false),
                         group().points.encoded_bytes(true));
      return;
    case PointFault::form:
      // The byte is not shown, since it may be a private key's in the wrong place.
      return refuse("does not start with 00, 02, 03, 04, 06 or 07, as a point does");
    case PointFault::range:
      return refuse("has a coordinate that is too large for the field");
    case PointFault::off_curve:
      return refuse("is not on the curve");
    case PointFault::hybrid_bit:
      return refuse("is hybrid, but its first byte does not agree with its y");
    case PointFault::identity:
      return refuse("is the point at infinity");
    case PointFault::subgroup:
      return refuse("is not in the subgroup of prime order");
  }
}

GroupCall& GroupCall::read_point(Point& point, const Input& input) noexcept {
  if (*this) judge(group().points.decode(point, bytes_in(input.first)), input);
  return *this;
}

GroupCall& GroupCall::read_public_key(Point& point, gfjit_slice key) noexcept {
  if (*this) judge(group().points.decode_key(point, bytes_in(key)), {key, "the public key"});
  return *this;
}

GroupCall& GroupCall::read_private_key(Integer& scalar, gfjit_slice key) noexcept {
  if (!*this) return *this;
  const Scalars& scalars = group().scalars;
  scalar = scalars.low_bytes(bytes_in(key));
  return require(reveal(scalars.is_in_range(bytes_in(key))), GFJIT_ERROR_KEY,
                 "the private key is 0, or not below the group's order");
}

GroupCall& GroupCall::require(bool holds, gfjit_status fault, const char* cause) noexcept {
  if (*this && !holds) status = runtime::fail(fault, cause);
  return *this;
}

std::uint8_t* GroupCall::write(std::size_t length) const noexcept {
  *size_ = length;
  return static_cast<std::uint8_t*>(out_);
}

gfjit_status GroupCall::write_scalar(const Integer& scalar) const noexcept {
  const std::size_t length = group().scalars.bytes;
  write_integer({write(length), length}, scalar);
  return GFJIT_OK;
}

gfjit_status GroupCall::write_point(const Point& point, bool is_compressed) const noexcept {
  const Points& points = group().points;
  if (reveal(points.is_finite(point))) {
    points.encode(write(points.encoded_bytes(is_compressed)), point, is_compressed);
  } else {
    *write(1) = 0;
  }
  return GFJIT_OK;
}

}  // namespace gfjit::curve
