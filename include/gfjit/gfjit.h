/* gfjit: finite-field arithmetic, planned and compiled for the host.
 *
 * Rules for the whole API:
 * - An output comes before its operands. A pointer may be null only where its function says so.
 * - A call that can fail returns a status; gfjit_error_message() then names the cause.
 * - A field is immutable after init. Any number of threads may use it at once, and it keeps
 *   working in a forked child. Different fields may be made and freed concurrently.
 * - An element of GF(2^m) is gfjit_words() 64-bit words, low word first; bit i stands for x^i.
 * - An element of GF(p^m), for an odd prime p, is m words: its coefficients, constant first, each
 *   below p. There a call that is marked "binary" gives GFJIT_ERROR_ARGUMENT, or a null pointer.
 * - In a quadratic extension, the words of a + bu are those of a, then those of b.
 */
#ifndef GFJIT_GFJIT_H
#define GFJIT_GFJIT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define GFJIT_API __attribute__((visibility("default")))

/* Of this header. gfjit_version() gives that of the library that is running. */
#define GFJIT_VERSION_MAJOR 0
#define GFJIT_VERSION_MINOR 3
#define GFJIT_VERSION_PATCH 0
#define GFJIT_VERSION_STRING "0.3.0"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum gfjit_status {
  GFJIT_OK = 0,
  GFJIT_ERROR_ARGUMENT = 1, /* a null pointer, an unreduced element, or an option with no meaning */
  GFJIT_ERROR_SYNTAX = 2,   /* the text names no field or curve, or is no hex or formula */
  GFJIT_ERROR_DEGREE = 3,   /* the degree is out of range, or even for a curve */
  GFJIT_ERROR_REDUCIBLE = 4,  /* the modulus has a factor */
  GFJIT_ERROR_MEMORY = 5,     /* memory, or another resource of the process, ran out */
  GFJIT_ERROR_INTERNAL = 6,   /* a fault in gfjit; please report it */
  GFJIT_ERROR_RANDOM = 7,     /* the source of randomness failed, or gave only zeros */
  GFJIT_ERROR_FILE = 8,       /* a file could not be written, or a stream read */
  GFJIT_ERROR_PROFILE = 9,    /* a saved profile was required, and cannot be used */
  GFJIT_ERROR_CANCELLED = 10, /* a progress callback asked to stop */
  GFJIT_ERROR_NO_ROOT = 11,   /* the equation has no solution */
  GFJIT_ERROR_DIGEST = 12,    /* the bytes are no digest, or the text no saved state */
  GFJIT_ERROR_MISMATCH = 13,  /* two multisets differ in their curve, hash or map */
  GFJIT_ERROR_POINT = 14,     /* the bytes are no point on the curve, or no valid public key */
  GFJIT_ERROR_KEY = 15,       /* a private key is 0, or not below the group's order */
  GFJIT_ERROR_SIGNATURE = 16, /* the signature is malformed, or does not match */
  GFJIT_ERROR_SINGULAR = 17   /* the matrix has no inverse */
} gfjit_status;

/* These two texts last as long as the library. */
GFJIT_API const char* gfjit_version(void);
/* As "GFJIT_ERROR_SYNTAX", or "unknown" for a value that is no status. */
GFJIT_API const char* gfjit_status_name(int status);

/* The cause of this thread's last failure, or "" if it has had none. The text belongs to the
 * library and lasts until the thread's next failure. */
GFJIT_API const char* gfjit_error_message(void);

/* How hard init looks for the fastest code. */
typedef enum gfjit_effort {
  GFJIT_EFFORT_DEFAULT = 0,  /* the library's choice: GFJIT_EFFORT_MEASURE */
  GFJIT_EFFORT_ESTIMATE = 1, /* time nothing: plan from a model of the CPU */
  GFJIT_EFFORT_MEASURE = 2,  /* time the likeliest kernels on this host */
  GFJIT_EFFORT_THOROUGH = 3  /* time many more, for longer: seconds in all */
} gfjit_effort;

