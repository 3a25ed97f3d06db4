/* The numbers that programs compiled against libgfjit.so.0 hold, on 64-bit Linux. Add to them
 * freely; changing one takes a new soname. Only the size of gfjit_options may grow. */
#include <gfjit/curve.h>
#include <gfjit/export.h>
#include <gfjit/formula.h>
#include <gfjit/gfjit.h>
#include <gfjit/oef.h>
#include <stdio.h>

static int failures = 0;

static void expect(bool holds, const char* claim) {
  if (holds) return;
  printf("No longer true: %s\n", claim);
  ++failures;
}

#define VALUE(name, value) expect((name) == (value), #name " is " #value)
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types */
#define MEMBER(type, name, offset, pointer)                                                      \
  expect(                                                                                        \
      offsetof(type, name) == (offset) && _Generic(&((type*)0)->name, pointer : 1, default : 0), \
      #type "." #name " is at " #offset ", and its address is a " #pointer)
/* NOLINTEND(bugprone-macro-parentheses) */

static void check_structs(void) {
  VALUE(sizeof(gfjit_options), 56);
  MEMBER(gfjit_options, size, 0, uint32_t*);
  MEMBER(gfjit_options, constant_time, 4, uint32_t*);
  MEMBER(gfjit_options, budget_bytes, 8, uint64_t*);
  MEMBER(gfjit_options, effort, 16, uint32_t*);
  MEMBER(gfjit_options, huge_pages, 20, uint32_t*);
  MEMBER(gfjit_options, max_isa, 24, uint32_t*);
  MEMBER(gfjit_options, disabled_features, 28, uint32_t*);
  MEMBER(gfjit_options, price_ns_per_kib, 32, double*);
  MEMBER(gfjit_options, time_limit_ms, 40, uint32_t*);
  MEMBER(gfjit_options, require_profile, 44, uint32_t*);
  MEMBER(gfjit_options, operations, 48, uint32_t*);
  MEMBER(gfjit_options, quadratic, 52, uint32_t*);

  VALUE(sizeof(gfjit_step), 12);
  MEMBER(gfjit_step, sum, 0, uint32_t*);
  MEMBER(gfjit_step, shift, 4, uint32_t*);
  MEMBER(gfjit_step, method, 8, uint32_t*);

  VALUE(sizeof(gfjit_tradeoff), 64);
  MEMBER(gfjit_tradeoff, table_bytes, 0, uint64_t*);
  MEMBER(gfjit_tradeoff, budget_bytes, 8, uint64_t*);
  MEMBER(gfjit_tradeoff, predicted_ns, 16, double*);
  MEMBER(gfjit_tradeoff, measured_ns, 24, double*);
  MEMBER(gfjit_tradeoff, tables, 32, uint32_t*);
  MEMBER(gfjit_tradeoff, constant_time, 36, uint32_t*);
  MEMBER(gfjit_tradeoff, family, 40, const char**);
  MEMBER(gfjit_tradeoff, layout, 48, const char**);
  MEMBER(gfjit_tradeoff, outline, 56, const char**);

  VALUE(sizeof(gfjit_named_formula), 24);
  MEMBER(gfjit_named_formula, name, 0, const char**);
  MEMBER(gfjit_named_formula, text, 8, const char**);
  MEMBER(gfjit_named_formula, bits, 16, uint32_t*);

  VALUE(sizeof(gfjit_operand), 24);
  MEMBER(gfjit_operand, name, 0, const char**);
  MEMBER(gfjit_operand, kind, 8, uint32_t*);
  MEMBER(gfjit_operand, is_base, 12, uint32_t*);
  MEMBER(gfjit_operand, bytes, 16, size_t*);

  VALUE(sizeof(gfjit_oef), 32);
  MEMBER(gfjit_oef, p, 0, uint64_t*);
  MEMBER(gfjit_oef, w, 8, uint64_t*);
  MEMBER(gfjit_oef, m, 16, uint32_t*);
  MEMBER(gfjit_oef, name, 24, const char**);

  VALUE(sizeof(gfjit_oef_counts), 528);
  MEMBER(gfjit_oef_counts, primes, 0, uint64_t*);
  MEMBER(gfjit_oef_counts, type_2, 8, uint64_t(*)[65]);

  VALUE(sizeof(gfjit_slice), 16);
  MEMBER(gfjit_slice, bytes, 0, const void**);
  MEMBER(gfjit_slice, size, 8, size_t*);
  VALUE(sizeof(gfjit_stream), 16);
  MEMBER(gfjit_stream, read, 0, size_t(**)(void*, void*, size_t));
  MEMBER(gfjit_stream, context, 8, void**);
}

static void check_constants(void) {
  VALUE(GFJIT_OK, 0);
  VALUE(GFJIT_ERROR_ARGUMENT, 1);
  VALUE(GFJIT_ERROR_SYNTAX, 2);
  VALUE(GFJIT_ERROR_DEGREE, 3);
  VALUE(GFJIT_ERROR_REDUCIBLE, 4);
  VALUE(GFJIT_ERROR_MEMORY, 5);
  VALUE(GFJIT_ERROR_INTERNAL, 6);
  VALUE(GFJIT_ERROR_RANDOM, 7);
  VALUE(GFJIT_ERROR_FILE, 8);
  VALUE(GFJIT_ERROR_PROFILE, 9);
  VALUE(GFJIT_ERROR_CANCELLED, 10);
  VALUE(GFJIT_ERROR_NO_ROOT, 11);
  VALUE(GFJIT_ERROR_DIGEST, 12);
  VALUE(GFJIT_ERROR_MISMATCH, 13);
  VALUE(GFJIT_ERROR_POINT, 14);
  VALUE(GFJIT_ERROR_KEY, 15);
  VALUE(GFJIT_ERROR_SIGNATURE, 16);
  VALUE(GFJIT_ERROR_SINGULAR, 17);

  VALUE(GFJIT_EFFORT_DEFAULT, 0);
  VALUE(GFJIT_EFFORT_ESTIMATE, 1);
  VALUE(GFJIT_EFFORT_MEASURE, 2);
  VALUE(GFJIT_EFFORT_THOROUGH, 3);

  VALUE(GFJIT_HUGE_PAGES_AUTO, 0);
  VALUE(GFJIT_HUGE_PAGES_TRANSPARENT, 1);
  VALUE(GFJIT_HUGE_PAGES_OFF, 2);

  VALUE(GFJIT_ISA_BEST, 0);
  VALUE(GFJIT_ISA_PORTABLE, 1);
  VALUE(GFJIT_ISA_SSE, 2);
  VALUE(GFJIT_ISA_AVX2, 3);
  VALUE(GFJIT_ISA_AVX512, 4);
  VALUE(GFJIT_ISA_NEON, 5);

  VALUE(GFJIT_FEATURE_VPCLMULQDQ, 0x1);
  VALUE(GFJIT_FEATURE_GFNI, 0x2);
  VALUE(GFJIT_FEATURE_EOR3, 0x4);
  VALUE(GFJIT_OPERATION_SQRT, 0x1);
  VALUE(GFJIT_OPERATION_SOLVE, 0x2);
  VALUE(GFJIT_OPERATION_FROBENIUS, 0x4);
  VALUE(GFJIT_OPERATION_MULTIPLY, 0x8);
  VALUE(GFJIT_OPERATION_ARRAYS, 0x10);
  VALUE(GFJIT_DEFAULT_BUDGET, 4 << 20);

  VALUE(GFJIT_METHOD_ANY, 0);
  VALUE(GFJIT_METHOD_SQUARINGS, 1);
  VALUE(GFJIT_METHOD_MAP, 2);

  VALUE(GFJIT_MAX_STEPS, 128);

  VALUE(GFJIT_ORDER_BIG_ENDIAN, 0);
  VALUE(GFJIT_ORDER_LITTLE_ENDIAN, 1);
  VALUE(GFJIT_ORDER_GHASH, 2);

  VALUE(GFJIT_DECIMAL_BYTES, 21);

  VALUE(GFJIT_FORMAT_TEXT, 0);
  VALUE(GFJIT_FORMAT_JSON, 1);
  VALUE(GFJIT_FORMAT_DOT, 2);
  VALUE(GFJIT_FORMAT_ASM, 3);
  VALUE(GFJIT_FORMAT_MEASUREMENTS, 4);

  VALUE(GFJIT_PROFILE_NONE, 0);
  VALUE(GFJIT_PROFILE_USED, 1);
  VALUE(GFJIT_PROFILE_UNREADABLE, 2);
  VALUE(GFJIT_PROFILE_DAMAGED, 3);
  VALUE(GFJIT_PROFILE_FOREIGN, 4);
  VALUE(GFJIT_PROFILE_STALE, 5);

  VALUE(GFJIT_OPERAND_IN, 0);
  VALUE(GFJIT_OPERAND_UNIFORM, 1);
  VALUE(GFJIT_OPERAND_OUT, 2);
  VALUE(GFJIT_OPERAND_SUM, 3);

  VALUE(GFJIT_FORMULA_MAX_TEXT_BYTES, 4 << 20);
  VALUE(GFJIT_FORMULA_MAX_NESTING, 200);
  VALUE(GFJIT_FORMULA_MAX_EXPONENT_BITS, 8192);
  VALUE(GFJIT_FORMULA_MAX_OPERATIONS, 1 << 18);
  VALUE(GFJIT_FORMULA_MAX_OPERANDS, 1024);
  VALUE(GFJIT_FORMULA_MAX_CONSTANT_BYTES, 16 << 20);
  VALUE(GFJIT_FORMULA_MAX_LIVE_BYTES, 32 << 10);
  VALUE(GFJIT_MATRIX_MAX_SIZE, 256);
  VALUE(GFJIT_EXPORT_MAX_NAME_BYTES, 64);
  VALUE(GFJIT_EXPORT_MAX_FORMULAS, 1024);

  VALUE(GFJIT_OEF_TYPE_1, 0x1);
  VALUE(GFJIT_OEF_TYPE_2, 0x2);
  VALUE(GFJIT_CURVE_MAX_BYTES, 160);

  VALUE(GFJIT_POINT_UNCOMPRESSED, 0);
  VALUE(GFJIT_POINT_COMPRESSED, 1);

  VALUE(GFJIT_SHA1, 1);
  VALUE(GFJIT_SHA224, 2);
  VALUE(GFJIT_SHA256, 3);
  VALUE(GFJIT_SHA384, 4);
  VALUE(GFJIT_SHA512, 5);

  VALUE(GFJIT_ECDSA_DER, 0x1);
  VALUE(GFJIT_ECDSA_PREHASHED, 0x2);

  VALUE(GFJIT_COORDINATES_BEST, 0);
  VALUE(GFJIT_COORDINATES_AFFINE, 1);
  VALUE(GFJIT_COORDINATES_PROJECTIVE, 2);

  VALUE(GFJIT_MULTISET_BLAKE2S, 0);
  VALUE(GFJIT_MULTISET_BLAKE2B, 1);

  VALUE(GFJIT_MULTISET_COMPATIBLE, 0x1);
  VALUE(GFJIT_MULTISET_UNBUFFERED, 0x2);
}

int main(void) {
  check_structs();
  check_constants();
  return failures != 0;
}
