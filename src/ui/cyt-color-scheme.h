/* GTK 3 does not follow the desktop's choice of a dark style by itself. */

#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* Follows the settings portal on @session_bus, which may be NULL. */
void cyt_follow_color_scheme (GDBusConnection *session_bus);

G_END_DECLS
