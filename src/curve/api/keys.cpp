// The C ABI of keys, ECDH and ECDSA.
#include <gfjit/curve.h>

#include <algorithm>
#include <optional>

#include "curve/api/group_call.hpp"
#include "curve/protocol/der.hpp"
#include "curve/protocol/ecdsa.hpp"
#include "curve/protocol/secrets.hpp"
#include "runtime/api/c_boundary.hpp"
#include "runtime/calls/random.hpp"

using namespace gfjit;
using curve::bytes_in;
using curve::GroupCall;

namespace {

// A draw is in range about half the time at least, so a sound source fails once in 2^128.
constexpr int most_key_draws = 130;

curve::Sha sha_of(uint32_t hash) { return static_cast<curve::Sha>(hash - GFJIT_SHA1); }

GroupCall& digest_message(GroupCall& call, curve::ShaOutput& digest, uint32_t hash,
                          gfjit_slice message, uint32_t flags) {
  call.require(hash >= GFJIT_SHA1 && hash <= GFJIT_SHA512, GFJIT_ERROR_ARGUMENT,
               "the hash is no gfjit_sha");
  call.require((flags & ~(GFJIT_ECDSA_DER | GFJIT_ECDSA_PREHASHED)) == 0, GFJIT_ERROR_ARGUMENT,
               "a flag is unknown");
  if (!call) return call;
  digest.size = curve::sha_digest_bytes[static_cast<size_t>(sha_of(hash))];
  if ((flags & GFJIT_ECDSA_PREHASHED) == 0) {
    digest = hash_of(sha_of(hash), bytes_in(message));
  } else if (message.size == digest.size) {
    std::ranges::copy(bytes_in(message), digest.room.begin());
  } else {
    call.status = runtime::fail_with(GFJIT_ERROR_ARGUMENT,
                                     "a digest of that hash has %zu bytes, but this one has %zu",
                                     digest.size, message.size);
  }
  return call;
}

size_t signature_room(const curve::Scalars& scalars, uint32_t flags) {
  return (flags & GFJIT_ECDSA_DER) != 0 ? curve::longest_der(scalars.bits) : 2 * scalars.bytes;
}

gfjit_status write_signature(const GroupCall& call, const curve::Signature& signature,
                             uint32_t flags) {
  const size_t width = call.group().scalars.bytes;
  std::array<std::uint8_t, 2 * sizeof(curve::Integer)> room;
  const std::span raw(room.data(), 2 * width);
  curve::write_integer(raw.first(width), signature.r);
  curve::write_integer(raw.last(width), signature.s);
  std::uint8_t* const out = call.write(raw.size());
  if ((flags & GFJIT_ECDSA_DER) == 0) {
    std::ranges::copy(raw, out);
  } else {
    call.write(curve::write_der(out, {raw.first(width), raw.last(width)}));
  }
  return GFJIT_OK;
}

GroupCall& read_signature(GroupCall& call, curve::Signature& signature, curve::ByteSpan bytes,
                          uint32_t flags) {
  if (!call) return call;
  const curve::Scalars& scalars = call.group().scalars;
  std::optional<curve::NumberPair> numbers;
  if ((flags & GFJIT_ECDSA_DER) != 0) {
    numbers = curve::read_der(bytes);
    call.require(numbers.has_value(), GFJIT_ERROR_SIGNATURE,
                 "the signature is not two integers in strict DER");
  } else if (bytes.size() == 2 * scalars.bytes) {
    numbers.emplace(bytes.first(scalars.bytes), bytes.last(scalars.bytes));
  } else {
    call.status = runtime::fail_with(GFJIT_ERROR_SIGNATURE,
                                     "a raw signature has %zu bytes, but this one has %zu",
                                     2 * scalars.bytes, bytes.size());
  }
  if (!numbers) return call;
  const auto& [r, s] = *numbers;
  signature = {scalars.low_bytes(r), scalars.low_bytes(s)};
  return call.require((scalars.is_in_range(r) & scalars.is_in_range(s)) != 0, GFJIT_ERROR_SIGNATURE,
                      "the signature's r or s is 0, or not below the group's order");
}

gfjit_status agree(const gfjit_curve* curve, void* out, size_t* size, gfjit_slice private_key,
                   gfjit_slice public_key, bool takes_cofactor) {
  GroupCall call(curve, {{private_key, "private_key"}, {public_key, "public_key"}});
  curve::Point point;
  call.output(out, size, [](const curve::Group& of) { return of.points.coordinate_bytes(); });
  if (!call.read_public_key(point, public_key)) return call.status;
  const curve::Group& group = call.group();
  return leaving_no_traces(group, [&] {
    curve::Integer key;
    if (!call.read_private_key(key, private_key)) return call.status;
    for (unsigned factor = 1; takes_cofactor && factor < group.points.cofactor; factor *= 2)
      key = group.scalars.add(key, key);
    curve::Point shared;
    group.constant.times_point(shared, key, point.data());
    group.constant.to_affine(shared);
    group.points.write_x(call.write(group.points.coordinate_bytes()), shared);
    return GFJIT_OK;
  });
}

}  // namespace

