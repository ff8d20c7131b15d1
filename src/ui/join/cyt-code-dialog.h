/* Asks whether a server's class code is the one that the teacher shows, before any password is
 * sent. */

#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

/* Its response is GTK_RESPONSE_YES if it is. */
GtkWidget *cyt_code_dialog_new (GtkWindow *parent, const char *code, gboolean has_changed);

G_END_DECLS
