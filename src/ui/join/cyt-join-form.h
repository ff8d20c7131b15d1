/* Asks for a server's address, a name and a password.
 *
 * Signals:
 *   submitted (const CytAddress *address, const CytLogin *login)
 */

#pragma once

#include <gtk/gtk.h>

#include "world/session/cyt-link.h"

G_BEGIN_DECLS

#define CYT_TYPE_JOIN_FORM (cyt_join_form_get_type ())
G_DECLARE_FINAL_TYPE (CytJoinForm, cyt_join_form, CYT, JOIN_FORM, GtkBox)

/* Lists the recent servers, and focuses the first field that needs filling. @failure may
 * be NULL. */
void cyt_join_form_present (CytJoinForm *self, const char *failure);
/* Fills in what a URL gives, and submits at once if its name is "guest". */
void cyt_join_form_take_url (CytJoinForm *self, const char *url);
/* Shows why the last attempt failed, with a connection check if that would help. */
void cyt_join_form_explain (CytJoinForm *self, const CytAddress *address, const GError *error);
gboolean cyt_join_form_wants_remembering (CytJoinForm *self);
/* Leaves nothing of this student for the next. */
void cyt_join_form_forget_student (CytJoinForm *self);

G_END_DECLS
