/* Binary elliptic curves, y^2 + xy = x^3 + ax^2 + b, and a hash of multisets on them.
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

/* Plans and compiles the curve that `name` spells: "GLS254", a SEC or NIST name such as "sect233k1"
 * or "K-233", or a field of odd degree with the coefficients in hex, as in "131,8,3,2,a=1,b=2f5".
 * One budget covers all its tables. With the option constant_time, no branch or address depends on
 * an element of the field or of a multiset, but for the length of the latter. The option quadratic
 * must be 0. The caller owns *curve until gfjit_curve_free; on failure *curve is null. */
GFJIT_API gfjit_status gfjit_curve_init(gfjit_curve** curve, const char* name, size_t budget_bytes);
GFJIT_API gfjit_status gfjit_curve_init_with(gfjit_curve** curve, const char* name,
                                             const gfjit_options* options);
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
 * 400 KiB. Each element then takes about seven times as long. */
#define GFJIT_MULTISET_UNBUFFERED 0x2u

/* An empty one. `hash` is a gfjit_multiset_hash. The caller owns *set until gfjit_multiset_free; on
 * failure *set is null. */
GFJIT_API gfjit_status gfjit_multiset_init(gfjit_multiset** set, const gfjit_curve* curve,
                                           uint32_t hash, uint32_t flags);
/* Wipes and releases it. Null is ignored. */
GFJIT_API void gfjit_multiset_free(gfjit_multiset* set);

typedef struct gfjit_slice {
  const void* bytes;
  size_t size;
} gfjit_slice;

/* These keep no pointer to the bytes, and fail only for a null argument. Removing what was never
 * added leaves a negative multiplicity. */
GFJIT_API gfjit_status gfjit_multiset_add(gfjit_multiset* set, const void* bytes, size_t size);
GFJIT_API gfjit_status gfjit_multiset_remove(gfjit_multiset* set, const void* bytes, size_t size);
/* The time depends on `count`, even with the option constant_time. */
GFJIT_API gfjit_status gfjit_multiset_add_times(gfjit_multiset* set, const void* bytes, size_t size,
                                                int64_t count);
GFJIT_API gfjit_status gfjit_multiset_add_many(gfjit_multiset* set, const gfjit_slice* elements,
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