typedef enum gfjit_huge_pages {
  GFJIT_HUGE_PAGES_AUTO = 0,        /* the hugetlb pool, else transparent, else small pages */
  GFJIT_HUGE_PAGES_TRANSPARENT = 1, /* leave the hugetlb pool alone */
  GFJIT_HUGE_PAGES_OFF = 2
} gfjit_huge_pages;

/* Instruction sets. A cap that belongs to another architecture leaves only the portable path. */
typedef enum gfjit_isa {
  GFJIT_ISA_BEST = 0, /* no cap */
  GFJIT_ISA_PORTABLE = 1,
  GFJIT_ISA_SSE = 2,
  GFJIT_ISA_AVX2 = 3,
  GFJIT_ISA_AVX512 = 4,
  GFJIT_ISA_NEON = 5
} gfjit_isa;

/* CPU features that can be left unused, for programs that migrate between hosts. */
#define GFJIT_FEATURE_VPCLMULQDQ 0x1u
#define GFJIT_FEATURE_GFNI 0x2u
#define GFJIT_FEATURE_EOR3 0x4u

/* Every operation always works. One that is named in the options also gets its share of the budget,
 * and is timed on the host. Inversion always is. */
#define GFJIT_OPERATION_SQRT 0x1u
#define GFJIT_OPERATION_SOLVE 0x2u /* x^2 + x = c, and the half-trace */
#define GFJIT_OPERATION_FROBENIUS 0x4u
#define GFJIT_OPERATION_MULTIPLY 0x8u /* and squaring, and so division and powers */
#define GFJIT_OPERATION_ARRAYS 0x10u

/* No budget buys more than 1 GiB of tables. SIZE_MAX leaves the cap to the library. */
#define GFJIT_DEFAULT_BUDGET (UINT64_C(4) << 20)

/* Start from GFJIT_OPTIONS_INIT. Later releases only append members, and zero in a new member
 * keeps the earlier behaviour. */
typedef struct gfjit_options {
  uint32_t size;              /* sizeof(gfjit_options), as the caller compiled it */
  uint32_t constant_time;     /* nonzero: no branch or address depends on an element */
  uint64_t budget_bytes;      /* cap on table memory, as it is mapped; SIZE_MAX: 64 MiB */
  uint32_t effort;            /* a gfjit_effort */
  uint32_t huge_pages;        /* a gfjit_huge_pages */
  uint32_t max_isa;           /* a gfjit_isa; the stricter of it and $GFJIT_ISA wins */
  uint32_t disabled_features; /* GFJIT_FEATURE_* bits */
  double price_ns_per_kib;    /* within the budget, each KiB of tables must save this much */
  uint32_t time_limit_ms;     /* nonzero: stop timing then, and build the best plan so far */
  uint32_t require_profile;   /* nonzero: a profile that is given must be usable */
  uint32_t operations;        /* GFJIT_OPERATION_* bits */
  uint32_t quadratic; /* nonzero: extend the field by u^2 + u + 1, or over GF(p) by u^2 - n */
} gfjit_options;

#define GFJIT_OPTIONS_INIT \
  { sizeof(gfjit_options), 0, GFJIT_DEFAULT_BUDGET, 0, 0, 0, 0, 0, 0, 0, 0, 0 }

typedef struct gfjit_field gfjit_field;

/* Plans and compiles the field that `name` spells, such as "x^233 + x^74 + 1", "233,74,0", "0x11b",
 * "128", "conway(2^8)", "B-233", "GF(7)", "p=2^31-1,m=6,w=7", "p=3, x^5 + 2x + 1" or "qm31". The
 * caller owns *field until gfjit_free; on failure *field is null. */
GFJIT_API gfjit_status gfjit_init(gfjit_field** field, const char* name, size_t budget_bytes);
GFJIT_API gfjit_status gfjit_init_with(gfjit_field** field, const char* name,
                                       const gfjit_options* options);

typedef enum gfjit_method {
  GFJIT_METHOD_ANY = 0, /* the library's choice */
  GFJIT_METHOD_SQUARINGS = 1,
  GFJIT_METHOD_MAP = 2 /* a precomputed map, of any family that the options allow */
} gfjit_method;

