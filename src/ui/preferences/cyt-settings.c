#include "config.h"

#include "ui/preferences/cyt-settings.h"

#include <glib/gi18n.h>

static GSettings *settings;

gboolean
cyt_settings_load (GError **error)
{
  /* GLib looks only in XDG_DATA_DIRS, which may lack this prefix or hold another version's keys. */
  g_autoptr (GSettingsSchemaSource) source =
    g_settings_schema_source_new_from_directory (CYT_SCHEMADIR, NULL, FALSE, NULL);
  g_autoptr (GSettingsSchema) schema =
    source != NULL ? g_settings_schema_source_lookup (source, CYT_APP_ID, FALSE) : NULL;

  if (schema == NULL)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                   _ ("The installation is not finished. Run “glib-compile-schemas %s”."),
                   CYT_SCHEMADIR);
      return FALSE;
    }
  settings = g_settings_new_full (schema, NULL, NULL);
  return TRUE;
}

GSettings *
cyt_settings_get (void)
{
  return settings;
}
