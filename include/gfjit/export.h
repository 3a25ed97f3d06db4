/* Writes a field's kernels, and formulas over it, as source files that need nothing of gfjit.
 *
 *   const gfjit_named_formula fold = {"fold", "in a, b; uniform r; out y; y = a + r*(b - a)", 64};
 *   gfjit_export("generated", "gf", field, &fold, 1, NULL);
 *
 * The rules in gfjit.h hold here too. */
#ifndef GFJIT_EXPORT_H
#define GFJIT_EXPORT_H

#include <gfjit/gfjit.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gfjit_named_formula {
  const char* name; /* its function is this, after the export's name and an underscore */
  const char* text; /* these two are as for gfjit_formula_init */
  uint32_t bits;
} gfjit_named_formula;

/* Input past one of these limits is refused with GFJIT_ERROR_ARGUMENT. */
#define GFJIT_EXPORT_MAX_NAME_BYTES 64u
#define GFJIT_EXPORT_MAX_FORMULAS 1024u

/* Writes NAME.h, NAME.c, NAME_tuned.S and NAME_test.c in the folder, which is made if it is
 * missing.
 * - The assembly is the field's own code. If the field's `max_isa` belongs to another architecture,
 *   it is planned for that one from a model. With GFJIT_ISA_PORTABLE there is no assembly, and that
 *   of an earlier export is removed.
 * - `formulas` may be null if `count` is 0. A name that is no C identifier, or that clashes with
 *   another, is GFJIT_ERROR_ARGUMENT.
 * - Each file begins with `command`, which should say how to make it again. It may be null.
 * - No file is replaced until all have been written. A failure to write is GFJIT_ERROR_FILE. */
GFJIT_API gfjit_status gfjit_export(const char* folder, const char* name, const gfjit_field* field,
                                    const gfjit_named_formula* formulas, size_t count,
                                    const char* command);

#ifdef __cplusplus
}
#endif

#endif