/* With b(k) = x^(2^k - 1), the step b(sum) = b(sum - shift)^(2^shift) * b(shift). */
typedef struct gfjit_step {
  uint32_t sum;
  uint32_t shift;  /* 0: the smallest that will do */
  uint32_t method; /* a gfjit_method */
} gfjit_step;

#define GFJIT_MAX_STEPS 128

/* As gfjit_init_with, on the caller's own Itoh-Tsujii chain. The sums rise to the degree less one,
 * and each adds two of the values before it, 1 included. `steps` may be null if `count` is 0.
 * In GF(p^m) the powers are of p, and methods mean nothing. */
GFJIT_API gfjit_status gfjit_init_with_chain(gfjit_field** field, const char* name,
                                             const gfjit_options* options, const gfjit_step* steps,
                                             size_t count);

/* Releases the field and its kernels, none of which may be running. Null is ignored. */
GFJIT_API void gfjit_free(gfjit_field* field);

/* Facts about a field. Each gives zero for a null field. */
GFJIT_API size_t gfjit_degree(const gfjit_field* field);           /* over GF(2), or GF(p) */
GFJIT_API uint64_t gfjit_characteristic(const gfjit_field* field); /* 2, or p */
GFJIT_API size_t gfjit_words(const gfjit_field* field);
GFJIT_API size_t gfjit_bytes(const gfjit_field* field); /* of an element as bytes */
GFJIT_API gfjit_isa gfjit_isa_in_use(const gfjit_field* field);
/* Whether no branch or address in the field's kernels depends on an element. It is always so with
 * the option constant_time, and often without. Only the option hides the exponent of a power. */
GFJIT_API bool gfjit_is_constant_time(const gfjit_field* field);

/* The same for all spellings of a field, and init takes it for that field. It lasts until
 * gfjit_free, and is null for a null field. */
GFJIT_API const char* gfjit_field_name(const gfjit_field* field);

/* Whether their elements mean the same, whatever their other options. */
GFJIT_API bool gfjit_same_field(const gfjit_field* field, const gfjit_field* other);

/* Kernels, and the calls on elements and arrays that return no status, are raw. They cannot fail,
 * use no heap, need only 8-byte alignment and touch no byte outside their operands. `out` is an
 * input or is disjoint from it. An unreduced input is memory-safe, and gives an unspecified result.
 */
typedef void (*gfjit_unary_fn)(uint64_t* out, const uint64_t* a);
typedef void (*gfjit_binary_fn)(uint64_t* out, const uint64_t* a, const uint64_t* b);
typedef uint64_t (*gfjit_unary_u64_fn)(uint64_t a);
typedef uint64_t (*gfjit_binary_u64_fn)(uint64_t a, uint64_t b);

/* Each pointer is the same until gfjit_free, and is null for a null field. */
GFJIT_API gfjit_binary_fn gfjit_add_fn(const gfjit_field* field);
GFJIT_API gfjit_binary_fn gfjit_subtract_fn(const gfjit_field* field);
GFJIT_API gfjit_unary_fn gfjit_negate_fn(const gfjit_field* field);
GFJIT_API gfjit_binary_fn gfjit_multiply_fn(const gfjit_field* field);
GFJIT_API gfjit_unary_fn gfjit_square_fn(const gfjit_field* field);
GFJIT_API gfjit_unary_fn gfjit_sqrt_fn(const gfjit_field* field); /* binary */
/* out = 1/a, with 1/0 = 0. */
GFJIT_API gfjit_unary_fn gfjit_invert_fn(const gfjit_field* field);
/* Binary. out = the sum of a^(4^i) for i up to (m - 1) / 2. Null for an even degree. */
GFJIT_API gfjit_unary_fn gfjit_half_trace_fn(const gfjit_field* field);
/* Null unless an element is one word. */
GFJIT_API gfjit_binary_u64_fn gfjit_multiply_u64_fn(const gfjit_field* field);
GFJIT_API gfjit_unary_u64_fn gfjit_invert_u64_fn(const gfjit_field* field);

