/* The server's log, on standard error. Give it no password, and nothing that a player said or
 * wrote. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Writes one line, after the time. */
void cyt_log (const char *format, ...) G_GNUC_PRINTF (1, 2);

G_END_DECLS
