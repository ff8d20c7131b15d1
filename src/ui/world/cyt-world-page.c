#include "config.h"

#include <glib/gi18n.h>

#include "ui/cyt-announcer.h"
#include "ui/cyt-widgets.h"
#include "ui/panels/cyt-directive-window.h"
#include "ui/preferences/cyt-hotkeys.h"
#include "ui/world/cyt-world-page-private.h"
#include "world/panels/cyt-album.h"
#include "world/panels/cyt-guide.h"

G_DEFINE_FINAL_TYPE (CytWorldPage, cyt_world_page, GTK_TYPE_BOX)

static guint next_viewpoint_signal, ready_to_leave_signal;

/* The strip under the view */

static char *
describe_controls (CytNavigationMode mode)
{
  g_autofree char *forward = cyt_hotkey_get_label (CYT_HOTKEY_FORWARD),
                  *left = cyt_hotkey_get_label (CYT_HOTKEY_LEFT),
                  *back = cyt_hotkey_get_label (CYT_HOTKEY_BACK),
                  *right = cyt_hotkey_get_label (CYT_HOTKEY_RIGHT),
                  *rise = cyt_hotkey_get_label (CYT_HOTKEY_RISE),
                  *sink = cyt_hotkey_get_label (CYT_HOTKEY_SINK),
                  *hurry = cyt_hotkey_get_label (CYT_HOTKEY_HURRY);
  g_autofree char *moves = g_strjoin (" ", forward, left, back, right, NULL);

  if (mode == CYT_NAVIGATION_WALK)
    /* Translators: each %s is one or more keys. */
    return g_strdup_printf (_ ("Drag to look around · %s or arrow keys to walk · %s to hurry"),
                            moves, hurry);
  if (mode == CYT_NAVIGATION_FLY)
    return g_strdup_printf (
      _ ("Drag to look around · %s or arrow keys to fly · %s and %s for up and down"), moves, rise,
      sink);
  return g_strdup (mode == CYT_NAVIGATION_EXAMINE
                     ? _ ("Drag to turn · Scroll to zoom · Shift and drag to slide")
                     : _ ("This world moves the view by itself"));
}

static void
show_hint (CytWorldPage *self)
{
  if (self->space == NULL)
    return;

  g_autofree char *usual = describe_controls (cyt_space_get_navigator (self->space)->mode);

  gtk_label_set_text (self->status, self->description ?: usual);
  cyt_widget_add_class (GTK_WIDGET (self->status), GTK_STYLE_CLASS_DIM_LABEL);

  /* What the pointer was over may have been left in another room. */
  if (gtk_widget_get_has_tooltip (GTK_WIDGET (self->view)))
    gtk_widget_set_tooltip_text (GTK_WIDGET (self->view), NULL);
}

static void
on_described (CytWorldPage *self, const char *text)
{
  g_free (self->description);
  self->description = text[0] != '\0' ? g_strdelimit (g_strdup (text), "\r\n", ' ') : NULL;
  show_hint (self);
}

static void
on_hovered (CytWorldPage *self, const char *name, CytTarget target)
{
  const char *advice = target == CYT_TARGET_BUTTON   ? _ ("Click to use")
                       : target == CYT_TARGET_HANDLE ? _ ("Drag to move")
                                                     : "";

  /* A local file is all one object, so its name says nothing. */
  if (self->session == NULL)
    name = NULL;
  name = cyt_pointer_get_description (cyt_space_get_pointer (self->space)) ?: name;

  g_autofree char *tip = gtk_widget_get_tooltip_text (GTK_WIDGET (self->view));
  g_autofree char *markup = g_markup_printf_escaped (
    "<b>%s</b>%s%s", name ?: "", name != NULL && advice[0] != '\0' ? " · " : "", advice);

  if (g_strcmp0 (tip, name) != 0)
    gtk_widget_set_tooltip_text (GTK_WIDGET (self->view), name);
  if (name == NULL && advice[0] == '\0')
    {
      show_hint (self);
      return;
    }
  gtk_label_set_markup (self->status, markup);
  gtk_style_context_remove_class (gtk_widget_get_style_context (GTK_WIDGET (self->status)),
                                  GTK_STYLE_CLASS_DIM_LABEL);
}

