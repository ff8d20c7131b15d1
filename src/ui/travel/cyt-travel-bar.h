/* Back, Map and Avatar, each where the server has it. */

#pragma once

#include <gtk/gtk.h>

#include "world/session/cyt-session.h"

G_BEGIN_DECLS

#define CYT_TYPE_TRAVEL_BAR (cyt_travel_bar_get_type ())
G_DECLARE_FINAL_TYPE (CytTravelBar, cyt_travel_bar, CYT, TRAVEL_BAR, GtkBox)

/* @session is borrowed, and may be NULL. */
void cyt_travel_bar_set_session (CytTravelBar *self, CytSession *session);

/* Each returns whether there is such a thing. */
gboolean cyt_travel_bar_go_back (CytTravelBar *self);
gboolean cyt_travel_bar_show_map (CytTravelBar *self);

G_END_DECLS
