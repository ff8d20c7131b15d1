/* The 3D view with its messages and, on a server, the sidebar and the windows that it opens.
 *
 * Signals:
 *   file-linked (const char *uri)   a local world's link to another file has been followed
 *   next-viewpoint ()   the user has asked for it, in a local world
 *   rejoin ()           the user wants to come back after losing the connection
 *   ready-to-leave ()   the answer to cyt_world_page_prepare_to_leave()
 */

#pragma once

#include <gtk/gtk.h>

#include "world/session/cyt-session.h"

G_BEGIN_DECLS

#define CYT_TYPE_WORLD_PAGE (cyt_world_page_get_type ())
G_DECLARE_FINAL_TYPE (CytWorldPage, cyt_world_page, CYT, WORLD_PAGE, GtkBox)

/* Each is borrowed until cyt_world_page_clear(). */
void cyt_world_page_show_space (CytWorldPage *self, CytSpace *space);
void cyt_world_page_show_session (CytWorldPage *self, CytSession *session);
void cyt_world_page_clear (CytWorldPage *self);

/* No @message takes it away. Only one that @is_final offers to join again. */
void cyt_world_page_show_disconnection (CytWorldPage *self, const char *message, gboolean is_final);
void cyt_world_page_show_panel (CytWorldPage *self, const char *name);
GtkRevealer *cyt_world_page_get_sidebar_revealer (CytWorldPage *self);

/* Saves a half-written note first. If that fails it says so, and the next call lets it go. */
void cyt_world_page_prepare_to_leave (CytWorldPage *self);
/* What was typed outlasts a lost connection, but must not be left for the next student. */
void cyt_world_page_forget_drafts (CytWorldPage *self);

G_END_DECLS
