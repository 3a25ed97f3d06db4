/* The jobs of the smoke test's plug-in: schoolbook arithmetic in BabyBear^4. */
#include <stdlib.h>
#include <string.h>

#include "peer_plugin.h"

#define PRIME UINT64_C(2013265921)

/* Modulo x^4 - 11. */
typedef struct {
  uint64_t at[4];
} quartic;

typedef struct job_state {
  size_t (*step)(struct job_state*); /* returns the length of the result */
  size_t count, length;
  quartic c, *a, *b, *result;
  quartic storage[];
} job_state;

static const quartic zero = {{0}};

static quartic multiply_add(quartic a, quartic b, quartic sum) {
  for (int i = 0; i < 4; ++i) {
    for (int j = 0; j < 4; ++j) {
      uint64_t* const to = &sum.at[(i + j) % 4];
      *to = (*to + a.at[i] * b.at[j] % PRIME * (i + j < 4 ? 1 : 11)) % PRIME;
    }
  }
  return sum;
}

static quartic subtract(quartic a, quartic b) {
  for (int i = 0; i < 4; ++i) a.at[i] = (a.at[i] + PRIME - b.at[i]) % PRIME;
  return a;
}

static size_t products(job_state* job) {
  for (size_t i = 0; i < job->count; ++i) job->result[i] = multiply_add(job->a[i], job->b[i], zero);
  return job->count;
}

static size_t scale_add(job_state* job) {
  for (size_t i = 0; i < job->count; ++i)
    job->result[i] = multiply_add(job->a[i], job->c, job->b[i]);
  return job->count;
}

static size_t dot(job_state* job) {
  *job->result = zero;
  for (size_t i = 0; i < job->count; ++i)
    *job->result = multiply_add(job->a[i], job->b[i], *job->result);
  return 1;
}

static size_t sumcheck(job_state* job) {
  const size_t half = job->count / 2, quarter = half / 2;
  quartic *const a = job->a, *const b = job->b, *const sums = job->result + job->count;
  for (size_t i = 0; i < half; ++i) {
    job->result[i] = a[i] = multiply_add(job->c, subtract(a[half + i], a[i]), a[i]);
    job->result[half + i] = b[i] = multiply_add(job->c, subtract(b[half + i], b[i]), b[i]);
  }
  sums[0] = sums[1] = zero;
  for (size_t i = 0; i < quarter; ++i) {
    sums[0] = multiply_add(a[i], b[i], sums[0]);
    sums[1] = multiply_add(subtract(a[quarter + i], a[i]), subtract(b[quarter + i], b[i]), sums[1]);
  }
  return job->count + 2;
}

/* It declines inversion, so that a table has a gap. */
void* gfjit_peer_job_open(const char* field, const char* work, uint32_t method, const uint64_t* a,
                          const uint64_t* b, const uint64_t* c, size_t count) {
  if (strcmp(field, "babybear^4") != 0 || strcmp(work, "invert") == 0 || method > 1) return NULL;
  job_state* const job = calloc(1, sizeof *job + (3 * count + 2) * sizeof(quartic));
  if (job == NULL) return NULL;
  job->step = strcmp(work, "multiply") == 0   ? products
              : strcmp(work, "dot") == 0      ? dot
              : strcmp(work, "sumcheck") == 0 ? sumcheck
                                              : scale_add;
  job->count = count;
  job->a = memcpy(job->storage, a, count * sizeof(quartic));
  job->b = memcpy(job->storage + count, b, count * sizeof(quartic));
  job->result = job->storage + 2 * count;
  memcpy(&job->c, c, sizeof job->c);
  return job;
}

void gfjit_peer_job_run(void* job, uint64_t steps) {
  job_state* const state = job;
#ifdef SKIP_LAST_STEP
  --steps;
#endif
  for (; steps > 0; --steps) state->length = state->step(state);
}

void gfjit_peer_job_result(void* job, uint64_t* result) {
  const job_state* const state = job;
  memcpy(result, state->result, state->length * sizeof(quartic));
}

void gfjit_peer_job_close(void* job) { free(job); }
