/* Has GTK follow the desktop's dark style and contrast, which GTK 3 does not do by itself, and the
 * user's preferences for text size, contrast and motion. */

#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* @session_bus is where the settings portal is, and may be NULL. */
void cyt_appearance_follow (GDBusConnection *session_bus);

G_END_DECLS