static void
show_progress (CytWorldPage *self)
{
  CytLoader *loader = cyt_space_get_loader (self->space);

  gtk_widget_set_visible (self->progress, cyt_loader_is_busy (loader));
  gtk_progress_bar_set_fraction (self->progress_bar, cyt_loader_get_progress (loader));
}

/* The windows that directives open */

static GtkWidget *
get_focus (CytWorldPage *self)
{
  return gtk_window_get_focus (GTK_WINDOW (gtk_widget_get_toplevel (GTK_WIDGET (self))));
}

static void
on_windows_changed (
  CytWorldPage *self, guint position, guint removed, guint added, GListModel *cards)
{
  g_autoptr (GList) windows = gtk_container_get_children (GTK_CONTAINER (self->windows));
  gboolean had_focus = gtk_container_get_focus_child (GTK_CONTAINER (self->windows)) != NULL;
  gboolean form_had_focus = gtk_container_get_focus_child (GTK_CONTAINER (self->form_pane)) != NULL;
  /* Never from under someone who is typing. */
  gboolean may_take_focus =
    !GTK_IS_TEXT_VIEW (get_focus (self)) && !cyt_sidebar_is_typing (self->sidebar);
  gboolean has_form = cyt_panels_get_form (cyt_session_get_panels (self->session)) != NULL;

  for (guint i = 0; i < removed; i++)
    gtk_widget_destroy (g_list_nth_data (windows, position + i));
  gtk_widget_set_visible (self->windows_area, g_list_model_get_n_items (cards) > (guint) has_form);
  if (had_focus || (form_had_focus && !has_form))
    gtk_widget_grab_focus (GTK_WIDGET (self->view));
  cyt_form_pane_refresh (self->form_pane, may_take_focus || form_had_focus);

  for (guint i = position; i < position + added; i++)
    {
      g_autoptr (CytCard) card = g_list_model_get_item (cards, i);
      CytDirectiveWindow *window = cyt_directive_window_new (self->session, card);

      /* A form's is hidden, and only keeps the others in step with the list. */
      gtk_widget_set_visible (GTK_WIDGET (window), card->form == NULL);
      gtk_container_add (GTK_CONTAINER (self->windows), GTK_WIDGET (window));
      gtk_box_reorder_child (self->windows, GTK_WIDGET (window), i);
      if (may_take_focus)
        cyt_directive_window_focus_choices (window);
    }
}

static void
on_page_wanted (CytWorldPage *self, const char *id)
{
  gtk_revealer_set_reveal_child (self->sidebar_revealer, TRUE);
  cyt_sidebar_open_page (self->sidebar, id);
}

static void
on_snapshot_wanted (CytWorldPage *self)
{
  if (!gtk_widget_is_drawable (GTK_WIDGET (self->view)))
    return;

  g_autoptr (GdkPixbuf) picture = cyt_view_take_picture (self->view);
  cyt_album_add (cyt_session_get_album (self->session), picture, "");
}

static gboolean
close_last_window (CytWorldPage *self)
{
  GListModel *cards = cyt_session_get_panel (self->session, CYT_PANEL_WINDOWS);
  g_autoptr (CytCard) last = g_list_model_get_item (cards, g_list_model_get_n_items (cards) - 1);

  if (last != NULL)
    cyt_session_close_window (self->session, last->id);
  return last != NULL;
}

/* Keys that no child has taken */

/* Enter began the line, so Enter also goes back to walking. */
static void
on_chat_entered (CytWorldPage *self, GtkEntry *entry)
{
  if (self->chat_began_in_view && gtk_entry_get_text_length (entry) == 0)
    gtk_widget_grab_focus (GTK_WIDGET (self->view));
}

static void
on_chat_focus_changed (CytWorldPage *self)
{
  self->chat_began_in_view = FALSE;
}