/* out = a / b, with a / 0 = 0. */
GFJIT_API void gfjit_divide(const gfjit_field* field, uint64_t* out, const uint64_t* a,
                            const uint64_t* b);
/* out = a^e, with 0^0 = 1. The exponent's low word comes first, and it may be null if it has no
 * words. With the option constant_time, nothing depends on it but for its number of words. */
GFJIT_API void gfjit_power(const gfjit_field* field, uint64_t* out, const uint64_t* a,
                           const uint64_t* exponent, size_t exponent_words);
/* out = a^(2^k), or a^(p^k), for k of either sign. The time depends on k. */
GFJIT_API void gfjit_frobenius(const gfjit_field* field, uint64_t* out, const uint64_t* a,
                               int64_t k);
/* To GF(2): 0 or 1. Over an odd prime it fails, and gives -1. */
GFJIT_API int gfjit_trace(const gfjit_field* field, const uint64_t* a);
/* These two go to GF(2), or GF(p). */
GFJIT_API uint64_t gfjit_trace_residue(const gfjit_field* field, const uint64_t* a);
GFJIT_API uint64_t gfjit_norm(const gfjit_field* field, const uint64_t* a);

/* Checked calls refuse an unreduced element. Success uses no heap, and failure leaves the output
 * untouched. In constant time they reveal only whether they failed. */

/* A square root, or GFJIT_ERROR_NO_ROOT. In a binary field there is always just one. Over an odd
 * prime it is the one whose first nonzero word is even, and the other is its negative. */
GFJIT_API gfjit_status gfjit_sqrt(const gfjit_field* field, uint64_t* out, const uint64_t* a);

/* Binary. A root of x^2 + x = c; the other is out + 1. It is the half-trace for an odd degree, and
 * else the root whose lowest bit is 0. GFJIT_ERROR_NO_ROOT if c has trace 1. */
GFJIT_API gfjit_status gfjit_solve_quadratic(const gfjit_field* field, uint64_t* out,
                                             const uint64_t* c);

/* In the quadratic extension, a and b each take whole bytes, and a is the less significant.
 * Over an odd prime, each word takes as many bytes as p does, and the first is least significant.
 */
typedef enum gfjit_order {
  GFJIT_ORDER_BIG_ENDIAN = 0,    /* as SEC 1 */
  GFJIT_ORDER_LITTLE_ENDIAN = 1, /* as POLYVAL */
  GFJIT_ORDER_GHASH = 2          /* binary: x^0 is the top bit of the first byte */
} gfjit_order;

/* `size` must be gfjit_bytes(), and `order` is a gfjit_order. */
GFJIT_API gfjit_status gfjit_from_bytes(const gfjit_field* field, uint64_t* out, const void* bytes,
                                        size_t size, uint32_t order);
GFJIT_API gfjit_status gfjit_to_bytes(const gfjit_field* field, void* bytes, size_t size,
                                      const uint64_t* a, uint32_t order);
/* These two are binary. Big-endian digits in either case, with or without 0x or leading zeros.
 * `text` needs no terminator. */
GFJIT_API gfjit_status gfjit_from_hex(const gfjit_field* field, uint64_t* out, const char* text,
                                      size_t size);
/* Writes 2 gfjit_bytes() lower-case digits and a terminator, for which `size` must have room. */
GFJIT_API gfjit_status gfjit_to_hex(const gfjit_field* field, char* text, size_t size,
                                    const uint64_t* a);

/* These two are for GF(p^m) alone, and are never constant time. The text is the m coefficients in
 * decimal, constant first, joined by commas. It needs no terminator. In brackets, spaces may part
 * them. */
GFJIT_API gfjit_status gfjit_from_decimal(const gfjit_field* field, uint64_t* out, const char* text,
                                          size_t size);
/* With a terminator. `size` must be at least GFJIT_DECIMAL_BYTES for each coefficient. */
#define GFJIT_DECIMAL_BYTES 21
GFJIT_API gfjit_status gfjit_to_decimal(const gfjit_field* field, char* text, size_t size,
                                        const uint64_t* a);

