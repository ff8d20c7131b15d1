/* cytosol-tool plugins. */

#include "config.h"

#include <glib/gi18n.h>
#include <stdlib.h>

#include "tool/cyt-tool.h"
#include "world/things/cyt-plugins.h"

static void
print_json (const CytPluginClass *class)
{
  static const char *const origins[] = {
    [CYT_PLUGIN_FROM_PATH] = "path",
    [CYT_PLUGIN_FROM_USER] = "user",
    [CYT_PLUGIN_FROM_EXTENSION] = "extension",
    [CYT_PLUGIN_FROM_INSTALLATION] = "installation",
  };
  g_autoptr (JsonObject) object = json_object_new ();
  g_autofree char *file = g_filename_display_name (class->key_file);

  json_object_set_string_member (object, "class", class->name);
  json_object_set_string_member (object, "parent", class->parent);
  json_object_set_string_member (object, "origin", origins[class->origin]);
  json_object_set_string_member (object, "file", file);
  json_object_set_string_member (object, "error",
                                 class->error != NULL ? class->error->message : NULL);
  cyt_tool_print_json (object);
}

static void
print_text (const CytPluginClass *class)
{
  g_autofree char *line =
    g_strdup_printf ("%-14s %s: %s", class->name ?: "-", cyt_plugin_origin_describe (class->origin),
                     class->key_file);
  g_autofree char *safe_line = cyt_text_for_terminal (line);
  g_autofree char *cause =
    class->error != NULL ? cyt_text_for_terminal (class->error->message) : NULL;

  g_print ("%s\n", safe_line);
  if (cause != NULL)
    g_print (_ ("               Not loaded: %s\n"), cause);
}

int
cyt_tool_plugins (int argc, char **argv)
{
  gboolean wants_json = FALSE;
  const GOptionEntry entries[] = { { "json", 0, 0, G_OPTION_ARG_NONE, &wants_json,
                                     N_ ("Print a line of JSON for each") },
                                   G_OPTION_ENTRY_NULL };

  cyt_program_parse (
    &argc, &argv, NULL,
    _ ("Loads each plugin’s classes, and lists where they are from and why any failed."), entries);
  if (argc != 1)
    return cyt_program_misuse (_ ("it takes no arguments"));

  const GPtrArray *classes = cyt_plugins_list ();

  for (guint i = 0; i < classes->len; i++)
    (wants_json ? print_json : print_text) (classes->pdata[i]);
  return EXIT_SUCCESS;
}
