/* The pane beside the view that shows a session's form, while there is one.
 *
 * Signals:
 *   page-wanted (const char *id)   a link to the shelf has been followed
 */

#pragma once

#include <gtk/gtk.h>

#include "world/session/cyt-session.h"

G_BEGIN_DECLS

#define CYT_TYPE_FORM_PANE (cyt_form_pane_get_type ())
G_DECLARE_FINAL_TYPE (CytFormPane, cyt_form_pane, CYT, FORM_PANE, GtkBox)

/* @session may be NULL. */
void cyt_form_pane_set_session (CytFormPane *self, CytSession *session);
/* Catches up with the session's form. A new one may take the focus only if @may_focus. */
void cyt_form_pane_refresh (CytFormPane *self, gboolean may_focus);

void cyt_form_pane_focus (CytFormPane *self);

G_END_DECLS