/* Arrays are `count` elements, one right after another. They may be null if `count` is 0. */

/* out[i] = 1/a[i]. A zero gives zero, and disturbs no other element. */
GFJIT_API void gfjit_invert_many(const gfjit_field* field, uint64_t* out, const uint64_t* a,
                                 size_t count);
/* out[i] = a[i] * b[i]. */
GFJIT_API void gfjit_multiply_many(const gfjit_field* field, uint64_t* out, const uint64_t* a,
                                   const uint64_t* b, size_t count);
/* out[i] = a[i] * c + b[i], for one element c, which may lie anywhere. A null `b` stands for zeros.
 */
GFJIT_API void gfjit_multiply_add_many(const gfjit_field* field, uint64_t* out, const uint64_t* a,
                                       const uint64_t* c, const uint64_t* b, size_t count);
/* out = the sum of a[i] * b[i], as one element, which may lie anywhere. */
GFJIT_API void gfjit_dot(const gfjit_field* field, uint64_t* out, const uint64_t* a,
                         const uint64_t* b, size_t count);
/* Fails if an element is not reduced. Unless `index` is null, *index is the first such, or `count`.
 */
GFJIT_API gfjit_status gfjit_check_many(const gfjit_field* field, size_t* index, const uint64_t* a,
                                        size_t count);

/* The same on arrays of narrower integers, which need only their own alignment. Each fails, and
 * does nothing, if the field is null, a quadratic extension of a binary field, or too large for the
 * integers. Beyond that they are as raw as the calls above: only gfjit_check_many looks at the
 * arrays. In GF(p^m), with p below 2^32, an element is m integers of 32 bits, and a `c` of one
 * integer lies in GF(p).
 */
GFJIT_API gfjit_status gfjit_invert_many_u8(const gfjit_field* field, uint8_t* out,
                                            const uint8_t* a, size_t count);
GFJIT_API gfjit_status gfjit_multiply_many_u8(const gfjit_field* field, uint8_t* out,
                                              const uint8_t* a, const uint8_t* b, size_t count);
GFJIT_API gfjit_status gfjit_multiply_add_many_u8(const gfjit_field* field, uint8_t* out,
                                                  const uint8_t* a, uint8_t c, const uint8_t* b,
                                                  size_t count);
GFJIT_API gfjit_status gfjit_dot_u8(const gfjit_field* field, uint8_t* out, const uint8_t* a,
                                    const uint8_t* b, size_t count);
GFJIT_API gfjit_status gfjit_check_many_u8(const gfjit_field* field, size_t* index,
                                           const uint8_t* a, size_t count);

GFJIT_API gfjit_status gfjit_invert_many_u16(const gfjit_field* field, uint16_t* out,
                                             const uint16_t* a, size_t count);
GFJIT_API gfjit_status gfjit_multiply_many_u16(const gfjit_field* field, uint16_t* out,
                                               const uint16_t* a, const uint16_t* b, size_t count);
GFJIT_API gfjit_status gfjit_multiply_add_many_u16(const gfjit_field* field, uint16_t* out,
                                                   const uint16_t* a, uint16_t c, const uint16_t* b,
                                                   size_t count);
GFJIT_API gfjit_status gfjit_dot_u16(const gfjit_field* field, uint16_t* out, const uint16_t* a,
                                     const uint16_t* b, size_t count);
GFJIT_API gfjit_status gfjit_check_many_u16(const gfjit_field* field, size_t* index,
                                            const uint16_t* a, size_t count);

GFJIT_API gfjit_status gfjit_invert_many_u32(const gfjit_field* field, uint32_t* out,
                                             const uint32_t* a, size_t count);
GFJIT_API gfjit_status gfjit_multiply_many_u32(const gfjit_field* field, uint32_t* out,
                                               const uint32_t* a, const uint32_t* b, size_t count);
GFJIT_API gfjit_status gfjit_multiply_add_many_u32(const gfjit_field* field, uint32_t* out,
                                                   const uint32_t* a, uint32_t c, const uint32_t* b,
                                                   size_t count);
