/* The dialogs that send a lab book to a printer or a PDF file. Each shows any failure in @failure,
 * a label in the window that it belongs to. */

#pragma once

#include <gtk/gtk.h>

#include "world/session/cyt-session.h"

G_BEGIN_DECLS

void cyt_book_print (CytSession *session, GtkLabel *failure);
void cyt_book_export (CytSession *session, GtkLabel *failure);

G_END_DECLS
