/* What the fuzzers share. A program holds several targets, and CYTOSOL_FUZZ names one. */

#pragma once

#include <gio/gio.h>
#include <stdint.h>

G_BEGIN_DECLS

typedef struct
{
  const char *name;
  /* A zero byte follows @input. The working folder is the target's own, to write in. */
  void (*run) (const char *input, gsize length);
} CytFuzzTarget;

/* Each program's own, ending with a NULL name. */
extern const CytFuzzTarget cyt_fuzz_targets[];

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

void cyt_fuzz_write (const char *path, const char *bytes, gssize length);
/* Runs the main loop for as long as it has work that is due. */
void cyt_fuzz_settle (void);

G_END_DECLS