/* The same for any element c, which may lie anywhere. */
GFJIT_API gfjit_status gfjit_multiply_add_element_many_u32(const gfjit_field* field, uint32_t* out,
                                                           const uint32_t* a, const uint32_t* c,
                                                           const uint32_t* b, size_t count);
GFJIT_API gfjit_status gfjit_dot_u32(const gfjit_field* field, uint32_t* out, const uint32_t* a,
                                     const uint32_t* b, size_t count);
GFJIT_API gfjit_status gfjit_check_many_u32(const gfjit_field* field, size_t* index,
                                            const uint32_t* a, size_t count);

/* A GF(2)-linear map on a binary field's elements. It is immutable, and can be shared. It has a
 * budget of its own, and otherwise the options of its field, which must outlive it. The caller owns
 * *map until gfjit_map_free; on failure *map is null. */
typedef struct gfjit_map gfjit_map;

/* `images` is an array of gfjit_degree() elements: those of 1, x, x^2 and so on, and in the
 * quadratic extension then those of u, xu and so on. Given a basis, the map takes coordinates in it
 * to the element. It fails if the budget cannot hold the matrix, and names the least that can. */
GFJIT_API gfjit_status gfjit_map_init(gfjit_map** map, const gfjit_field* field,
                                      const uint64_t* images, size_t budget_bytes);
/* The inverse of that map. It also fails if there is none. */
GFJIT_API gfjit_status gfjit_map_init_inverse(gfjit_map** map, const gfjit_field* field,
                                              const uint64_t* images, size_t budget_bytes);
/* a^(2^k), for k of either sign. Any budget will do. */
GFJIT_API gfjit_status gfjit_map_init_frobenius(gfjit_map** map, const gfjit_field* field,
                                                int64_t k, size_t budget_bytes);
/* Null is ignored. */
GFJIT_API void gfjit_map_free(gfjit_map* map);

/* These give zero or null for a null map. The pointer is the same until gfjit_map_free. */
GFJIT_API gfjit_unary_fn gfjit_map_fn(const gfjit_map* map);
GFJIT_API size_t gfjit_map_table_bytes(const gfjit_map* map); /* page rounding included */
GFJIT_API bool gfjit_map_is_constant_time(const gfjit_map* map);

/* Fills `bytes` with `size` secret, uniformly random bytes and returns 0, or else returns nonzero.
 * It runs on the calling thread, and must not leave by longjmp or pthread_exit. */
typedef int (*gfjit_random_fn)(void* bytes, size_t size, void* context);

/* Binary. out = 1/a, with 1/0 = 0, as r * 1/(a * r) for a fresh random r, so that table lookups
 * reveal only whether a is zero. `context` is passed to `random`; either may be null, and a null
 * `random` means getrandom. `out` is `a` or is disjoint from it. An unreduced `a` is an error.
 * Success uses no heap, and failure leaves `out` untouched. */
GFJIT_API gfjit_status gfjit_invert_blinded(const gfjit_field* field, uint64_t* out,
                                            const uint64_t* a, gfjit_random_fn random,
                                            void* context);

typedef enum gfjit_format {
  GFJIT_FORMAT_TEXT = 0,
  GFJIT_FORMAT_JSON = 1,
  GFJIT_FORMAT_DOT = 2, /* a Graphviz graph */
  GFJIT_FORMAT_ASM = 3, /* annotated assembly; on the portable path, the interpreted formula */
  GFJIT_FORMAT_MEASUREMENTS = 4 /* the costs that the choice rests on, as text */
} gfjit_format;

/* Describes what init chose; `format` is a gfjit_format. The caller owns *text until
 * gfjit_free_text; on failure *text is null. */
GFJIT_API gfjit_status gfjit_dump(char** text, const gfjit_field* field, uint32_t format);

/* Null is ignored. */
GFJIT_API void gfjit_free_text(char* text);

/* Saved profiles: what an init measured and decided, so that a later one can skip both. */

