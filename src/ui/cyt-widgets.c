#include "config.h"

#include "ui/cyt-widgets.h"

#include <glib/gi18n.h>

#include "ui/cyt-announcer.h"

#define NEAR_END_PIXELS 24

gboolean
cyt_key_is_enter (guint keyval)
{
  return keyval == GDK_KEY_Return || keyval == GDK_KEY_KP_Enter;
}

void
cyt_widget_add_class (GtkWidget *widget, const char *style_class)
{
  gtk_style_context_add_class (gtk_widget_get_style_context (widget), style_class);
}

void
cyt_widget_set_class (GtkWidget *widget, const char *style_class, gboolean has_it)
{
  (has_it ? gtk_style_context_add_class
          : gtk_style_context_remove_class) (gtk_widget_get_style_context (widget), style_class);
}

GtkWidget *
cyt_icon_button_new (const char *icon_name, const char *name)
{
  GtkWidget *button = gtk_button_new_from_icon_name (icon_name, GTK_ICON_SIZE_BUTTON);

  g_object_set (button, "relief", GTK_RELIEF_NONE, "tooltip-text", name, "valign", GTK_ALIGN_CENTER,
                "visible", TRUE, NULL);
  atk_object_set_name (gtk_widget_get_accessible (button), name);
  return button;
}

void
cyt_level_bar_use_one_color (GtkLevelBar *bar)
{
  gtk_level_bar_remove_offset_value (bar, GTK_LEVEL_BAR_OFFSET_LOW);
  gtk_level_bar_remove_offset_value (bar, GTK_LEVEL_BAR_OFFSET_HIGH);
  gtk_level_bar_remove_offset_value (bar, GTK_LEVEL_BAR_OFFSET_FULL);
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
  gboolean is_new = g_strcmp0 (text, gtk_label_get_text (label)) != 0;

  gtk_label_set_text (label, text ?: "");
  gtk_widget_set_visible (GTK_WIDGET (label), text != NULL && text[0] != '\0');

  /* A banner tells of something that has gone wrong. */
  if (is_new && gtk_widget_get_visible (GTK_WIDGET (label))
      && gtk_style_context_has_class (gtk_widget_get_style_context (GTK_WIDGET (label)), "banner"))
    cyt_announce (GTK_WIDGET (label), text);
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

typedef struct
{
  GtkAdjustment *adjustment;
  double end; /* as it was when the range last changed */
  guint source;
} Follower;

static gboolean
scroll_to_end (gpointer user_data)
{
  Follower *self = user_data;

  self->source = 0;
  gtk_adjustment_set_value (self->adjustment, self->end);
  return G_SOURCE_REMOVE;
}

static void
gather_texts (GtkWidget *widget, gpointer texts)
{
  const char *text = GTK_IS_LABEL (widget) ? gtk_label_get_text (GTK_LABEL (widget))
                     : atk_object_get_role (gtk_widget_get_accessible (widget)) == ATK_ROLE_IMAGE
                       ? atk_object_get_name (gtk_widget_get_accessible (widget))
                       : NULL;

  if (text != NULL && text[0] != '\0')
    g_strv_builder_add (texts, text);
  else if (GTK_IS_CONTAINER (widget) && !GTK_IS_BUTTON (widget))
    gtk_container_foreach (GTK_CONTAINER (widget), gather_texts, texts);
}

void
cyt_container_name_by_content (GtkWidget *container)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  gtk_container_foreach (GTK_CONTAINER (container), gather_texts, builder);

  g_auto (GStrv) texts = g_strv_builder_end (builder);
  g_autofree char *rest = g_strjoinv ("\n", texts[0] != NULL ? texts + 1 : texts);

  atk_object_set_name (gtk_widget_get_accessible (container), texts[0] ?: "");
  atk_object_set_description (gtk_widget_get_accessible (container), rest);
}

/* Not at once, since a text view that is being laid out puts its old position back. */
static void
on_range_changed (GtkAdjustment *adjustment, Follower *self)
{
  if (self->source == 0 && gtk_adjustment_get_value (adjustment) >= self->end - NEAR_END_PIXELS)
    self->source = g_idle_add_full (G_PRIORITY_HIGH_IDLE, scroll_to_end, self, NULL);
  self->end = gtk_adjustment_get_upper (adjustment) - gtk_adjustment_get_page_size (adjustment);
}

static void
follower_free (gpointer user_data, GClosure *closure)
{
  Follower *self = user_data;

  g_clear_handle_id (&self->source, g_source_remove);
  g_free (self);
}

void
cyt_scrolled_window_follow_end (GtkScrolledWindow *window)
{
  Follower *self = g_new0 (Follower, 1);

  self->adjustment = gtk_scrolled_window_get_vadjustment (window);
  g_signal_connect_data (self->adjustment, "changed", G_CALLBACK (on_range_changed), self,
                         follower_free, 0);
}

static void
steady_scrollbars (GtkWidget *widget, gpointer unused)
{
  if (GTK_IS_SCROLLED_WINDOW (widget))
    {
      /* When the content only just overflows, GTK can show both bars, whatever the policy says. */
      GtkWidget *sideways = gtk_scrolled_window_get_hscrollbar (GTK_SCROLLED_WINDOW (widget));

      gtk_scrolled_window_set_overlay_scrolling (GTK_SCROLLED_WINDOW (widget), FALSE);
      gtk_widget_set_no_show_all (sideways, TRUE);
      gtk_widget_hide (sideways);
    }
  else if (GTK_IS_CONTAINER (widget))
    gtk_container_foreach (GTK_CONTAINER (widget), steady_scrollbars, NULL);
}

void
cyt_widget_steady_scrollbars (GtkWidget *widget)
{
  steady_scrollbars (widget, NULL);
}

GtkWidget *
cyt_button_name (GtkWidget *button, const char *action, const char *name)
{
  /* Translators: what a button does, and the name of the thing it does it to. */
  g_autofree char *spoken = g_strdup_printf (_ ("%s: %s"), action, name);

  atk_object_set_name (gtk_widget_get_accessible (button), spoken);
  gtk_widget_set_tooltip_text (button, spoken);
  gtk_widget_set_focus_on_click (button, FALSE);
  return button;
}

static void
let_sleep (GtkWidget *widget, gpointer cookie)
{
  g_signal_handlers_disconnect_by_func (widget, let_sleep, cookie);
  gtk_application_uninhibit (GTK_APPLICATION (g_application_get_default ()),
                             GPOINTER_TO_UINT (cookie));
}

void
cyt_widget_keep_awake (GtkWidget *widget, GtkApplicationInhibitFlags flags)
{
  guint cookie = gtk_application_inhibit (GTK_APPLICATION (g_application_get_default ()), NULL,
                                          flags, _ ("A class is open"));

  if (cookie != 0)
    g_signal_connect (widget, "destroy", G_CALLBACK (let_sleep), GUINT_TO_POINTER (cookie));
}
