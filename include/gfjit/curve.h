/* Binary elliptic curves, y^2 + xy = x^3 + ax^2 + b: points, ECDH, ECDSA and a multiset hash.
 * Also short Weierstrass curves over optimal extension fields.
 *
 * The rules in gfjit.h hold here too, and:
 * - A curve is immutable after init, can be shared, and must outlive its multisets.
 * - A multiset has one owner at a time. Reading its digest changes its buffers, so that is a use.
 * - Bytes may be null if their size is 0. A call that fails changes no multiset.
 * - Only init, save and resume allocate when they succeed.
 */
#ifndef GFJIT_CURVE_H
#define GFJIT_CURVE_H

#include <gfjit/gfjit.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gfjit_curve gfjit_curve;

typedef struct gfjit_slice {
  const void* bytes;
  size_t size;
} gfjit_slice;

/* Plans and compiles the curve that `name` spells: "GLS254", a SEC or NIST name such as "sect233k1"
 * or "K-233", or a field of odd degree with the coefficients in hex, as in "131,8,3,2,a=1,b=2f5".
 * One budget covers all its tables. With the option constant_time, no branch or address depends on
 * an element of the field or of a multiset, but for the length of the latter. The option quadratic
 * must be 0. The caller owns *curve until gfjit_curve_free; on failure *curve is null. */
GFJIT_API gfjit_status gfjit_curve_init(gfjit_curve** curve, const char* name, size_t budget_bytes);
GFJIT_API gfjit_status gfjit_curve_init_with(gfjit_curve** curve, const char* name,
                                             const gfjit_options* options);
/* As gfjit_init_from_profile and its relative. The profile is one that was saved from the curve's
 * field, or else a binary field's with no operation named, if its tables leave the curve room. */
GFJIT_API gfjit_status gfjit_curve_init_from_profile(gfjit_curve** curve, const char* name,
                                                     const gfjit_options* options, const char* text,
                                                     size_t size);
GFJIT_API gfjit_status gfjit_curve_init_from_profile_file(gfjit_curve** curve, const char* name,
                                                          const gfjit_options* options,
                                                          const char* path);
/* Null is ignored. */
GFJIT_API void gfjit_curve_free(gfjit_curve* curve);

/* These belong to the curve, and are null for a null curve. The name is the same for all spellings.
 */
GFJIT_API const char* gfjit_curve_name(const gfjit_curve* curve);
GFJIT_API const gfjit_field* gfjit_curve_field(const gfjit_curve* curve);

/* The Shallue-van de Woestijne map, from an element w of the curve's field to an affine point. That
 * need not lie in the subgroup of prime order, and is not uniform. w + 1 gives its opposite. `x`
 * and `y` are disjoint, and either may be `w`. An unreduced `w` is an error. */
GFJIT_API gfjit_status gfjit_curve_map(const gfjit_curve* curve, uint64_t* x, uint64_t* y,
                                       const uint64_t* w);

/* Points and keys, on the SEC and NIST curves. Those have a generator G of prime order n; any other
 * curve gives GFJIT_ERROR_ARGUMENT. This code has had no audit, and NIST has deprecated these
 * curves.
 *
 * - A scalar or private key is a big-endian number of any length. A private key is from 1 to n - 1.
 * - A point is as in SEC 1: 04, 06 or 07, x and y; 02 or 03, and x; or 00 for infinity. Each one
 *   given is checked, and a public key must also have order n. Results are uncompressed.
 * - *size is the room at `out` on entry, and on success the result's length. The room must do
 *   for any result of the call; GFJIT_CURVE_MAX_BYTES does on all these curves. `out` may overlap
 *   the inputs, and a failure leaves both untouched.
 * - Unless a call's name ends in _var, it is constant time in each scalar and private key, whatever
 *   the options say, and wipes its copies of them. Their lengths, and points given, are public. */
#define GFJIT_CURVE_MAX_BYTES 160

