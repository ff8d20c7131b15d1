/* The world's places as buttons, with a line for each way between them. */

#pragma once

#include <gtk/gtk.h>

#include "world/session/cyt-session.h"
#include "world/travel/cyt-map.h"

G_BEGIN_DECLS

/* Takes @map. A click goes to that place, and closes any popover that the view is in. */
GtkWidget *cyt_map_view_new (CytSession *session, CytMap *map);

/* Puts the keyboard's focus on the place where the player is. */
void cyt_map_view_focus (GtkWidget *view);

G_END_DECLS
