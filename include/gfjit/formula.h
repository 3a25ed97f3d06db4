/* Compiles a formula, or a matrix, into one kernel that runs over arrays.
 *
 *   gfjit_formula_init(&fold, field, "in a, b; uniform r; out y; y = a + r*(b - a)", 64);
 *   gfjit_formula_fn(fold)(outputs, inputs, count);
 *
 * The rules in gfjit.h hold here too. A formula is immutable, and can be shared. It takes its
 * options from its field, which must outlive it. */
#ifndef GFJIT_FORMULA_H
#define GFJIT_FORMULA_H

#include <gfjit/gfjit.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gfjit_formula gfjit_formula;

/* `inputs` has the address of each `in` and `uniform`, and `outputs` that of each `out` and `sum`,
 * in the order of their declaration. The kernel is raw, as those of gfjit.h are, and its operands
 * need only their integers' alignment.
 * - Any `out` may be any `in`: each row sees its inputs as they were before the call. Otherwise an
 *   output is disjoint from every array.
 * - Uniforms are read first and sums are stored last, so either may lie anywhere.
 * - If `count` is 0 it only sets each sum to 0, and every other address may be null. */
typedef void (*gfjit_array_fn)(void* const* outputs, const void* const* inputs, size_t count);

/* Input past one of these limits is refused with GFJIT_ERROR_ARGUMENT. */
#define GFJIT_FORMULA_MAX_TEXT_BYTES (4u << 20)
#define GFJIT_FORMULA_MAX_NESTING 200u
#define GFJIT_FORMULA_MAX_EXPONENT_BITS 8192u
#define GFJIT_FORMULA_MAX_OPERATIONS (1u << 18) /* as written, and once powers are expanded */
#define GFJIT_FORMULA_MAX_OPERANDS 1024u
#define GFJIT_FORMULA_MAX_CONSTANT_BYTES (16u << 20) /* as elements in words */
#define GFJIT_FORMULA_MAX_LIVE_BYTES (32u << 10)     /* of a row's values, each at least 16 */
#define GFJIT_MATRIX_MAX_SIZE 256u

/* `text` is terminated. `bits` is the width of the operands' integers: 64, or 8, 16 or 32 where the
 * array calls of gfjit.h accept that width for the field. Its bits above the lowest eight are
 * reserved, and must be 0. The caller owns *formula until gfjit_formula_free; on failure *formula
 * is null. A fault in the text is GFJIT_ERROR_SYNTAX, and a constant outside the field is
 * GFJIT_ERROR_ARGUMENT. The message then starts with its place, as in "line 2, column 7: ". */
GFJIT_API gfjit_status gfjit_formula_init(gfjit_formula** formula, const gfjit_field* field,
                                          const char* text, uint32_t bits);

/* The product by a matrix: outputs[i] is the sum of entries[i * columns + j] * inputs[j]. Each
 * entry is an element in words, whatever `bits` is, and those that are 0 or 1 cost no product. An
 * output may be an input only if no other row uses that input, so [M | I] updates its outputs in
 * place. */
GFJIT_API gfjit_status gfjit_formula_init_matrix(gfjit_formula** formula, const gfjit_field* field,
                                                 const uint64_t* entries, size_t rows,
                                                 size_t columns, uint32_t bits);

/* Releases the formula, whose kernel may not be running. Null is ignored. */
GFJIT_API void gfjit_formula_free(gfjit_formula* formula);

/* The pointer is the same until gfjit_formula_free, and is null for a null formula. */
GFJIT_API gfjit_array_fn gfjit_formula_fn(const gfjit_formula* formula);

typedef enum gfjit_operand_kind {
  GFJIT_OPERAND_IN = 0,      /* an array of `count` elements */
  GFJIT_OPERAND_UNIFORM = 1, /* one element */
  GFJIT_OPERAND_OUT = 2,     /* an array of `count` elements */
  GFJIT_OPERAND_SUM = 3      /* one element: its expression, summed over all rows */
} gfjit_operand_kind;

/* The library owns it, and later releases may append members. */
typedef struct gfjit_operand {
  const char* name; /* a matrix has the inputs x0, x1, ... and the outputs y0, y1, ... */
  uint32_t kind;    /* a gfjit_operand_kind */
  uint32_t is_base; /* nonzero: each element is a residue in GF(p), and one integer */
  size_t bytes;     /* of one element */
} gfjit_operand;

/* An operand lasts until gfjit_formula_free. These give zero or null for a null formula, or past
 * the end. */
GFJIT_API size_t gfjit_formula_input_count(const gfjit_formula* formula);
GFJIT_API size_t gfjit_formula_output_count(const gfjit_formula* formula);
GFJIT_API const gfjit_operand* gfjit_formula_input(const gfjit_formula* formula, size_t index);
GFJIT_API const gfjit_operand* gfjit_formula_output(const gfjit_formula* formula, size_t index);

/* Whether no branch or address in the kernel depends on an element of an operand. It is always so
 * if the field has the option constant_time. The formula's constants are not secret. */
GFJIT_API bool gfjit_formula_is_constant_time(const gfjit_formula* formula);

/* Describes the compiled formula, and the bytes of its code and constants. `format` is a
 * gfjit_format other than GFJIT_FORMAT_MEASUREMENTS. The caller owns *text until gfjit_free_text;
 * on failure *text is null. */
GFJIT_API gfjit_status gfjit_formula_dump(char** text, const gfjit_formula* formula,
                                          uint32_t format);

/* Inverts a matrix of n by n elements in words, row by row. `inverse` may be `entries`. It gives
 * GFJIT_ERROR_SINGULAR if there is no inverse, and any failure leaves `inverse` untouched. With the
 * option constant_time, it reveals only whether it failed. */
GFJIT_API gfjit_status gfjit_matrix_invert(const gfjit_field* field, uint64_t* inverse,
                                           const uint64_t* entries, size_t n);

#ifdef __cplusplus
}
#endif

#endif
