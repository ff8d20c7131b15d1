#include "config.h"

#include "ui/preferences/cyt-plugins-page.h"

#include <glib/gi18n.h>

#include "ui/cyt-widgets.h"
#include "ui/preferences/cyt-preference-rows.h"
#include "world/things/cyt-plugins.h"

static void
add_class (GtkListBox *group, const CytPluginClass *class)
{
  g_autofree char *file = g_filename_display_name (class->key_file);
  g_autofree char *file_name = g_filename_display_basename (class->key_file);
  g_autoptr (GString) detail = g_string_new (cyt_plugin_origin_describe (class->origin));

  if (class->error != NULL)
    g_string_append_printf (detail, "\n%s: %s", file, class->error->message);
  cyt_preferences_add_row (group, class->name ?: file_name, detail->str, NULL);
}

void
cyt_plugins_page_fill (GtkBox *page)
{
  const GPtrArray *classes = cyt_plugins_list ();
  g_autofree char *folder = cyt_plugins_get_user_folder ();
  g_autofree char *shown_folder = g_filename_display_name (folder);
  g_autofree char *advice = g_strdup_printf (
    _ (
      "A plugin lets a world have a new kind of thing. To add one, put it in %s and start Cytosol again."),
    shown_folder);
  const char *headings[] = { _ ("Could Not Be Loaded"), _ ("In Use") };

  gtk_container_add (GTK_CONTAINER (page), cyt_caption_new (advice));
  for (guint is_usable = 0; is_usable < G_N_ELEMENTS (headings); is_usable++)
    {
      GtkListBox *group = NULL;

      for (guint i = 0; i < classes->len; i++)
        if ((((const CytPluginClass *) classes->pdata[i])->error == NULL) == is_usable)
          {
            group = group ?: cyt_preferences_add_group (page, headings[is_usable]);
            add_class (group, classes->pdata[i]);
          }
    }
}
