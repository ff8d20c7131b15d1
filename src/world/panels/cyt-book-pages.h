/* The lab book, with the goals and their points, laid out on pages for a printer or a PDF file. */

#pragma once

#include <cairo.h>

#include "world/session/cyt-session.h"

G_BEGIN_DECLS

typedef struct _CytBookPages CytBookPages;

/* Takes the book as it is now. */
CytBookPages *cyt_book_pages_new (CytSession *session);
/* @name may be NULL. */
CytBookPages *cyt_book_pages_new_for (const char *name, CytPanels *panels);
void cyt_book_pages_free (CytBookPages *self);

/* Sizes are in points, and include the margins. Returns: the number of pages */
guint cyt_book_pages_lay_out (CytBookPages *self, double width, double height);
void cyt_book_pages_draw (CytBookPages *self, cairo_t *cr, guint page);

/* Takes @self, and does the work in a thread. A file that is there stays if this fails. */
void cyt_book_pages_export_async (CytBookPages *self,
                                  GFile *file,
                                  double width,
                                  double height,
                                  GAsyncReadyCallback callback,
                                  gpointer user_data);
gboolean cyt_book_pages_export_finish (GAsyncResult *result, GError **error);

G_END_DECLS
