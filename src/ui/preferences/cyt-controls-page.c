#include "config.h"

#include "ui/preferences/cyt-controls-page.h"

#include <glib/gi18n.h>

#include "ui/cyt-announcer.h"
#include "ui/preferences/cyt-hotkeys.h"
#include "ui/preferences/cyt-preference-rows.h"
#include "ui/preferences/cyt-settings.h"

#define KEY_BUTTON_WIDTH 140

static CytHotkey
get_hotkey (GtkToggleButton *button)
{
  return GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (button), "hotkey"));
}

/* The button is down while it waits for a key. */
static void
show_key (GtkToggleButton *button)
{
  g_autofree char *key = gtk_toggle_button_get_active (button)
                           ? g_strdup (_ ("Press a key…"))
                           : cyt_hotkey_get_label (get_hotkey (button));
  /* Translators: what a key does, and the key. */
  g_autofree char *spoken =
    g_strdup_printf (C_ ("key", "%s: %s"), cyt_hotkey_get_title (get_hotkey (button)), key);

  gtk_button_set_label (GTK_BUTTON (button), key);
  atk_object_set_name (gtk_widget_get_accessible (GTK_WIDGET (button)), spoken);
}

static gboolean
stop_waiting (GtkToggleButton *button)
{
  gtk_toggle_button_set_active (button, FALSE);
  return GDK_EVENT_PROPAGATE;
}

/* On the window, which would otherwise take Escape to close itself. */
static gboolean
on_window_key (GtkToggleButton *button, GdkEventKey *event)
{
  if (!gtk_toggle_button_get_active (button))
    return GDK_EVENT_PROPAGATE;

  if (event->keyval == GDK_KEY_Escape || cyt_hotkey_set (get_hotkey (button), event))
    stop_waiting (button);
  else if (event->keyval == GDK_KEY_Tab)
    return stop_waiting (button);
  else
    {
      gtk_button_set_label (GTK_BUTTON (button), _ ("Try another key…"));
      cyt_announce (GTK_WIDGET (button), gtk_button_get_label (GTK_BUTTON (button)));
    }
  return GDK_EVENT_STOP;
}

static void
on_realize (GtkWidget *button)
{
  g_signal_connect_object (gtk_widget_get_toplevel (button), "key-press-event",
                           G_CALLBACK (on_window_key), button, G_CONNECT_SWAPPED);
}

static void
add_key (GtkListBox *group, CytHotkey hotkey)
{
  GtkWidget *button =
    g_object_new (GTK_TYPE_TOGGLE_BUTTON, "width-request", KEY_BUTTON_WIDTH, NULL);

  g_object_set_data (G_OBJECT (button), "hotkey", GUINT_TO_POINTER (hotkey));
  g_signal_connect (button, "toggled", G_CALLBACK (show_key), NULL);
  g_signal_connect (button, "focus-out-event", G_CALLBACK (stop_waiting), NULL);
  g_signal_connect (button, "realize", G_CALLBACK (on_realize), NULL);
  cyt_preferences_add_row (group, cyt_hotkey_get_title (hotkey), NULL, button);
  cyt_hotkeys_follow (button, G_CALLBACK (show_key));
}

static void
restore_keys (void)
{
  g_settings_reset (cyt_settings_get (), "key-bindings");
}

void
cyt_controls_page_fill (GtkBox *page)
{
  GtkListBox *moving = cyt_preferences_add_group (page, NULL);
  GtkListBox *keys = cyt_preferences_add_group (page, _ ("Keys"));
  GtkWidget *restore = gtk_button_new_with_mnemonic (_ ("_Restore the Usual Keys"));

  cyt_preferences_add_scale (moving, "speed", _ ("Speed"), _ ("For moving and turning"));
  cyt_preferences_add_scale (moving, "field-of-view", _ ("Field of view"),
                             _ ("A wider view can ease motion sickness"));

  for (CytHotkey hotkey = 0; hotkey < CYT_N_HOTKEYS; hotkey++)
    add_key (keys, hotkey);
  g_settings_bind_writable (cyt_settings_get (), "key-bindings", keys, "sensitive", FALSE);
  g_settings_bind_writable (cyt_settings_get (), "key-bindings", restore, "sensitive", FALSE);
  g_signal_connect (restore, "clicked", restore_keys, NULL);
  g_object_set (restore, "visible", TRUE, "halign", GTK_ALIGN_END, NULL);
  gtk_container_add (GTK_CONTAINER (page), restore);
}
