/* Logging in, which comes before the protocol proper and follows a MOO's customs. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Returns: the line that logs in, or with @is_new makes the account. A NULL @name is a guest. */
char *cyt_login_to_line (const char *name, const char *password, gboolean is_new);

/* Returns: the line that shows, in place of a login, a @token that a linked server has given */
char *cyt_token_to_line (const char *command, const char *token);

/* A MOO refuses in its own words. This knows LambdaCore's and ToastCore's. */
gboolean cyt_line_is_moo_refusal (const char *line);

/* Whether a MOO that hangs up after @line means the player to stay away. */
gboolean cyt_line_is_moo_dismissal (const char *line);

G_END_DECLS
