/* A world for one test: VRML text, loaded as any local file is, under a clock that the test moves.
 */

#pragma once

#include "world/space/cyt-local-world.h"

G_BEGIN_DECLS

#define CYT_TEST_EPOCH 1e9

/* @vrml needs no header. */
CytLocalWorld *cyt_test_world_new (const char *vrml);
/* @bytes is the whole file, which need not be valid. */
CytLocalWorld *cyt_test_world_new_raw (const char *bytes, gssize length);
/* Writes a file beside the worlds. */
void cyt_test_write (const char *name, const char *bytes, gssize length);

CytStage *cyt_test_stage (CytLocalWorld *world);
/* Moves the clock to @seconds after loading. */
void cyt_test_run_to (CytLocalWorld *world, double seconds);

/* A path is "Node.field", and values are written as in a VRML file. */
void cyt_test_send (CytLocalWorld *world, const char *path, const char *value);
char *cyt_test_get (CytLocalWorld *world, const char *path);
/* Appends "field=value;" to @log for each event from the eventOut. */
void cyt_test_record (CytLocalWorld *world, const char *path, GString *log);
/* Returns: every problem's detail, a line each, with file names cut to the last part */
char *cyt_test_problems (CytLocalWorld *world);

#define cyt_assert_text(expression, expected)                                                      \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autofree char *found_ = (expression);                                                        \
    g_assert_cmpstr (found_, ==, (expected));                                                      \
  }                                                                                                \
  G_STMT_END

#define cyt_assert_field(world, path, expected)                                                    \
  cyt_assert_text (cyt_test_get ((world), (path)), (expected))

/* Checks what was recorded, and empties the log. */
#define cyt_assert_log(log, expected)                                                              \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_assert_cmpstr ((log)->str, ==, (expected));                                                  \
    g_string_truncate ((log), 0);                                                                  \
  }                                                                                                \
  G_STMT_END

/* Returns: the numbers to three decimals */
char *cyt_test_format (gconstpointer floats, guint count);

G_END_DECLS