gfjit_status gfjit_key_generate(const gfjit_curve* curve, void* out, size_t* size,
                                gfjit_random_fn random, void* context) {
  GroupCall call(curve, {});
  if (!call.scalar_output(out, size)) return call.status;
  const curve::Scalars& scalars = call.group().scalars;
  const runtime::DeferredCancellation deferred;
  return leaving_no_traces(call.group(), [&] {
    std::array<std::uint8_t, sizeof(curve::Integer)> bytes;
    for (int draws = 0; draws < most_key_draws; ++draws) {
      if (!runtime::fill_randomly(bytes.data(), scalars.bytes, random, context))
        return runtime::fail(GFJIT_ERROR_RANDOM, "the source of randomness failed");
      const curve::Integer key = scalars.leading_bits({bytes.data(), scalars.bytes});
      if (curve::reveal(scalars.is_in_range(key))) return call.write_scalar(key);
    }
    return runtime::fail(GFJIT_ERROR_RANDOM, "the source of randomness gave no valid key");
  });
}

gfjit_status gfjit_key_public(const gfjit_curve* curve, void* out, size_t* size,
                              gfjit_slice private_key) {
  GroupCall call(curve, {{private_key, "private_key"}});
  if (!call.point_output(out, size)) return call.status;
  const curve::Group& group = call.group();
  return leaving_no_traces(group, [&] {
    curve::Integer key;
    if (!call.read_private_key(key, private_key)) return call.status;
    curve::Point point;
    group.constant.times_generator(point, key);
    group.constant.to_affine(point);
    return call.write_point(point);
  });
}

gfjit_status gfjit_key_check(const gfjit_curve* curve, gfjit_slice public_key) {
  curve::Point point;
  return GroupCall(curve, {{public_key, "public_key"}}).read_public_key(point, public_key).status;
}

gfjit_status gfjit_ecdh(const gfjit_curve* curve, void* out, size_t* size, gfjit_slice private_key,
                        gfjit_slice public_key) {
  return agree(curve, out, size, private_key, public_key, true);
}

gfjit_status gfjit_ecdh_plain(const gfjit_curve* curve, void* out, size_t* size,
                              gfjit_slice private_key, gfjit_slice public_key) {
  return agree(curve, out, size, private_key, public_key, false);
}

gfjit_status gfjit_ecdsa_sign(const gfjit_curve* curve, void* out, size_t* size,
                              gfjit_slice private_key, uint32_t hash, gfjit_slice message,
                              uint32_t flags) {
  GroupCall call(curve, {{private_key, "private_key"}, {message, "message"}});
  if (!call.output(out, size,
                   [&](const curve::Group& of) { return signature_room(of.scalars, flags); }))
    return call.status;
  return leaving_no_traces(call.group(), [&] {
    curve::ShaOutput digest;
    curve::Integer key;
    if (!digest_message(call, digest, hash, message, flags).read_private_key(key, private_key))
      return call.status;
    return write_signature(call, sign(call.group(), key, sha_of(hash), digest.bytes()), flags);
  });
}

gfjit_status gfjit_ecdsa_verify(const gfjit_curve* curve, gfjit_slice signature,
                                gfjit_slice public_key, uint32_t hash, gfjit_slice message,
                                uint32_t flags) {
  GroupCall call(curve,
                 {{signature, "signature"}, {public_key, "public_key"}, {message, "message"}});
  curve::ShaOutput digest;
  curve::Point key;
  curve::Signature numbers;
  digest_message(call, digest, hash, message, flags).read_public_key(key, public_key);
  if (!read_signature(call, numbers, bytes_in(signature), flags)) return call.status;
  return call
      .require(verify(call.group(), key, digest.bytes(), numbers), GFJIT_ERROR_SIGNATURE,
               "the signature does not match the message and the key")
      .status;
}
