/* A text or command window that the server has opened. It lies over a corner of the view, so that
 * it takes no keyboard focus from a student who is walking. */

#pragma once

#include <gtk/gtk.h>

#include "world/session/cyt-session.h"

G_BEGIN_DECLS

#define CYT_TYPE_DIRECTIVE_WINDOW (cyt_directive_window_get_type ())
G_DECLARE_FINAL_TYPE (CytDirectiveWindow, cyt_directive_window, CYT, DIRECTIVE_WINDOW, GtkBox)

/* @session must outlive it. */
CytDirectiveWindow *cyt_directive_window_new (CytSession *session, CytCard *card);
/* Does nothing for a text window. */
void cyt_directive_window_focus_choices (CytDirectiveWindow *self);

G_END_DECLS
