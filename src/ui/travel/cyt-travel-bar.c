#include "config.h"

#include "ui/travel/cyt-travel-bar.h"

#include <glib/gi18n.h>

#include "ui/cyt-widgets.h"
#include "ui/preferences/cyt-hotkeys.h"
#include "ui/travel/cyt-avatar-dialog.h"
#include "ui/travel/cyt-map-view.h"
#include "world/travel/cyt-bag.h"

struct _CytTravelBar
{
  GtkBox parent_instance;

  GtkWidget *back, *map, *avatar, *popover;
  GtkContainer *sheet;

  CytSession *session;
  GCancellable *cancellable;
  GtkWidget *dialog; /* weak */
};

G_DEFINE_FINAL_TYPE (CytTravelBar, cyt_travel_bar, GTK_TYPE_BOX)

static const char *
get_offer (CytTravelBar *self, const char *verb)
{
  return self->session != NULL ? cyt_session_get_offer (self->session, verb) : NULL;
}

static void
refresh (CytTravelBar *self)
{
  const char *last = get_offer (self, "back") ?: "";
  g_autofree char *back_key = cyt_hotkey_get_label (CYT_HOTKEY_RETURN);
  g_autofree char *map_key = cyt_hotkey_get_label (CYT_HOTKEY_MAP);
  g_autofree char *tip = g_strdup_printf (_ ("Go back to “%s” (%s)"), last, back_key);
  g_autofree char *map_tip = g_strdup_printf (_ ("Show the places of this world (%s)"), map_key);

  gtk_widget_set_visible (self->back, get_offer (self, "back") != NULL);
  gtk_widget_set_sensitive (self->back, last[0] != '\0');
  gtk_widget_set_tooltip_text (self->back, last[0] != '\0' ? tip : NULL);
  gtk_widget_set_tooltip_text (self->map, map_tip);
  gtk_widget_set_visible (self->map, get_offer (self, "map") != NULL);
  gtk_widget_set_visible (self->avatar,
                          self->session != NULL
                            && cyt_bag_is_available (cyt_session_get_bag (self->session)));
}

static CytObjectId
get_player (CytTravelBar *self)
{
  return cyt_graph_get_player (cyt_session_get_graph (self->session));
}

gboolean
cyt_travel_bar_go_back (CytTravelBar *self)
{
  if (get_offer (self, "back") != NULL)
    cyt_session_act (self->session, get_player (self), "back", NULL);
  return get_offer (self, "back") != NULL;
}

static void
on_map (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (CytValue) answer = cyt_calls_call_finish (result, &error);
  CytTravelBar *self = user_data;

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;
  if (answer == NULL)
    {
      cyt_panels_add_chat (cyt_session_get_panels (self->session), CYT_CHAT_TEXT, FALSE, "",
                           error->message);
      return;
    }

  GtkWidget *view = cyt_map_view_new (self->session, cyt_map_new (answer));

  cyt_container_empty (self->sheet);
  gtk_container_add (self->sheet, view);
  gtk_container_set_focus_hadjustment (
    GTK_CONTAINER (view), gtk_scrollable_get_hadjustment (GTK_SCROLLABLE (self->sheet)));
  gtk_container_set_focus_vadjustment (
    GTK_CONTAINER (view), gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->sheet)));
  gtk_widget_show (self->popover);
  cyt_map_view_focus (view);
}

gboolean
cyt_travel_bar_show_map (CytTravelBar *self)
{
  if (get_offer (self, "map") == NULL)
    return FALSE;

  /* The server says which place we are at by our latest move. */
  cyt_session_flush (self->session);
  cyt_calls_call_async (cyt_session_get_calls (self->session), get_player (self), "map", NULL,
                        self->cancellable, on_map, self);
  return TRUE;
}

static void
on_avatar_clicked (CytTravelBar *self)
{
  if (self->dialog == NULL)
    g_set_weak_pointer (&self->dialog,
                        cyt_avatar_dialog_new (
                          GTK_WINDOW (gtk_widget_get_toplevel (GTK_WIDGET (self))), self->session));
  gtk_window_present (GTK_WINDOW (self->dialog));
}

void
cyt_travel_bar_set_session (CytTravelBar *self, CytSession *session)
{
  if (self->session != NULL)
    {
      g_signal_handlers_disconnect_by_data (cyt_session_get_panel (self->session, CYT_PANEL_OFFERS),
                                            self);
      g_signal_handlers_disconnect_by_data (cyt_session_get_bag (self->session), self);
      g_cancellable_cancel (self->cancellable);
      g_clear_object (&self->cancellable);
      gtk_widget_hide (self->popover);
      cyt_container_empty (self->sheet);
    }
  if (self->dialog != NULL)
    gtk_widget_destroy (self->dialog);

  self->session = session;
  refresh (self);
  if (session == NULL)
    return;

  self->cancellable = g_cancellable_new ();
  g_signal_connect_swapped (cyt_session_get_panel (session, CYT_PANEL_OFFERS), "items-changed",
                            G_CALLBACK (refresh), self);
  g_signal_connect_swapped (cyt_session_get_bag (session), "changed", G_CALLBACK (refresh), self);
}

static void
cyt_travel_bar_class_init (CytTravelBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, CYT_TEMPLATE ("travel-bar"));
  gtk_widget_class_bind_template_child (widget_class, CytTravelBar, back);
  gtk_widget_class_bind_template_child (widget_class, CytTravelBar, map);
  gtk_widget_class_bind_template_child (widget_class, CytTravelBar, avatar);
  gtk_widget_class_bind_template_child (widget_class, CytTravelBar, popover);
  gtk_widget_class_bind_template_child (widget_class, CytTravelBar, sheet);
  gtk_widget_class_bind_template_callback (widget_class, cyt_travel_bar_go_back);
  gtk_widget_class_bind_template_callback (widget_class, cyt_travel_bar_show_map);
  gtk_widget_class_bind_template_callback (widget_class, on_avatar_clicked);
}

static void
cyt_travel_bar_init (CytTravelBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  cyt_hotkeys_follow (self, G_CALLBACK (refresh));
}
