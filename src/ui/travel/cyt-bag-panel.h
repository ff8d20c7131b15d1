/* The inventory: what the player carries, and the files that they have been sent. It hides itself
 * in a world that has no use for it. */

#pragma once

#include <gtk/gtk.h>

#include "world/session/cyt-session.h"

G_BEGIN_DECLS

#define CYT_TYPE_BAG_PANEL (cyt_bag_panel_get_type ())
G_DECLARE_FINAL_TYPE (CytBagPanel, cyt_bag_panel, CYT, BAG_PANEL, GtkBox)

/* @session is borrowed, and may be NULL. */
void cyt_bag_panel_set_session (CytBagPanel *self, CytSession *session);

G_END_DECLS
