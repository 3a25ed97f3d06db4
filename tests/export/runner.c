/* Calls exported functions for a test in another process, which may be of another architecture.
 *
 * A line in has numbers in hex: the function, the bytes of a digit and the count; the number of
 * regions, and for each its length and digits; the number of outputs, and for each its region and
 * offset; and the same for inputs. Region 0 is the null pointer. The line out has whether the tuned
 * code ran, and then the digits of all regions. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef UNDER_VALGRIND
#include <valgrind/memcheck.h>
#else
#define VALGRIND_MAKE_MEM_UNDEFINED(address, bytes) (void)0
#define VALGRIND_MAKE_MEM_DEFINED(address, bytes) (void)0
#endif

#include "runner.h"

enum { most_operands = 256 };

static uint64_t next_number(void) {
  uint64_t number = 0;
  int letter = getchar();
  if (letter == EOF) exit(0);
  for (; letter > ' '; letter = getchar())
    number = number << 4 | (uint64_t)(letter <= '9' ? letter - '0' : letter - 'a' + 10);
  return number;
}

static void set_digit(void* region, size_t bytes, size_t i, uint64_t digit) {
  if (bytes == 1) ((uint8_t*)region)[i] = (uint8_t)digit;
  if (bytes == 2) ((uint16_t*)region)[i] = (uint16_t)digit;
  if (bytes == 4) ((uint32_t*)region)[i] = (uint32_t)digit;
  if (bytes == 8) ((uint64_t*)region)[i] = digit;
}

static uint64_t digit_at(const void* region, size_t bytes, size_t i) {
  if (bytes == 1) return ((const uint8_t*)region)[i];
  if (bytes == 2) return ((const uint16_t*)region)[i];
  return bytes == 4 ? ((const uint32_t*)region)[i] : ((const uint64_t*)region)[i];
}

static void* next_address(unsigned char* const* regions, size_t bytes) {
  unsigned char* const region = regions[next_number()];
  const size_t offset = (size_t)next_number() * bytes;
  return region == NULL ? NULL : region + offset;
}

static void answer(void) {
  static unsigned char* regions[most_operands + 1];
  static size_t lengths[most_operands + 1];
  static void* outputs[most_operands];
  static const void* inputs[most_operands];
  const struct exported* const function = &every_function[next_number()];
  const size_t bytes = (size_t)next_number();
  const size_t count = (size_t)next_number();
  const size_t last = (size_t)next_number();
  for (size_t i = 1; i <= last; ++i) {
    lengths[i] = (size_t)next_number();
    regions[i] = (unsigned char*)malloc(lengths[i] * bytes);
    for (size_t k = 0; k < lengths[i]; ++k) set_digit(regions[i], bytes, k, next_number());
    VALGRIND_MAKE_MEM_UNDEFINED(regions[i], lengths[i] * bytes);
  }
  for (size_t i = 0, end = (size_t)next_number(); i < end; ++i)
    outputs[i] = next_address(regions, bytes);
  for (size_t i = 0, end = (size_t)next_number(); i < end; ++i)
    inputs[i] = next_address(regions, bytes);

  if (function->unary != NULL) function->unary((uint64_t*)outputs[0], (const uint64_t*)inputs[0]);
  if (function->binary != NULL)
    function->binary((uint64_t*)outputs[0], (const uint64_t*)inputs[0], (const uint64_t*)inputs[1]);
  if (function->array != NULL) function->array(outputs, inputs, count);

  printf("%d", function->is_tuned());
  for (size_t i = 1; i <= last; ++i) {
    VALGRIND_MAKE_MEM_DEFINED(regions[i], lengths[i] * bytes);
    for (size_t k = 0; k < lengths[i]; ++k)
      printf(" %llx", (unsigned long long)digit_at(regions[i], bytes, k));
    free(regions[i]);
  }
  printf("\n");
  fflush(stdout);
}

int main(void) {
  for (;;) answer();
}
