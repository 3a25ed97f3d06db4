/* Calls kernels for gdb to step through, and then one with a null operand. */
#include <gfjit/gfjit.h>

static gfjit_field* make(const char* name) {
  gfjit_options options = GFJIT_OPTIONS_INIT;
  options.effort = GFJIT_EFFORT_ESTIMATE;
  options.budget_bytes = 0;
  gfjit_field* field = NULL;
  gfjit_init_with(&field, name, &options);
  return field;
}

__attribute__((noinline)) uint64_t caller(gfjit_unary_fn kernel, const uint64_t* a) {
  uint64_t out[16];
  kernel(out, a);
  return out[0];
}

int main(void) {
  static const uint64_t a[16] = {2};
  /* Long runs of squarings are subroutines. Code over an odd prime saves the caller's registers. */
  gfjit_field* binary = make("61");
  gfjit_free(make("aes"));
  gfjit_field* odd = make("p=2^31-1,m=6,w=7");
  if (gfjit_isa_in_use(binary) == GFJIT_ISA_PORTABLE) return 77;
  return (int)(caller(gfjit_invert_fn(binary), a) + caller(gfjit_invert_fn(odd), a) +
               caller(gfjit_invert_fn(binary), NULL));
}
