/* The lab book, and the box for writing a note. A note's text stays there until the server has it.
 *
 * Signals:
 *   draft-settled (gboolean may_leave)   the answer to cyt_lab_book_settle_draft()
 *   snapshot-wanted ()
 */

#pragma once

#include <gtk/gtk.h>

#include "world/session/cyt-session.h"

G_BEGIN_DECLS

#define CYT_TYPE_LAB_BOOK (cyt_lab_book_get_type ())
G_DECLARE_FINAL_TYPE (CytLabBook, cyt_lab_book, CYT, LAB_BOOK, GtkBox)

/* @session may be NULL, and is borrowed until the next call. */
void cyt_lab_book_set_session (CytLabBook *self, CytSession *session);
GtkTextView *cyt_lab_book_get_editor (CytLabBook *self);

/* Saves what is in the box. If that fails, the student is told, and the next call gives it up. */
void cyt_lab_book_settle_draft (CytLabBook *self);

G_END_DECLS
