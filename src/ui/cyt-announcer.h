/* Has a screen reader say what appears away from the keyboard's focus. */

#pragma once

#include <gtk/gtk.h>

#include "world/session/cyt-session.h"

G_BEGIN_DECLS

void cyt_announce (GtkWidget *widget, const char *text);

/* Announces chat, goals, results, windows and changes of place, until @session or @widget ends. */
void cyt_announce_session (GtkWidget *widget, CytSession *session);

G_END_DECLS
