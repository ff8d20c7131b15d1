/* The Nearby list, the goals, the lab book, the shelf and the chat. */

#pragma once

#include "ui/panels/cyt-lab-book.h"

G_BEGIN_DECLS

#define CYT_TYPE_SIDEBAR (cyt_sidebar_get_type ())
G_DECLARE_FINAL_TYPE (CytSidebar, cyt_sidebar, CYT, SIDEBAR, GtkBox)

/* @session may be NULL, and is borrowed until the next call. */
void cyt_sidebar_set_session (CytSidebar *self, CytSession *session);

/* Shows and focuses "nearby", "goals", "lab-book", "shelf" or "chat". */
void cyt_sidebar_show_panel (CytSidebar *self, const char *name);
/* Shows a page of the shelf, and leaves the focus where it is. */
void cyt_sidebar_open_page (CytSidebar *self, const char *id);
gboolean cyt_sidebar_is_typing (CytSidebar *self);
void cyt_sidebar_forget_drafts (CytSidebar *self);
GtkEntry *cyt_sidebar_get_chat_entry (CytSidebar *self);
CytLabBook *cyt_sidebar_get_lab_book (CytSidebar *self);

G_END_DECLS
