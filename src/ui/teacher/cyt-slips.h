/* What students need to sign in: the class's address and code, and a slip for each. */

#pragma once

#include <gtk/gtk.h>

#include "world/class/cyt-classroom.h"

G_BEGIN_DECLS

/* Returns: the address as a student would type it */
char *cyt_classroom_get_address (CytClassroom *classroom);
/* Returns: (nullable): the same for the browser client */
char *cyt_classroom_get_web_address (CytClassroom *classroom);
/* Returns: (nullable): NULL on a server with no TLS */
char *cyt_classroom_get_code (CytClassroom *classroom);

/* Writes a PDF to @file or, if that is NULL, offers to print. */
gboolean cyt_slips_output (CytClassroom *classroom, GtkWindow *parent, GFile *file, GError **error);

G_END_DECLS
