// The C ABI of multisets. The calls that are not `guarded` throw nothing, and succeed without the
// heap.
#include <gfjit/curve.h>

#include <algorithm>

#include "curve/api/handle.hpp"
#include "curve/multiset/digest.hpp"
#include "curve/multiset/multiset.hpp"
#include "curve/multiset/saved_state.hpp"

using namespace gfjit;
using namespace gfjit::runtime;

struct gfjit_multiset : curve::Multiset {
  using Multiset::Multiset;

  [[nodiscard]] const std::string& curve_name() const { return curve.parameters.name; }
  [[nodiscard]] std::size_t digest_bytes() const { return curve.arithmetic.shape.bytes(); }
  curve::DigestBytes digest() {
    curve::DigestBytes bytes{};
    write_digest({bytes.data(), digest_bytes()}, curve, sum());
    return bytes;
  }
};

namespace {

curve::Bytes as_bytes(const void* bytes, size_t size) {
  return {static_cast<const std::uint8_t*>(bytes), size};
}

bool lacks_bytes(const gfjit_multiset* set, const void* bytes, size_t size) {
  if (set != nullptr && (bytes != nullptr || size == 0)) [[likely]]
    return false;
  return has_null({{set, "set"}, {bytes, "bytes"}});
}

gfjit_status check_alike(const gfjit_multiset& set, const char* subject,
                         std::string_view curve_name, const curve::Scheme& scheme) {
  if (set.curve_name() == curve_name && set.scheme() == scheme) return GFJIT_OK;
  return guarded([&] {
    throw Failure(GFJIT_ERROR_MISMATCH,
                  std::string(subject) + " is for " + describe(curve_name, scheme) +
                      ", but this multiset for " + describe(set.curve_name(), set.scheme()));
  });
}

gfjit_status check_pair(const gfjit_multiset* set, const gfjit_multiset* other) {
  if (has_null({{set, "set"}, {other, "other"}})) return GFJIT_ERROR_ARGUMENT;
  return check_alike(*set, "the other multiset", other->curve_name(), other->scheme());
}

gfjit_status merge_pair(gfjit_multiset* set, gfjit_multiset* other, bool negates) {
  const gfjit_status status = check_pair(set, other);
  if (status == GFJIT_OK) set->merge(*other, negates);
  return status;
}

gfjit_status fail_as_length(gfjit_status status, const gfjit_multiset& set, size_t size) {
  return fail_with(status, "the digest's length is %zu, and on the curve %.60s it is %zu bytes",
                   size, set.curve_name().c_str(), set.digest_bytes());
}

}  // namespace

gfjit_status gfjit_multiset_init(gfjit_multiset** set, const gfjit_curve* curve, uint32_t hash,
                                 uint32_t flags) {
  return hand_out(set, "set", [&] {
    require(curve, "curve");
    if (hash > GFJIT_MULTISET_BLAKE2B)
      throw std::invalid_argument("there is no hash " + std::to_string(hash));
    if ((flags & ~(GFJIT_MULTISET_COMPATIBLE | GFJIT_MULTISET_UNBUFFERED)) != 0)
      throw std::invalid_argument("the flags have the unknown value " + std::to_string(flags));
    const curve::Scheme scheme{static_cast<curve::Hash>(hash),
                               (flags & GFJIT_MULTISET_COMPATIBLE) != 0};
    return new gfjit_multiset(curve->curve, scheme, (flags & GFJIT_MULTISET_UNBUFFERED) == 0);
  });
}

void gfjit_multiset_free(gfjit_multiset* set) {
  const DeferredCancellation deferred;
  delete set;
}

gfjit_status gfjit_multiset_add(gfjit_multiset* set, const void* bytes, size_t size) {
  if (lacks_bytes(set, bytes, size)) return GFJIT_ERROR_ARGUMENT;
  set->add(as_bytes(bytes, size), false);
  return GFJIT_OK;
}

gfjit_status gfjit_multiset_remove(gfjit_multiset* set, const void* bytes, size_t size) {
  if (lacks_bytes(set, bytes, size)) return GFJIT_ERROR_ARGUMENT;
  set->add(as_bytes(bytes, size), true);
  return GFJIT_OK;
}

gfjit_status gfjit_multiset_add_times(gfjit_multiset* set, const void* bytes, size_t size,
                                      int64_t count) {
  if (lacks_bytes(set, bytes, size)) return GFJIT_ERROR_ARGUMENT;
  set->add_times(as_bytes(bytes, size), count);
  return GFJIT_OK;
}

gfjit_status gfjit_multiset_add_many(gfjit_multiset* set, const gfjit_slice* elements,
                                     size_t count) {
  if (has_null({{set, "set"}}) || (count > 0 && has_null({{elements, "elements"}})))
    return GFJIT_ERROR_ARGUMENT;
  for (size_t i = 0; i < count; ++i) {
    if (elements[i].bytes == nullptr && elements[i].size > 0)
      return fail_with(GFJIT_ERROR_ARGUMENT, "the bytes of element %zu are null", i);
  }
  set->add_many({elements, count});
  return GFJIT_OK;
}