/* Zero for a null curve, or one with no generator. */
GFJIT_API size_t gfjit_scalar_bytes(const gfjit_curve* curve); /* the length of n */
GFJIT_API uint32_t gfjit_curve_cofactor(const gfjit_curve* curve);
GFJIT_API gfjit_status gfjit_curve_order(const gfjit_curve* curve, void* out, size_t* size);

typedef enum gfjit_point_form {
  GFJIT_POINT_UNCOMPRESSED = 0,
  GFJIT_POINT_COMPRESSED = 1
} gfjit_point_form;

/* `form` is a gfjit_point_form. */
GFJIT_API gfjit_status gfjit_point_convert(const gfjit_curve* curve, void* out, size_t* size,
                                           gfjit_slice p, uint32_t form);
GFJIT_API gfjit_status gfjit_point_add(const gfjit_curve* curve, void* out, size_t* size,
                                       gfjit_slice p, gfjit_slice q);
/* kP and kG, for any k and any point on the curve. */
GFJIT_API gfjit_status gfjit_point_multiply(const gfjit_curve* curve, void* out, size_t* size,
                                            gfjit_slice k, gfjit_slice p);
GFJIT_API gfjit_status gfjit_point_multiply_base(const gfjit_curve* curve, void* out, size_t* size,
                                                 gfjit_slice k);
/* The same, and kG + lQ, for public scalars only. */
GFJIT_API gfjit_status gfjit_point_multiply_var(const gfjit_curve* curve, void* out, size_t* size,
                                                gfjit_slice k, gfjit_slice p);
GFJIT_API gfjit_status gfjit_point_multiply_base_var(const gfjit_curve* curve, void* out,
                                                     size_t* size, gfjit_slice k);
GFJIT_API gfjit_status gfjit_point_multiply_both_var(const gfjit_curve* curve, void* out,
                                                     size_t* size, gfjit_slice k, gfjit_slice l,
                                                     gfjit_slice q);

/* A uniform private key of gfjit_scalar_bytes(). `context` is passed to `random`; either may be
 * null, and a null `random` means getrandom. */
GFJIT_API gfjit_status gfjit_key_generate(const gfjit_curve* curve, void* out, size_t* size,
                                          gfjit_random_fn random, void* context);
GFJIT_API gfjit_status gfjit_key_public(const gfjit_curve* curve, void* out, size_t* size,
                                        gfjit_slice private_key);
/* Full validation. GFJIT_ERROR_POINT unless it is well formed, on the curve and of order n. */
GFJIT_API gfjit_status gfjit_key_check(const gfjit_curve* curve, gfjit_slice public_key);

/* Cofactor ECDH: the x of h d Q, in gfjit_bytes() of the field. It is not uniform, so derive keys
 * from it with a hash. */
GFJIT_API gfjit_status gfjit_ecdh(const gfjit_curve* curve, void* out, size_t* size,
                                  gfjit_slice private_key, gfjit_slice public_key);
/* The x of d Q, which is OpenSSL's default. Q is validated in full here too. */
GFJIT_API gfjit_status gfjit_ecdh_plain(const gfjit_curve* curve, void* out, size_t* size,
                                        gfjit_slice private_key, gfjit_slice public_key);

typedef enum gfjit_sha {
  GFJIT_SHA1 = 1,
  GFJIT_SHA224 = 2,
  GFJIT_SHA256 = 3,
  GFJIT_SHA384 = 4,
  GFJIT_SHA512 = 5
} gfjit_sha;

/* The signature is in DER. Without it, it is r and then s, each in gfjit_scalar_bytes(). */
#define GFJIT_ECDSA_DER 0x1u
/* The message is already a digest of the hash. */
#define GFJIT_ECDSA_PREHASHED 0x2u

/* With the nonces of RFC 6979, so it needs no randomness. `hash` is a gfjit_sha. */
GFJIT_API gfjit_status gfjit_ecdsa_sign(const gfjit_curve* curve, void* out, size_t* size,
                                        gfjit_slice private_key, uint32_t hash, gfjit_slice message,
                                        uint32_t flags);
