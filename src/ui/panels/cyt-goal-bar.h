/* The strip above the view: the present goal, the points so far, and the ways onward and home. */

#pragma once

#include <gtk/gtk.h>

#include "world/session/cyt-session.h"

G_BEGIN_DECLS

#define CYT_TYPE_GOAL_BAR (cyt_goal_bar_get_type ())
G_DECLARE_FINAL_TYPE (CytGoalBar, cyt_goal_bar, CYT, GOAL_BAR, GtkBox)

/* @session may be NULL. */
void cyt_goal_bar_set_session (CytGoalBar *self, CytSession *session);

G_END_DECLS
