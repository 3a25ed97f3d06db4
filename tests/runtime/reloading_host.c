/* Loads, uses and unloads the library more often than a process has pthread keys. A second thread
 * has an error in every round, and exits only when the library is gone. */
#include <dlfcn.h>
#include <gfjit/gfjit.h>
#include <limits.h>
#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { settling_rounds = 30, counted_rounds = PTHREAD_KEYS_MAX + 6 };

static void* library;
static pthread_barrier_t turn;

static size_t heap_bytes(void) {
#if __GLIBC_PREREQ(2, 33)
  return mallinfo2().uordblks;
#else
  return (size_t)mallinfo().uordblks;
#endif
}

static void expect(bool holds, const char* what) {
  if (holds) return;
  fprintf(stderr, "failed: %s\n", what);
  _exit(1);
}

static void have_error(void) {
  gfjit_status (*init)(gfjit_field**, const char*, size_t) = dlsym(library, "gfjit_init");
  const char* (*error_message)(void) = dlsym(library, "gfjit_error_message");
  expect(*error_message() == '\0', "a fresh library has no error");
  expect(init(NULL, "aes", 0) == GFJIT_ERROR_ARGUMENT && strstr(error_message(), "null") != NULL,
         "an error has its message");
}

static void use_field(void) {
  gfjit_status (*init)(gfjit_field**, const char*, const gfjit_options*) =
      dlsym(library, "gfjit_init_with");
  gfjit_unary_u64_fn (*invert_fn)(const gfjit_field*) = dlsym(library, "gfjit_invert_u64_fn");
  void (*release)(gfjit_field*) = dlsym(library, "gfjit_free");
  gfjit_options options = GFJIT_OPTIONS_INIT;
  options.effort = GFJIT_EFFORT_ESTIMATE;
  gfjit_field* field = NULL;
  expect(init(&field, "2", &options) == GFJIT_OK && invert_fn(field)(2) == 3, "a field inverts");
  release(field);
}

static void* have_error_each_round(void* unused) {
  for (;;) {
    pthread_barrier_wait(&turn);
    if (library == NULL) return unused;
    have_error();
    pthread_barrier_wait(&turn);
  }
}

/* Of the mappings whose line holds `name`. */
static size_t mapped_bytes(const char* name) {
  FILE* maps = fopen("/proc/self/maps", "r");
  expect(maps != NULL, "the mappings can be read");
  size_t bytes = 0;
  for (char line[PATH_MAX + 128]; fgets(line, sizeof line, maps) != NULL;) {
    char* dash = NULL;
    const size_t start = strtoul(line, &dash, 16);
    if (strstr(line, name) != NULL) bytes += strtoul(dash + 1, NULL, 16) - start;
  }
  fclose(maps);
  return bytes;
}

static size_t unused_keys(void) {
  pthread_key_t keys[PTHREAD_KEYS_MAX];
  size_t count = 0;
  while (count < PTHREAD_KEYS_MAX && pthread_key_create(&keys[count], NULL) == 0) ++count;
  for (size_t i = 0; i < count; ++i) pthread_key_delete(keys[i]);
  return count;
}

static void run_rounds(const char* path, int rounds) {
  for (int round = 0; round < rounds; ++round) {
    library = dlopen(path, RTLD_NOW);
    expect(library != NULL, "the library loads");
    expect(round > 0 || mapped_bytes("libgfjit") > 0, "the library shows among the mappings");
    use_field();
    pthread_barrier_wait(&turn);
    have_error();
    pthread_barrier_wait(&turn);
    expect(dlclose(library) == 0, "the library closes");
    library = NULL;
    expect(round > 0 || mapped_bytes("libgfjit") == 0, "the library is unloaded");
  }
}

int main(int argc, char** argv) {
  expect(argc == 2, "give the library's path");
  pthread_t thread;
  pthread_barrier_init(&turn, NULL, 2);
  expect(pthread_create(&thread, NULL, have_error_each_round, NULL) == 0, "a thread starts");

  /* The library's own dependencies stay loaded, and malloc fills its caches. */
  run_rounds(argv[1], settling_rounds);
  const size_t keys = unused_keys();
  const size_t mapped = mapped_bytes("");
  const size_t heap = heap_bytes();
  run_rounds(argv[1], counted_rounds);
  expect(unused_keys() == keys, "no pthread key is lost");
  /* A leak would take at least a page, or the smallest block, in every round. */
  expect(mapped_bytes("") < mapped + counted_rounds * (size_t)getpagesize() / 4,
         "no mapping is lost");
  expect(heap_bytes() < heap + counted_rounds * sizeof(void*), "no heap is lost");
  expect(mapped_bytes("libgfjit") == 0, "the library is unloaded at the end");

  pthread_barrier_wait(&turn);
  return pthread_join(thread, NULL);
}
