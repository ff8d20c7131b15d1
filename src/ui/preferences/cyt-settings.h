/* The user's preferences, as data/org.cytosol.Cytosol.gschema.xml declares them. */

#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

gboolean cyt_settings_load (GError **error);

/* Returns: (transfer none): what cyt_settings_load() found, which lasts as long as the program */
GSettings *cyt_settings_get (void);

G_END_DECLS
