/* A plug-in for the smoke test: Fermat inversion in fields whose modulus fits one word. */
#include <stdlib.h>

#include "peer_plugin.h"

typedef struct {
  int degree;
  uint64_t modulus;
} small_field;

static uint64_t multiply(const small_field* field, uint64_t a, uint64_t b) {
  uint64_t product = 0;
  for (; b != 0; b >>= 1) {
    if (b & 1) product ^= a;
    a <<= 1;
    if (a >> field->degree) a ^= field->modulus;
  }
  return product;
}

/* a^(2^m - 2) is the product of a^(2^i) for 0 < i < m. */
static uint64_t invert(const small_field* field, uint64_t a) {
  uint64_t inverse = 1;
  for (int i = 1; i < field->degree; ++i) {
    a = multiply(field, a, a);
    inverse = multiply(field, inverse, a);
  }
  return inverse;
}

void* gfjit_peer_open(const int* exponents, size_t count) {
  small_field* field = exponents[0] < 64 ? calloc(1, sizeof *field) : NULL;
  if (field == NULL) return NULL;
  field->degree = exponents[0];
  for (size_t i = 0; i < count; ++i) field->modulus |= UINT64_C(1) << exponents[i];
  return field;
}

void gfjit_peer_run(void* field, uint64_t* x, const uint64_t* c, uint64_t steps) {
#ifdef SKIP_LAST_STEP
  --steps;
#endif
  for (; steps > 0; --steps) *x = invert(field, *x) ^ *c;
}

void gfjit_peer_multiply(void* field, uint64_t* x, const uint64_t* c, uint64_t steps) {
  for (; steps > 0; --steps) *x = multiply(field, *x, *c);
}

uint64_t gfjit_peer_table_bytes(void* field) {
  (void)field;
  return 0;
}

void gfjit_peer_close(void* field) { free(field); }
