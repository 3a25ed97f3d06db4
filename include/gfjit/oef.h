/* Finds and counts optimal extension fields, GF(p)[x] / (x^m - w) with a pseudo-Mersenne prime:
 * p = 2^n - c or 2^n + c, for c from 1 to 2^(n/2), the exponent rounded down.
 *
 * The rules in gfjit.h hold here too. `bits` is n, from 2 to 64, and p stays below 2^64. A field's
 * order counts as nm bits. `progress` and `context` may be null. */
#ifndef GFJIT_OEF_H
#define GFJIT_OEF_H

#include <gfjit/gfjit.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The library owns it, and later releases may append members. */
typedef struct gfjit_oef {
  uint64_t p;
  uint64_t w;
  uint32_t m;
  const char* name; /* for gfjit_init */
} gfjit_oef;

/* Runs on the calling thread, and returns 0 to go on or nonzero to end the search, which is no
 * error. The field lasts until it returns. It must not leave by longjmp or pthread_exit. */
typedef int (*gfjit_oef_found_fn)(const gfjit_oef* field, void* context);

#define GFJIT_OEF_TYPE_1 0x1u /* c = 1 */
#define GFJIT_OEF_TYPE_2 0x2u /* w = 2 */

/* Gives each field of degree 2 to 64 in that range of orders that has all the `types`: by rising c,
 * 2^n - c first, and then by rising m. Each has the least w that will do. */
GFJIT_API gfjit_status gfjit_oef_find(uint32_t bits, uint32_t least_order_bits,
                                      uint32_t most_order_bits, uint32_t types,
                                      gfjit_oef_found_fn found, gfjit_progress_fn progress,
                                      void* context);

typedef struct gfjit_oef_counts {
  uint64_t primes;
  uint64_t type_2[65]; /* fields with w = 2 in the range of orders, by m */
} gfjit_oef_counts;

/* For the primes below 2^n, and those above. It takes up to 32 MiB, and twice as long for every two
 * bits more. A failure leaves both untouched. */
GFJIT_API gfjit_status gfjit_oef_count(gfjit_oef_counts* below, gfjit_oef_counts* above,
                                       uint32_t bits, uint32_t least_order_bits,
                                       uint32_t most_order_bits, gfjit_progress_fn progress,
                                       void* context);

#ifdef __cplusplus
}
#endif

#endif
