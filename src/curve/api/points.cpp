// The C ABI of points and their multiples.
#include <gfjit/curve.h>

#include "curve/api/group_call.hpp"
#include "curve/api/handle.hpp"
#include "curve/protocol/secrets.hpp"

using namespace gfjit;
using curve::bytes_in;
using curve::GroupCall;

size_t gfjit_scalar_bytes(const gfjit_curve* curve) {
  return curve != nullptr && curve->group ? curve->group->scalars.bytes : 0;
}

uint32_t gfjit_curve_cofactor(const gfjit_curve* curve) {
  return curve != nullptr && curve->group ? curve->group->points.cofactor : 0;
}

gfjit_status gfjit_curve_order(const gfjit_curve* curve, void* out, size_t* size) {
  GroupCall call(curve, {});
  if (!call.scalar_output(out, size)) return call.status;
  return call.write_scalar(call.group().scalars.order);
}

gfjit_status gfjit_point_convert(const gfjit_curve* curve, void* out, size_t* size, gfjit_slice p,
                                 uint32_t form) {
  GroupCall call(curve, {{p, "p"}});
  const bool is_compressed = form == GFJIT_POINT_COMPRESSED;
  curve::Point point;
  call.require(is_compressed || form == GFJIT_POINT_UNCOMPRESSED, GFJIT_ERROR_ARGUMENT,
               "the form is no gfjit_point_form");
  if (!call.point_output(out, size, is_compressed).read_point(point, {p, "P"})) return call.status;
  return call.write_point(point, is_compressed);
}

gfjit_status gfjit_point_add(const gfjit_curve* curve, void* out, size_t* size, gfjit_slice p,
                             gfjit_slice q) {
  GroupCall call(curve, {{p, "p"}, {q, "q"}});
  curve::Point sum;
  curve::Point term;
  if (!call.point_output(out, size).read_point(sum, {p, "P"}).read_point(term, {q, "Q"}))
    return call.status;
  call.group().points.add(sum, term, call.group().variable.invert);
  return call.write_point(sum);
}

gfjit_status gfjit_point_multiply(const gfjit_curve* curve, void* out, size_t* size, gfjit_slice k,
                                  gfjit_slice p) {
  GroupCall call(curve, {{k, "k"}, {p, "p"}});
  curve::Point point;
  if (!call.point_output(out, size).read_point(point, {p, "P"})) return call.status;
  const curve::Group& group = call.group();
  return leaving_no_traces(group, [&] {
    curve::Point product;
    group.multiply(product, group.constant, bytes_in(k), point);
    return call.write_point(product);
  });
}

gfjit_status gfjit_point_multiply_base(const gfjit_curve* curve, void* out, size_t* size,
                                       gfjit_slice k) {
  GroupCall call(curve, {{k, "k"}});
  if (!call.point_output(out, size)) return call.status;
  const curve::Group& group = call.group();
  return leaving_no_traces(group, [&] {
    curve::Point product;
    group.multiply_generator(product, group.constant, bytes_in(k));
    return call.write_point(product);
  });
}

gfjit_status gfjit_point_multiply_var(const gfjit_curve* curve, void* out, size_t* size,
                                      gfjit_slice k, gfjit_slice p) {
  GroupCall call(curve, {{k, "k"}, {p, "p"}});
  curve::Point point;
  if (!call.point_output(out, size).read_point(point, {p, "P"})) return call.status;
  curve::Point product;
  call.group().multiply(product, call.group().variable, bytes_in(k), point);
  return call.write_point(product);
}

gfjit_status gfjit_point_multiply_base_var(const gfjit_curve* curve, void* out, size_t* size,
                                           gfjit_slice k) {
  GroupCall call(curve, {{k, "k"}});
  if (!call.point_output(out, size)) return call.status;
  curve::Point product;
  call.group().multiply_generator(product, call.group().variable, bytes_in(k));
  return call.write_point(product);
}

gfjit_status gfjit_point_multiply_both_var(const gfjit_curve* curve, void* out, size_t* size,
                                           gfjit_slice k, gfjit_slice l, gfjit_slice q) {
  GroupCall call(curve, {{k, "k"}, {l, "l"}, {q, "q"}});
  curve::Point point;
  if (!call.point_output(out, size).read_point(point, {q, "Q"})) return call.status;
  curve::Point product;
  call.group().multiply_both(product, call.group().variable, bytes_in(k), bytes_in(l), point);
  return call.write_point(product);
}
