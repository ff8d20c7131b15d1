/* The rows of the sidebar's lists. Each is a GtkListBoxCreateWidgetFunc. */

#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

/* @session is the CytSession. */
GtkWidget *cyt_nearby_row_new (gpointer item, gpointer session);
GtkWidget *cyt_goal_row_new (gpointer card, gpointer unused);
GtkWidget *cyt_entry_row_new (gpointer card, gpointer unused);

G_END_DECLS
