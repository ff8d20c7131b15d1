/* What the three programs' command lines have in common. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

#define CYT_EXIT_USAGE 2

/* Sets up the locale and translations. */
void cyt_program_init (const char *name);

/* Takes the options out of @argv. It exits for --help, --version and wrong usage. */
void cyt_program_parse (int *argc,
                        char ***argv,
                        const char *parameters,
                        const char *summary,
                        const GOptionEntry *entries);

/* Each prints to standard error, and returns the exit status. */
int cyt_program_misuse (const char *format, ...) G_GNUC_PRINTF (1, 2);
int cyt_program_fail (const GError *error);

/* Returns: (nullable): CYTOSOL_PASSWORD or, at a terminal, what the user then types */
const char *cyt_program_get_password (void);

/* Returns: @text with no control characters, so that it cannot steer a terminal or begin a line */
char *cyt_text_for_terminal (const char *text);

/* In a Flatpak, what is written outside the folders that it was given is lost at the end. */
gboolean cyt_program_is_sandboxed (void);

G_END_DECLS
