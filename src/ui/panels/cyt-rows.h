/* The rows of the sidebar's lists. Each is a GtkListBoxCreateWidgetFunc. */

#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

/* @session is the CytSession. */
GtkWidget *cyt_nearby_row_new (gpointer item, gpointer session);
GtkWidget *cyt_goal_row_new (gpointer card, gpointer session);
GtkWidget *cyt_entry_row_new (gpointer card, gpointer unused);

/* Has each of its goal rows, when it is activated, lead towards its goal. */
void cyt_goal_list_prepare (GtkListBox *list);

G_END_DECLS
