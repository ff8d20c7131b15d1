/* Turns the package, a world and its files into MOO programs for a wizard to evaluate. */

#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

typedef struct
{
  char *origin;  /* the file that an error is about */
  GString *code; /* statements on one line. They may set "warnings" to a list of strings */
} CytMooStep;

/* Returns: @code as a MOO string */
char *cyt_moo_quote_code (const char *code);

/* Returns: an array of CytMooStep, which the functions below add to */
GPtrArray *cyt_moo_script_new (void);

gboolean cyt_moo_script_add_package (GPtrArray *script, const char *folder, GError **error);
/* Adds world.json, and world.moo if there is one. */
gboolean cyt_moo_script_add_world (GPtrArray *script, const char *folder, GError **error);
/* Has the MOO serve the files in @folder on @port. With a @port of 0 it only names @url. */
gboolean cyt_moo_script_add_files (
  GPtrArray *script, const char *folder, int port, const char *url, GError **error);
/* Only after this does the MOO speak to clients. */
void cyt_moo_script_add_hooks (GPtrArray *script);

G_END_DECLS