/* The caller owns *text until gfjit_free_text; on failure *text is null. */
GFJIT_API gfjit_status gfjit_save_profile(char** text, const gfjit_field* field);
/* Replaces the file atomically. A failure leaves the old one as it was. A device, a pipe or a name
 * for a descriptor, such as /dev/stderr or /proc/self/fd/3, is written to and not replaced. */
GFJIT_API gfjit_status gfjit_save_profile_file(const gfjit_field* field, const char* path);

/* As gfjit_init_with, but builds the saved plan if the profile is whole and was made for this
 * modulus, CPU and options. If not, init goes on as usual, or fails if options.require_profile is
 * set. It never writes the file. `text` needs no terminator, and may be null if `size` is 0. */
GFJIT_API gfjit_status gfjit_init_from_profile(gfjit_field** field, const char* name,
                                               const gfjit_options* options, const char* text,
                                               size_t size);
GFJIT_API gfjit_status gfjit_init_from_profile_file(gfjit_field** field, const char* name,
                                                    const gfjit_options* options, const char* path);

typedef enum gfjit_profile_state {
  GFJIT_PROFILE_NONE = 0, /* none was given */
  GFJIT_PROFILE_USED = 1,
  GFJIT_PROFILE_UNREADABLE = 2, /* the file is missing, or cannot be read */
  GFJIT_PROFILE_DAMAGED = 3,
  GFJIT_PROFILE_FOREIGN = 4, /* for another modulus, CPU or options, or from a later release */
  GFJIT_PROFILE_STALE = 5    /* this release cannot build its plan */
} gfjit_profile_state;

/* What became of the profile that init was given. Unless `reason` is null, *reason says why it was
 * not used, or is "". That text lasts until gfjit_free. */
GFJIT_API gfjit_profile_state gfjit_profile_outcome(const char** reason, const gfjit_field* field);

/* The frontier of time and memory: each plan that no plan with smaller tables is predicted to
 * match. It is immutable, and can be shared. */
typedef struct gfjit_frontier gfjit_frontier;

/* The library owns these, and later releases may append members. */
typedef struct gfjit_tradeoff {
  uint64_t table_bytes;
  uint64_t budget_bytes; /* the least budget that holds the tables */
  double predicted_ns;
  double measured_ns; /* 0 if it was not measured */
  uint32_t tables;
  uint32_t constant_time;
  const char* family;  /* of its largest table, as "8-bit lookups"; or "no tables" */
  const char* layout;  /* all its tables, in words */
  const char* outline; /* as "chain 2 3 6* 12*", with a star on each step that applies a map */
} gfjit_tradeoff;

/* Runs on the calling thread, and returns 0 to go on or nonzero to cancel. It must not leave by
 * longjmp or pthread_exit. */
typedef int (*gfjit_progress_fn)(const char* stage, size_t done, size_t total, void* context);

/* Binary. The frontier within the field's budget and options, but for its price and time limit.
 * This takes seconds, unless the field's effort is GFJIT_EFFORT_ESTIMATE. `progress` and `context`
 * may be null. The caller owns *frontier until gfjit_frontier_free, and may free the field first;
 * on failure *frontier is null. */
GFJIT_API gfjit_status gfjit_frontier_init(gfjit_frontier** frontier, const gfjit_field* field,
                                           gfjit_progress_fn progress, void* context);
/* Null is ignored. */
GFJIT_API void gfjit_frontier_free(gfjit_frontier* frontier);

/* The points go by rising memory and falling predicted time, and the first has no tables. A point
 * lasts until gfjit_frontier_free. These give zero or null for a null frontier, or past the end. */
GFJIT_API size_t gfjit_frontier_size(const gfjit_frontier* frontier);
GFJIT_API const gfjit_tradeoff* gfjit_frontier_point(const gfjit_frontier* frontier, size_t index);

/* Compiles the plan of one point, with no more timing. The budget is at least the point's own; one
 * that covers a huge page gets it. The field may outlive the frontier. */
GFJIT_API gfjit_status gfjit_init_from_frontier(gfjit_field** field, const gfjit_frontier* frontier,
                                                size_t index, size_t budget_bytes);

#ifdef __cplusplus
}
#endif

#endif
