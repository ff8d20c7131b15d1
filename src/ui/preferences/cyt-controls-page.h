/* The page of the Preferences dialog for moving about. */

#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

void cyt_controls_page_fill (GtkBox *page);

G_END_DECLS
