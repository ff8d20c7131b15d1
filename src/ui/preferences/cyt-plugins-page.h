/* The page of Preferences that lists the plugins. */

#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

void cyt_plugins_page_fill (GtkBox *page);

G_END_DECLS
