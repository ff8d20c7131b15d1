#include "config.h"

#include "ui/preferences/cyt-preference-rows.h"

#include <glib/gi18n.h>

#include "ui/cyt-widgets.h"
#include "ui/preferences/cyt-settings.h"

#define SCALE_STEP 0.05
#define SCALE_WIDTH 220

GtkListBox *
cyt_preferences_add_group (GtkBox *page, const char *heading)
{
  GtkWidget *frame = gtk_frame_new (NULL);
  GtkWidget *list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);

  if (heading != NULL)
    {
      gtk_container_add (GTK_CONTAINER (page), cyt_label_new (heading, "heading"));
      atk_object_set_name (gtk_widget_get_accessible (list), heading);
    }
  cyt_widget_add_class (frame, "preference-group");
  gtk_container_add (GTK_CONTAINER (frame), list);
  gtk_container_add (GTK_CONTAINER (page), frame);
  gtk_widget_show_all (frame);
  return GTK_LIST_BOX (list);
}

/* The keyboard stops once in a row: on its control, or if that is locked, on the row itself. */
static gboolean
on_row_focus (GtkWidget *row, GtkDirectionType direction, GtkWidget *control)
{
  if (!gtk_widget_is_sensitive (control))
    return FALSE;
  g_signal_stop_emission_by_name (row, "focus");
  return gtk_widget_child_focus (control, direction);
}

void
cyt_preferences_add_row (GtkListBox *group,
                         const char *title,
                         const char *detail,
                         GtkWidget *control)
{
  GtkWidget *content = cyt_row_new (NULL, title, detail);
  GtkWidget *row =
    g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", content, "activatable", FALSE, NULL);
  AtkObject *accessible = gtk_widget_get_accessible (control ?: row);

  atk_object_set_name (accessible, title);
  atk_object_set_description (accessible, detail ?: "");
  if (control != NULL)
    {
      atk_object_set_name (gtk_widget_get_accessible (row), title);
      g_signal_connect (row, "focus", G_CALLBACK (on_row_focus), control);
      gtk_widget_set_valign (control, GTK_ALIGN_CENTER);
      gtk_container_add (GTK_CONTAINER (content), control);
    }
  gtk_container_add (GTK_CONTAINER (group), row);
  gtk_widget_show_all (row);
}

void
cyt_preferences_add_switch (GtkListBox *group,
                            const char *key,
                            const char *title,
                            const char *detail)
{
  GtkWidget *control = gtk_switch_new ();

  g_settings_bind (cyt_settings_get (), key, control, "active", G_SETTINGS_BIND_DEFAULT);
  cyt_preferences_add_row (group, title, detail, control);
}

static char *
format_percentage (GtkScale *scale, double value, gpointer user_data)
{
  /* Translators: a percentage. */
  return g_strdup_printf (_ ("%.0f%%"), 100 * value);
}

void
cyt_preferences_add_scale (GtkListBox *group,
                           const char *key,
                           const char *title,
                           const char *detail)
{
  g_autoptr (GSettingsSchema) schema = NULL;
  double least, most;

  g_object_get (cyt_settings_get (), "settings-schema", &schema, NULL);

  g_autoptr (GSettingsSchemaKey) declaration = g_settings_schema_get_key (schema, key);
  g_autoptr (GVariant) range = g_settings_schema_key_get_range (declaration);
  g_autoptr (GVariant) ends = NULL;

  g_variant_get (range, "(sv)", NULL, &ends);
  g_variant_get (ends, "(dd)", &least, &most);

  GtkWidget *scale = gtk_scale_new_with_range (GTK_ORIENTATION_HORIZONTAL, least, most, SCALE_STEP);

  g_object_set (scale, "value-pos", GTK_POS_LEFT, "width-request", SCALE_WIDTH, NULL);
  gtk_scale_add_mark (GTK_SCALE (scale), 1, GTK_POS_BOTTOM, NULL);
  g_signal_connect (scale, "format-value", G_CALLBACK (format_percentage), NULL);
  g_settings_bind (cyt_settings_get (), key, gtk_range_get_adjustment (GTK_RANGE (scale)), "value",
                   G_SETTINGS_BIND_DEFAULT);
  g_settings_bind_writable (cyt_settings_get (), key, scale, "sensitive", FALSE);
  cyt_preferences_add_row (group, title, detail, scale);
}

void
cyt_preferences_add_choice (GtkListBox *group,
                            const char *key,
                            const char *title,
                            const char *detail,
                            const CytChoice *choices)
{
  GtkWidget *combo = gtk_combo_box_text_new ();

  for (; choices->nick != NULL; choices++)
    gtk_combo_box_text_append (GTK_COMBO_BOX_TEXT (combo), choices->nick, _ (choices->label));
  g_settings_bind (cyt_settings_get (), key, combo, "active-id", G_SETTINGS_BIND_DEFAULT);
  cyt_preferences_add_row (group, title, detail, combo);
}