/* GFJIT_OK only for a valid signature under a valid key. All its inputs are public. */
GFJIT_API gfjit_status gfjit_ecdsa_verify(const gfjit_curve* curve, gfjit_slice signature,
                                          gfjit_slice public_key, uint32_t hash,
                                          gfjit_slice message, uint32_t flags);

/* A curve y^2 = x^3 + ax + b over GF(p^m). It is for study: index calculus weakens such curves, and
 * no call is constant time. It is immutable, can be shared, and its field must outlive it.
 *
 * A point is 2m + 1 words: x, y and then 1, or all zeros for infinity. Each one given is checked.
 * `out` may be an input, and a failure leaves it untouched. */
typedef struct gfjit_oef_curve gfjit_oef_curve;

/* Those in which a point is multiplied. Results are the same in both. */
typedef enum gfjit_coordinates {
  GFJIT_COORDINATES_BEST = 0, /* by the field's ratio of inversion to multiplication */
  GFJIT_COORDINATES_AFFINE = 1,
  GFJIT_COORDINATES_PROJECTIVE = 2
} gfjit_coordinates;

/* `coordinates` is a gfjit_coordinates. The caller owns *curve until gfjit_oef_curve_free; on
 * failure *curve is null. */
GFJIT_API gfjit_status gfjit_oef_curve_init(gfjit_oef_curve** curve, const gfjit_field* field,
                                            const uint64_t* a, const uint64_t* b,
                                            uint32_t coordinates);
/* Null is ignored. */
GFJIT_API void gfjit_oef_curve_free(gfjit_oef_curve* curve);
/* Those in use, or GFJIT_COORDINATES_BEST for a null curve. */
GFJIT_API gfjit_coordinates gfjit_oef_curve_coordinates(const gfjit_oef_curve* curve);

GFJIT_API gfjit_status gfjit_oef_point_check(const gfjit_oef_curve* curve, const uint64_t* p);
/* The point with this x. Its y is the root that gfjit_sqrt gives, or with `sign` the other one.
 * GFJIT_ERROR_NO_ROOT if there is none, as for about half of all x. */
GFJIT_API gfjit_status gfjit_oef_point_from_x(const gfjit_oef_curve* curve, uint64_t* out,
                                              const uint64_t* x, bool sign);
GFJIT_API gfjit_status gfjit_oef_point_add_var(const gfjit_oef_curve* curve, uint64_t* out,
                                               const uint64_t* p, const uint64_t* q);
/* k is a big-endian number of any length. */
GFJIT_API gfjit_status gfjit_oef_point_multiply_var(const gfjit_oef_curve* curve, uint64_t* out,
                                                    gfjit_slice k, const uint64_t* p);

/* The Elliptic Curve Multiset Hash of a collection of byte strings. Each has a multiplicity of
 * either sign, and their order does not matter. */
typedef struct gfjit_multiset gfjit_multiset;

typedef enum gfjit_multiset_hash {
  GFJIT_MULTISET_BLAKE2S = 0,
  GFJIT_MULTISET_BLAKE2B = 1
} gfjit_multiset_hash;

/* The digests of the library jbms/ecmh, whose map has no sign. */
#define GFJIT_MULTISET_COMPATIBLE 0x1u
/* The same digests from a small state: under 2 KiB on the named curves, where buffers take up to
 * 500 KiB. Each element then takes about seven times as long. */
#define GFJIT_MULTISET_UNBUFFERED 0x2u

/* An empty one. `hash` is a gfjit_multiset_hash. The caller owns *set until gfjit_multiset_free; on
 * failure *set is null. */
GFJIT_API gfjit_status gfjit_multiset_init(gfjit_multiset** set, const gfjit_curve* curve,
                                           uint32_t hash, uint32_t flags);
