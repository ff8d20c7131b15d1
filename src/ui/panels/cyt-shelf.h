/* The reference shelf: a list of pages, and the one that is open. */

#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

#define CYT_TYPE_SHELF (cyt_shelf_get_type ())
G_DECLARE_FINAL_TYPE (CytShelf, cyt_shelf, CYT, SHELF, GtkBox)

/* @pages is a list of CytCard, or NULL. */
void cyt_shelf_set_pages (CytShelf *self, GListModel *pages);
void cyt_shelf_open (CytShelf *self, const char *id);

G_END_DECLS
