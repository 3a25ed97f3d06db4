/* A stand-in for a build of gfjit whose inversion only copies. It shows that a baseline's own
 * functions are the ones that run. */
#include <gfjit/gfjit.h>

static void copy(uint64_t* out, const uint64_t* a) { *out = *a; }

gfjit_status gfjit_init_with(gfjit_field** field, const char* name, const gfjit_options* options) {
  (void)name;
  (void)options;
  *field = NULL;
  return GFJIT_OK;
}

void gfjit_free(gfjit_field* field) { (void)field; }

gfjit_unary_fn gfjit_invert_fn(const gfjit_field* field) {
  (void)field;
  return copy;
}

gfjit_status gfjit_dump(char** text, const gfjit_field* field, uint32_t format) {
  static char plan[] =
      "{\"table_bytes\": 0, \"code_bytes\": 0, \"constant_bytes\": 0, \"isa\": \"\", \"pages\": "
      "\"\", "
      "\"constant_time\": true}";
  (void)field;
  (void)format;
  *text = plan;
  return GFJIT_OK;
}

void gfjit_free_text(char* text) { (void)text; }
