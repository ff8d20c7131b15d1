#include "ui/cyt-widgets.h"

#define NEAR_END_PIXELS 24

void
cyt_widget_add_class (GtkWidget *widget, const char *style_class)
{
  gtk_style_context_add_class (gtk_widget_get_style_context (widget), style_class);
}

static void
destroy_child (GtkWidget *child, gpointer user_data)
{
  gtk_widget_destroy (child);
}

void
cyt_container_empty (GtkContainer *container)
{
  gtk_container_foreach (container, destroy_child, NULL);
}

GtkWidget *
cyt_label_new (const char *text, const char *style_class)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "wrap", TRUE,
                                   "wrap-mode", PANGO_WRAP_WORD_CHAR, "max-width-chars", 1,
                                   "hexpand", TRUE, "visible", TRUE, NULL);

  if (style_class != NULL)
    cyt_widget_add_class (label, style_class);
  return label;
}

GtkWidget *
cyt_caption_new (const char *text)
{
  GtkWidget *label = cyt_label_new (text, "caption");

  cyt_widget_add_class (label, GTK_STYLE_CLASS_DIM_LABEL);
  return label;
}

void
cyt_label_show_text (GtkLabel *label, const char *text)
{
  gtk_label_set_text (label, text ?: "");
  gtk_widget_set_visible (GTK_WIDGET (label), text != NULL && text[0] != '\0');
}

GtkWidget *
cyt_row_new (const char *icon_name, const char *heading, const char *detail)
{
  GtkWidget *row = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 10),
            *lines = gtk_box_new (GTK_ORIENTATION_VERTICAL, 1);

  if (icon_name != NULL)
    gtk_container_add (GTK_CONTAINER (row),
                       gtk_image_new_from_icon_name (icon_name, GTK_ICON_SIZE_MENU));
  gtk_container_add (GTK_CONTAINER (row), lines);
  gtk_widget_set_valign (lines, GTK_ALIGN_CENTER);
  gtk_container_add (GTK_CONTAINER (lines), cyt_label_new (heading, NULL));

  if (detail != NULL && detail[0] != '\0')
    gtk_container_add (GTK_CONTAINER (lines), cyt_caption_new (detail));
  gtk_widget_show_all (row);
  return row;
}

static void
on_range_changed (GtkAdjustment *adjustment, double *last_end)
{
  double end = gtk_adjustment_get_upper (adjustment) - gtk_adjustment_get_page_size (adjustment);

  if (gtk_adjustment_get_value (adjustment) >= *last_end - NEAR_END_PIXELS)
    gtk_adjustment_set_value (adjustment, end);
  *last_end = end;
}

static void
free_last_end (gpointer last_end, GClosure *closure)
{
  g_free (last_end);
}

void
cyt_scrolled_window_follow_end (GtkScrolledWindow *window)
{
  g_signal_connect_data (gtk_scrolled_window_get_vadjustment (window), "changed",
                         G_CALLBACK (on_range_changed), g_new0 (double, 1), free_last_end, 0);
}
