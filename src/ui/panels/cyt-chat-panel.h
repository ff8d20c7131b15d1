#pragma once

#include <gtk/gtk.h>

#include "world/session/cyt-session.h"

G_BEGIN_DECLS

#define CYT_TYPE_CHAT_PANEL (cyt_chat_panel_get_type ())
G_DECLARE_FINAL_TYPE (CytChatPanel, cyt_chat_panel, CYT, CHAT_PANEL, GtkBox)

/* @session may be NULL, and is borrowed until the next call. */
void cyt_chat_panel_set_session (CytChatPanel *self, CytSession *session);
GtkEntry *cyt_chat_panel_get_entry (CytChatPanel *self);

G_END_DECLS
