/* The interface of a peer that is built elsewhere and timed by bench/inversion,
 * bench/arithmetic, bench/formulas, bench/oef and bench/multiset:
 *
 *   c++ -O3 -march=native -shared -fPIC -I gfjit/bench adapter.cpp -o peer.so
 *   inversion --peer NAME=./peer.so
 *
 * The functions are called from one thread, on one open field at a time. An element of GF(2^m) is
 * ceil(m/64) words, low word first; bit i stands for x^i. Elements come and go fully reduced. A
 * call lasts about a millisecond, so it can afford to convert them to the peer's own form.
 */
#ifndef GFJIT_BENCH_PEER_PLUGIN_H
#define GFJIT_BENCH_PEER_PLUGIN_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Prepares the field whose modulus has these falling exponents, as in {233, 74, 0}, tables
 * included. Returns any non-null handle, or null to decline the field. */
void* gfjit_peer_open(const int* exponents, size_t count);

/* Does x = 1/x + c, `steps` times, with 1/0 = 0. */
void gfjit_peer_run(void* field, uint64_t* x, const uint64_t* c, uint64_t steps);

uint64_t gfjit_peer_table_bytes(void* field);

void gfjit_peer_close(void* field);

/* A peer may leave out any of the rest. Each repeats its work `steps` times. */

/* x = x * c. */
void gfjit_peer_multiply(void* field, uint64_t* x, const uint64_t* c, uint64_t steps);

/* x = 1/x + c in the extension by u^2 + u + 1. The words of a + b u are a's, then b's. */
void gfjit_peer_invert_quadratic(void* field, uint64_t* x, const uint64_t* c, uint64_t steps);

/* These work on packed arrays of GFJIT_PEER_ARRAY_LENGTH elements, none of them zero. */
#define GFJIT_PEER_ARRAY_LENGTH 256

/* x[i] = x[i] * c[i]. */
void gfjit_peer_multiply_many(void* field, uint64_t* x, const uint64_t* c, uint64_t steps);

/* x[i] = 1/x[i], as one batch. It ignores c. */
void gfjit_peer_invert_many(void* field, uint64_t* x, const uint64_t* c, uint64_t steps);

/* GF(p)[x] / (x^m - w), for bench/oef, where an element is its m coefficients. It stands in for
 * gfjit_peer_open, beside gfjit_peer_run, gfjit_peer_multiply and gfjit_peer_close. */
void* gfjit_peer_oef_open(uint64_t p, uint32_t m, uint64_t w);

/* Jobs on arrays over an odd prime, for `formulas --only primes`. A peer that has them needs only
 * these four. A job keeps its operands in the peer's own layout and form, and only its runs are
 * timed. Several jobs are open at once. */

/* Copies the arrays a and b of `count` elements, and the element c. An element is its coefficients,
 * one plain residue in each word, and none is zero. `field` is gfjit's name, such as "babybear^4".
 *
 *   work          result
 *   "multiply"    a[i] * b[i]
 *   "scale-add"   a[i] * c + b[i]
 *   "base-add"    the same, where c lies in GF(p)
 *   "dot"         the sum of a[i] * b[i]
 *   "invert"      1/a[i]
 *   "sumcheck"    With h = count/2, a[i] becomes a[i] + c * (a[h + i] - a[i]) for i < h, in place,
 *                 and b likewise. The result is those halves of a and b, and then two sums over
 *                 i < q = count/4: of a[i] * b[i], and of (a[q + i] - a[i]) * (b[q + i] - b[i]).
 *
 * `method` counts up from 0 until the peer declines by returning null. All its methods are timed,
 * and the quickest stands for it. */
void* gfjit_peer_job_open(const char* field, const char* work, uint32_t method, const uint64_t* a,
                          const uint64_t* b, const uint64_t* c, size_t count);

void gfjit_peer_job_run(void* job, uint64_t steps);

/* Writes the result of the last step, in the form of the operands. */
void gfjit_peer_job_result(void* job, uint64_t* result);

void gfjit_peer_job_close(void* job);

/* A multiset hash, for bench/multiset. A peer that has one needs only these five. */

/* An empty multiset, with any tables that it needs. `curve` is "GLS254" or a SEC name, and `hash`
 * is "blake2s" or "blake2b". Returns any non-null handle, or null to decline. */
void* gfjit_peer_multiset_open(const char* curve, const char* hash);

/* Adds `count` packed elements of `size` bytes, each by a call of its own that buffers nothing. */
void gfjit_peer_multiset_add_each(void* set, const uint8_t* elements, size_t size, size_t count);

/* The same in batches. `count` is a multiple of GFJIT_PEER_ARRAY_LENGTH. */
void gfjit_peer_multiset_add_many(void* set, const uint8_t* elements, size_t size, size_t count);

/* Writes the little-endian digest, of at most 72 bytes, and returns its length. */
size_t gfjit_peer_multiset_digest(void* set, uint8_t* digest);

void gfjit_peer_multiset_close(void* set);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