static gboolean
cyt_world_page_key_press_event (GtkWidget *widget, GdkEventKey *event)
{
  CytWorldPage *self = CYT_WORLD_PAGE (widget);
  gboolean is_enter = cyt_key_is_enter (event->keyval);
  CytHotkey hotkey = cyt_hotkey_find (event);

  if (self->session == NULL && hotkey == CYT_HOTKEY_VIEWPOINT)
    {
      g_signal_emit (self, next_viewpoint_signal, 0);
      return GDK_EVENT_STOP;
    }
  if (self->session == NULL)
    return GDK_EVENT_PROPAGATE;

  if (event->keyval == GDK_KEY_Escape)
    {
      if (cyt_sidebar_is_typing (self->sidebar) || !close_last_window (self))
        gtk_widget_grab_focus (GTK_WIDGET (self->view));
    }
  else if (hotkey == CYT_HOTKEY_GOAL)
    return cyt_guide_proceed (cyt_session_get_guide (self->session));
  else if (hotkey == CYT_HOTKEY_HOME)
    return cyt_guide_go_home (cyt_session_get_guide (self->session));
  else if (hotkey == CYT_HOTKEY_MAP)
    return cyt_travel_bar_show_map (self->travel_bar);
  else if (hotkey == CYT_HOTKEY_RETURN)
    return cyt_travel_bar_go_back (self->travel_bar);
  else if (hotkey == CYT_HOTKEY_BAG)
    cyt_world_page_show_panel (self, "bag");
  else if (is_enter && gtk_widget_is_focus (GTK_WIDGET (self->view)))
    {
      cyt_world_page_show_panel (self, "chat");
      self->chat_began_in_view = TRUE;
    }
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

void
cyt_world_page_show_panel (CytWorldPage *self, const char *name)
{
  if (g_str_equal (name, "form"))
    {
      cyt_form_pane_focus (self->form_pane);
      return;
    }
  gtk_revealer_set_reveal_child (self->sidebar_revealer, TRUE);
  cyt_sidebar_show_panel (self->sidebar, name);
}

GtkRevealer *
cyt_world_page_get_sidebar_revealer (CytWorldPage *self)
{
  return self->sidebar_revealer;
}

/* Coming and going */

static void
leave_when_saved (CytWorldPage *self)
{
  if (self->is_leaving
      && (self->session == NULL
          || !cyt_drafts_are_pending (cyt_session_get_drafts (self->session))))
    {
      self->is_leaving = FALSE;
      g_signal_emit (self, ready_to_leave_signal, 0);
    }
}

void
cyt_world_page_show_space (CytWorldPage *self, CytSpace *space)
{
  GListModel *problems = cyt_space_get_problems (space);

  self->space = space;
  g_signal_connect_swapped (space, "mode-changed", G_CALLBACK (show_hint), self);
  g_signal_connect_swapped (space, "described", G_CALLBACK (on_described), self);
  g_signal_connect_swapped (space, "link-followed", G_CALLBACK (cyt_world_page_on_link_followed),
                            self);
  g_signal_connect_swapped (problems, "items-changed",
                            G_CALLBACK (cyt_world_page_on_problems_changed), self);
  g_signal_connect_swapped (cyt_space_get_loader (space), "progress", G_CALLBACK (show_progress),
                            self);
  g_signal_connect_swapped (cyt_world_page_get_origins (self), "consent-needed",
                            G_CALLBACK (cyt_world_page_on_consent_needed), self);

  show_hint (self);
  show_progress (self);
  cyt_world_page_on_problems_changed (self, 0, 0, g_list_model_get_n_items (problems));
  cyt_view_set_space (self->view, space);
  gtk_widget_grab_focus (GTK_WIDGET (self->view));
}

void
cyt_world_page_show_session (CytWorldPage *self, CytSession *session)
{
  GListModel *cards = cyt_session_get_panel (session, CYT_PANEL_WINDOWS);

  self->session = session;
  cyt_sidebar_set_session (self->sidebar, session);
  cyt_announce_session (GTK_WIDGET (self), session);
  cyt_goal_bar_set_session (self->goal_bar, session);
  cyt_travel_bar_set_session (self->travel_bar, session);
  cyt_form_pane_set_session (self->form_pane, session);
  cyt_build_pane_set_session (self->build_pane, session);
  g_signal_connect_swapped (cyt_session_get_drafts (session), "changed",
                            G_CALLBACK (leave_when_saved), self);
  gtk_widget_show (GTK_WIDGET (self->sidebar_revealer));
  cyt_world_page_show_space (self, cyt_session_get_space (session));

  g_signal_connect_swapped (cards, "items-changed", G_CALLBACK (on_windows_changed), self);
  on_windows_changed (self, 0, 0, g_list_model_get_n_items (cards), cards);
}

void
cyt_world_page_clear (CytWorldPage *self)
{
  GtkWidget *const shown[] = { self->lost_bar,     self->consent_bar,
                               self->link_bar,     self->problem_bar,
                               self->windows_area, GTK_WIDGET (self->sidebar_revealer) };

  if (self->session != NULL)
    {
      g_signal_handlers_disconnect_by_data (
        cyt_session_get_panel (self->session, CYT_PANEL_WINDOWS), self);
      g_signal_handlers_disconnect_by_data (cyt_session_get_drafts (self->session), self);
    }
  if (self->space != NULL)
    {
      gpointer const sources[] = { self->space, cyt_space_get_problems (self->space),
                                   cyt_space_get_loader (self->space),
                                   cyt_world_page_get_origins (self) };

      for (guint i = 0; i < G_N_ELEMENTS (sources); i++)
        g_signal_handlers_disconnect_by_data (sources[i], self);
    }

  cyt_container_empty (GTK_CONTAINER (self->windows));
  cyt_build_pane_set_session (self->build_pane, NULL);
  cyt_view_set_space (self->view, NULL);
  cyt_sidebar_set_session (self->sidebar, NULL);
  cyt_goal_bar_set_session (self->goal_bar, NULL);
  cyt_travel_bar_set_session (self->travel_bar, NULL);
  cyt_form_pane_set_session (self->form_pane, NULL);
  self->is_leaving = FALSE;
  g_queue_clear_full (&self->origins, g_free);
  for (guint i = 0; i < G_N_ELEMENTS (shown); i++)
    gtk_widget_hide (shown[i]);
  g_clear_pointer (&self->link, g_free);
  g_clear_pointer (&self->description, g_free);
  self->session = NULL;
  self->space = NULL;
}

static void
on_draft_settled (CytWorldPage *self, gboolean may_leave)
{
  if (!may_leave)
    {
      cyt_world_page_show_panel (self, "lab-book");
      return;
    }

  /* Someone who asks twice will not wait for a server that is not answering. */
  if (self->is_leaving)
    {
      g_signal_emit (self, ready_to_leave_signal, 0);
      return;
    }
  self->is_leaving = TRUE;
  if (self->session != NULL)
    cyt_drafts_flush (cyt_session_get_drafts (self->session));
  leave_when_saved (self);
}

void
cyt_world_page_prepare_to_leave (CytWorldPage *self)
{
  cyt_lab_book_settle_draft (cyt_sidebar_get_lab_book (self->sidebar));
}

void
cyt_world_page_forget_drafts (CytWorldPage *self)
{
  cyt_sidebar_forget_drafts (self->sidebar);
}

static void
cyt_world_page_class_init (CytWorldPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->key_press_event = cyt_world_page_key_press_event;

  g_signal_new ("file-linked", CYT_TYPE_WORLD_PAGE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 1, G_TYPE_STRING);
  next_viewpoint_signal = g_signal_new ("next-viewpoint", CYT_TYPE_WORLD_PAGE, G_SIGNAL_RUN_LAST, 0,
                                        NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new ("rejoin", CYT_TYPE_WORLD_PAGE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                0);
  ready_to_leave_signal = g_signal_new ("ready-to-leave", CYT_TYPE_WORLD_PAGE, G_SIGNAL_RUN_LAST, 0,
                                        NULL, NULL, NULL, G_TYPE_NONE, 0);

  g_type_ensure (CYT_TYPE_BUILD_PANE);
  g_type_ensure (CYT_TYPE_FORM_PANE);
  g_type_ensure (CYT_TYPE_GOAL_BAR);
  g_type_ensure (CYT_TYPE_SIDEBAR);
  g_type_ensure (CYT_TYPE_TRAVEL_BAR);
  g_type_ensure (CYT_TYPE_VIEW);

  gtk_widget_class_set_template_from_resource (widget_class, CYT_TEMPLATE ("world-page"));
  gtk_widget_class_bind_template_child (widget_class, CytWorldPage, lost_bar);
  gtk_widget_class_bind_template_child (widget_class, CytWorldPage, lost_label);
  gtk_widget_class_bind_template_child (widget_class, CytWorldPage, consent_bar);
  gtk_widget_class_bind_template_child (widget_class, CytWorldPage, consent_label);
  gtk_widget_class_bind_template_child (widget_class, CytWorldPage, link_bar);
  gtk_widget_class_bind_template_child (widget_class, CytWorldPage, link_label);
  gtk_widget_class_bind_template_child (widget_class, CytWorldPage, problem_bar);
  gtk_widget_class_bind_template_child (widget_class, CytWorldPage, problem_label);
  gtk_widget_class_bind_template_child (widget_class, CytWorldPage, progress);
  gtk_widget_class_bind_template_child (widget_class, CytWorldPage, progress_bar);
  gtk_widget_class_bind_template_child (widget_class, CytWorldPage, status);
  gtk_widget_class_bind_template_child (widget_class, CytWorldPage, gl_cause);
  gtk_widget_class_bind_template_child (widget_class, CytWorldPage, view_stack);
  gtk_widget_class_bind_template_child (widget_class, CytWorldPage, view);
  gtk_widget_class_bind_template_child (widget_class, CytWorldPage, windows_area);
  gtk_widget_class_bind_template_child (widget_class, CytWorldPage, windows);
  gtk_widget_class_bind_template_child (widget_class, CytWorldPage, sidebar_revealer);
  gtk_widget_class_bind_template_child (widget_class, CytWorldPage, sidebar);
  gtk_widget_class_bind_template_child (widget_class, CytWorldPage, form_pane);
  gtk_widget_class_bind_template_child (widget_class, CytWorldPage, build_pane);
  gtk_widget_class_bind_template_child (widget_class, CytWorldPage, build_button);
  gtk_widget_class_bind_template_child (widget_class, CytWorldPage, goal_bar);
  gtk_widget_class_bind_template_child (widget_class, CytWorldPage, travel_bar);
  gtk_widget_class_bind_template_callback (widget_class, on_page_wanted);
  gtk_widget_class_bind_template_callback (widget_class, on_hovered);
  gtk_widget_class_bind_template_callback_full (widget_class, "on_gl_failed",
                                                G_CALLBACK (cyt_world_page_on_gl_failed));
  gtk_widget_class_bind_template_callback_full (widget_class, "on_consent_response",
                                                G_CALLBACK (cyt_world_page_on_consent_response));
  gtk_widget_class_bind_template_callback_full (widget_class, "on_lost_response",
                                                G_CALLBACK (cyt_world_page_on_lost_response));
  gtk_widget_class_bind_template_callback_full (widget_class, "on_link_response",
                                                G_CALLBACK (cyt_world_page_on_link_response));
  gtk_widget_class_bind_template_callback (widget_class, gtk_widget_hide);
}

static void
cyt_world_page_init (CytWorldPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  cyt_build_pane_attach (self->build_pane, self->view, self->build_button);
  cyt_hotkeys_follow (self, G_CALLBACK (show_hint));
  g_signal_connect_swapped (cyt_sidebar_get_lab_book (self->sidebar), "draft-settled",
                            G_CALLBACK (on_draft_settled), self);
  g_signal_connect_swapped (cyt_sidebar_get_lab_book (self->sidebar), "snapshot-wanted",
                            G_CALLBACK (on_snapshot_wanted), self);
  g_signal_connect_swapped (cyt_sidebar_get_chat_entry (self->sidebar), "activate",
                            G_CALLBACK (on_chat_entered), self);
  g_signal_connect_swapped (cyt_sidebar_get_chat_entry (self->sidebar), "notify::is-focus",
                            G_CALLBACK (on_chat_focus_changed), self);
}
