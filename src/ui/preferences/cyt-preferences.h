/* The Preferences dialog. */

#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

void cyt_preferences_present (GtkWindow *parent);

G_END_DECLS
