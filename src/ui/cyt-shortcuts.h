/* The window's keys, and the shortcuts window that lists them beside the view's. */

#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

void cyt_shortcuts_install (GtkApplication *application);

/* It is made afresh each time, since the user may have changed the keys. */
void cyt_shortcuts_present (GtkWindow *parent);

G_END_DECLS