/* Wipes and releases it. Null is ignored. */
GFJIT_API void gfjit_multiset_free(gfjit_multiset* set);

/* These keep no pointer to the bytes, and fail only for a null argument. Removing what was never
 * added leaves a negative multiplicity. */
GFJIT_API gfjit_status gfjit_multiset_add(gfjit_multiset* set, const void* bytes, size_t size);
GFJIT_API gfjit_status gfjit_multiset_remove(gfjit_multiset* set, const void* bytes, size_t size);
/* The time depends on `count`, even with the option constant_time. */
GFJIT_API gfjit_status gfjit_multiset_add_times(gfjit_multiset* set, const void* bytes, size_t size,
                                                int64_t count);
/* Elements of over 4 KiB are hashed several at once only within a call, so give it many. */
GFJIT_API gfjit_status gfjit_multiset_add_many(gfjit_multiset* set, const gfjit_slice* elements,
                                               size_t count);
/* An element that is too long to hold, such as a file. As with read(2), each call puts up to `size`
 * more of its bytes at `bytes` and returns their number: 0 at the end, or SIZE_MAX if it failed. It
 * must neither throw nor use the multiset. */
typedef struct gfjit_stream {
  size_t (*read)(void* context, void* bytes, size_t size);
  void* context;
} gfjit_stream;
/* Adds one element for each stream. It reads up to 16 of them by turns, and hashes those at once.
 * If one fails, the status is GFJIT_ERROR_FILE, none is added, and appended bytes are dropped. */
GFJIT_API gfjit_status gfjit_multiset_add_streams(gfjit_multiset* set, const gfjit_stream* streams,
                                                  size_t count);
/* For an element that comes in pieces: the next one that is added or removed starts with all that
 * was appended since the last. Until then no digest has those bytes, and clear,
 * load_digest and resume drop them. */
GFJIT_API gfjit_status gfjit_multiset_append(gfjit_multiset* set, const void* bytes, size_t size);
/* Makes it empty. */
GFJIT_API gfjit_status gfjit_multiset_clear(gfjit_multiset* set);

/* These give GFJIT_ERROR_MISMATCH unless both have the same curve, hash and map. `other` keeps its
 * elements, and may be `set`. */
GFJIT_API gfjit_status gfjit_multiset_merge(gfjit_multiset* set, gfjit_multiset* other);
GFJIT_API gfjit_status gfjit_multiset_subtract(gfjit_multiset* set, gfjit_multiset* other);
GFJIT_API gfjit_status gfjit_multiset_equal(gfjit_multiset* set, bool* equal,
                                            gfjit_multiset* other);

/* It is gfjit_bytes() of the curve's field, or zero for a null multiset. */
GFJIT_API size_t gfjit_multiset_digest_bytes(const gfjit_multiset* set);
/* `size` must be that length. The empty multiset's digest is all zeros. */
GFJIT_API gfjit_status gfjit_multiset_digest(gfjit_multiset* set, void* digest, size_t size);
/* Replaces the elements by those behind a digest, which cannot show its hash or map.
 * GFJIT_ERROR_DIGEST for a wrong length, stray bits or a point off the curve. */
GFJIT_API gfjit_status gfjit_multiset_load_digest(gfjit_multiset* set, const void* digest,
                                                  size_t size);

/* One line of text, with no line end: the curve, the hash, the map and the digest. The caller owns
 * *text until gfjit_free_text; on failure *text is null. */
GFJIT_API gfjit_status gfjit_multiset_save(char** text, gfjit_multiset* set);
/* Replaces the elements by those of a saved state. `text` needs no terminator. GFJIT_ERROR_DIGEST
 * if it is damaged, and GFJIT_ERROR_MISMATCH if it has another curve, hash or map. */
GFJIT_API gfjit_status gfjit_multiset_resume(gfjit_multiset* set, const char* text, size_t size);

#ifdef __cplusplus
}
#endif

#endif
