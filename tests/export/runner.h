/* The table of functions that a test writes for runner.c. */
#include <stddef.h>
#include <stdint.h>

/* It has one of the last three. */
struct exported {
  int (*is_tuned)(void);
  void (*unary)(uint64_t*, const uint64_t*);
  void (*binary)(uint64_t*, const uint64_t*, const uint64_t*);
  void (*array)(void* const*, const void* const*, size_t);
};

extern const struct exported every_function[];