gfjit_status gfjit_multiset_add_streams(gfjit_multiset* set, const gfjit_stream* streams,
                                        size_t count) {
  if (has_null({{set, "set"}}) || (count > 0 && has_null({{streams, "streams"}})))
    return GFJIT_ERROR_ARGUMENT;
  for (size_t i = 0; i < count; ++i) {
    if (streams[i].read == nullptr)
      return fail_with(GFJIT_ERROR_ARGUMENT, "the function of stream %zu is null", i);
  }
  const gfjit_stream* const failed = set->add_streams({streams, count});
  return failed == nullptr
             ? GFJIT_OK
             : fail_with(GFJIT_ERROR_FILE, "stream %td could not be read", failed - streams);
}

gfjit_status gfjit_multiset_append(gfjit_multiset* set, const void* bytes, size_t size) {
  if (lacks_bytes(set, bytes, size)) return GFJIT_ERROR_ARGUMENT;
  set->append(as_bytes(bytes, size));
  return GFJIT_OK;
}

gfjit_status gfjit_multiset_clear(gfjit_multiset* set) {
  if (has_null({{set, "set"}})) return GFJIT_ERROR_ARGUMENT;
  set->assign(curve::PointWords().data());
  return GFJIT_OK;
}

gfjit_status gfjit_multiset_merge(gfjit_multiset* set, gfjit_multiset* other) {
  return merge_pair(set, other, false);
}

gfjit_status gfjit_multiset_subtract(gfjit_multiset* set, gfjit_multiset* other) {
  return merge_pair(set, other, true);
}

gfjit_status gfjit_multiset_equal(gfjit_multiset* set, bool* equal, gfjit_multiset* other) {
  if (has_null({{equal, "equal"}})) return GFJIT_ERROR_ARGUMENT;
  if (const gfjit_status status = check_pair(set, other); status != GFJIT_OK) return status;
  const curve::DigestBytes own = set->digest();
  const curve::DigestBytes others = other->digest();
  std::uint64_t difference = 0;
  for (size_t i = 0; i < set->digest_bytes(); ++i) difference |= field::opaque(own[i] ^ others[i]);
  *equal = difference == 0;
  return GFJIT_OK;
}

size_t gfjit_multiset_digest_bytes(const gfjit_multiset* set) {
  return set == nullptr ? 0 : set->digest_bytes();
}

gfjit_status gfjit_multiset_digest(gfjit_multiset* set, void* digest, size_t size) {
  if (has_null({{set, "set"}, {digest, "digest"}})) return GFJIT_ERROR_ARGUMENT;
  if (size != set->digest_bytes()) return fail_as_length(GFJIT_ERROR_ARGUMENT, *set, size);
  write_digest({static_cast<std::uint8_t*>(digest), size}, set->curve, set->sum());
  return GFJIT_OK;
}

gfjit_status gfjit_multiset_load_digest(gfjit_multiset* set, const void* digest, size_t size) {
  if (has_null({{set, "set"}})) return GFJIT_ERROR_ARGUMENT;
  if (size != set->digest_bytes()) return fail_as_length(GFJIT_ERROR_DIGEST, *set, size);
  if (has_null({{digest, "digest"}})) return GFJIT_ERROR_ARGUMENT;
  curve::PointWords point;
  const curve::DigestFault fault = read_digest(point.data(), set->curve, as_bytes(digest, size));
  if (fault != curve::DigestFault::none) return fail(GFJIT_ERROR_DIGEST, cause_of(fault));
  set->assign(point.data());
  return GFJIT_OK;
}

gfjit_status gfjit_multiset_save(char** text, gfjit_multiset* set) {
  return hand_out(text, "text", [&] {
    require(set, "set");
    const curve::DigestBytes digest = set->digest();
    return copy_of(curve::write_state(
        {set->curve_name(), set->scheme(), {digest.data(), digest.data() + set->digest_bytes()}}));
  });
}

gfjit_status gfjit_multiset_resume(gfjit_multiset* set, const char* text, size_t size) {
  curve::SavedState state;
  gfjit_status status = guarded([&] {
    require(set, "set");
    if (size > 0) require(text, "text");
    try {
      state = curve::read_state({text, size});
    } catch (const curve::DamagedState& fault) {
      throw Failure(GFJIT_ERROR_DIGEST, fault.what());
    }
  });
  if (status == GFJIT_OK) status = check_alike(*set, "the saved state", state.curve, state.scheme);
  if (status != GFJIT_OK) return status;
  return gfjit_multiset_load_digest(set, state.digest.data(), state.digest.size());
}
