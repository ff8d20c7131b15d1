#include "config.h"

#include <glib/gi18n.h>

#include "ui/cyt-widgets.h"
#include "ui/cyt-window-private.h"
#include "ui/join/cyt-code-dialog.h"
#include "ui/join/cyt-saved-login.h"
#include "ui/teacher/cyt-saved-classes.h"
#include "world/session/cyt-known-servers.h"

/* The one account on the server for playing alone. Its records are kept under this name. */
#define SOLO_NAME N_ ("Student")
/* If that server has died, nobody else will start it again. */
#define OWN_SERVER_PERSISTENCE_SECONDS 2

G_DEFINE_FINAL_TYPE (CytWindow, cyt_window, GTK_TYPE_APPLICATION_WINDOW)

/* Pages */

static gboolean
is_showing (CytWindow *self, const char *page)
{
  return g_strcmp0 (gtk_stack_get_visible_child_name (self->pages), page) == 0;
}

static void
enable_action (CytWindow *self, const char *name, gboolean enabled)
{
  g_simple_action_set_enabled (
    G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self), name)), enabled);
}

static void
show_world_controls (CytWindow *self)
{
  gboolean shows_world;

  g_object_get (self->class_page, "shows-world", &shows_world, NULL);
  shows_world = shows_world && is_showing (self, "world");
  gtk_widget_set_visible (self->sidebar_button, shows_world && self->session != NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->tools), shows_world);
}

void
cyt_window_show_page (CytWindow *self, const char *page, const char *title)
{
  gtk_stack_set_visible_child_name (self->pages, page);
  gtk_window_set_title (GTK_WINDOW (self), title);
  gtk_header_bar_set_subtitle (self->header, NULL);

  gboolean is_playing = is_showing (self, "world") && self->session != NULL;

  g_object_set (self->spinner, "active", is_showing (self, "busy"), NULL);
  gtk_widget_set_visible (self->back, !is_showing (self, "start"));
  show_world_controls (self);
  enable_action (self, "panel", is_playing);
  enable_action (self, "open", self->session == NULL);
}

void
cyt_window_end_visit (CytWindow *self)
{
  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
  g_clear_pointer (&self->code_dialog, gtk_widget_destroy);
  cyt_class_page_set_classroom (self->class_page, NULL);
  cyt_world_page_clear (self->world_page);
  cyt_world_tools_set_space (self->tools, NULL, NULL);
  g_clear_object (&self->session);
  g_clear_object (&self->joining);
  g_clear_object (&self->local_world);
  g_clear_pointer (&self->address, cyt_address_free);
  g_clear_pointer (&self->name, g_free);
  g_clear_pointer (&self->password, g_free);
  g_clear_pointer (&self->class_folder, g_free);
  cyt_world_page_forget_drafts (self->world_page);
}

static void
begin_visit (CytWindow *self, const char *progress)
{
  cyt_window_end_visit (self);
  self->cancellable = g_cancellable_new ();
  gtk_label_set_text (self->busy_label, progress);
  cyt_window_show_page (self, "busy", _ ("Cytosol"));
}

void
cyt_window_show_start (CytWindow *self, const char *failure)
{
  cyt_window_end_visit (self);
  cyt_local_server_stop (self->local_server);
  cyt_join_form_forget_student (self->join_form);
  cyt_label_show_text (self->start_failure, failure);
  cyt_window_show_page (self, "start", _ ("Cytosol"));
  gtk_widget_grab_focus (self->play_button);
}

void
cyt_window_show_join_form (CytWindow *self, const char *failure)
{
  cyt_window_end_visit (self);
  cyt_window_show_page (self, "join", _ ("Cytosol"));
  cyt_join_form_present (self->join_form, failure);
}

static void
show_host_page (CytWindow *self, const char *failure)
{
  cyt_window_end_visit (self);
  cyt_window_show_page (self, "host", _ ("Cytosol"));
  cyt_host_page_present (self->host_page, failure);
}

/* A server */

static void
update_title (CytWindow *self)
{
  CytGraph *graph = cyt_session_get_graph (self->session);
  const CytStub *player = cyt_graph_lookup (graph, cyt_graph_get_player (graph));
  const CytStub *room = player != NULL ? cyt_graph_lookup (graph, player->hangs_from) : NULL;

  if (room == NULL || self->class_folder != NULL)
    return;

  /* Translators: a player's name, and a server's. */
  g_autofree char *subtitle =
    g_strdup_printf (_ ("%s on %s"), cyt_socket_get_name (player->socket),
                     cyt_link_get_address (cyt_session_get_link (self->session))->host);

  gtk_window_set_title (GTK_WINDOW (self), cyt_socket_get_name (room->socket));
  gtk_header_bar_set_subtitle (self->header, self->has_own_server ? _ ("Playing alone") : subtitle);
}

/* A new class has its title only in its folder, and after that the server's is the true one. */
static void
on_class_changed (CytWindow *self, CytClassroom *classroom)
{
  const char *title = cyt_classroom_get_text (classroom, "title");

  if (g_str_equal (title, gtk_window_get_title (GTK_WINDOW (self))))
    return;

  if (title[0] == '\0')
    cyt_classroom_order (classroom, "ss", "title", gtk_window_get_title (GTK_WINDOW (self)));
  else if (cyt_saved_class_set_title (self->class_folder, title, NULL))
    gtk_window_set_title (GTK_WINDOW (self), title);
}

static void
on_not_remembered (gpointer user_data, const char *cause)
{
  CytWindow *self = user_data;

  cyt_space_add_problem (
    cyt_session_get_space (self->session), TRUE,
    _ ("This computer has no keyring, so you will have to sign in again next time."), cause);
}

static void
remember_visit (CytWindow *self)
{
  cyt_known_servers_add_recent (self->address);
  if (self->name != NULL && cyt_join_form_wants_remembering (self->join_form))
    cyt_saved_login_store (self->address, self->name, self->password, self->cancellable,
                           on_not_remembered, self);
  cyt_join_form_forget_student (self->join_form);
}

static void
on_joined (CytWindow *self)
{
  g_autofree char *title =
    self->class_folder != NULL ? cyt_saved_class_get_title (self->class_folder) : NULL;
  CytClassroom *classroom = cyt_session_get_classroom (self->joining);

  cyt_class_page_set_classroom (self->class_page, classroom);
  cyt_world_page_clear (self->world_page);
  cyt_world_tools_set_space (self->tools, NULL, NULL);
  g_set_object (&self->session, self->joining);
  g_clear_object (&self->joining);
  if (!self->has_own_server)
    remember_visit (self);
  if (self->class_folder != NULL)
    g_signal_connect_object (classroom, "changed", G_CALLBACK (on_class_changed), self,
                             G_CONNECT_SWAPPED);

  g_signal_connect_object (cyt_session_get_panel (self->session, CYT_PANEL_NEARBY), "items-changed",
                           G_CALLBACK (update_title), self, G_CONNECT_SWAPPED);
  cyt_world_tools_set_space (self->tools, cyt_session_get_space (self->session), NULL);
  cyt_window_show_page (self, "world", title ?: _ ("Cytosol"));
  cyt_world_page_show_session (self->world_page, self->session);
}

static void
show_disconnection (CytWindow *self, const char *message, gboolean is_final)
{
  cyt_class_page_show_world (self->class_page);
  cyt_world_page_show_disconnection (self->world_page, message, is_final);
}

static void
on_ended (CytWindow *self, const GError *error)
{
  g_autoptr (CytAddress) address = self->address != NULL ? cyt_address_copy (self->address) : NULL;

  g_message ("%s", error->message);

  /* The lab book and any half-written note stay in sight. */
  if (is_showing (self, "world"))
    {
      cyt_class_page_set_classroom (self->class_page, NULL);
      show_disconnection (self, error->message, TRUE);
    }
  else if (self->class_folder != NULL)
    show_host_page (self, error->message);
  else if (self->has_own_server)
    cyt_window_show_start (self, error->message);
  else
    {
      cyt_window_show_join_form (self, NULL);
      cyt_join_form_explain (self->join_form, address, error);
    }
}

static void
on_interrupted (CytWindow *self, const GError *error)
{
  g_autofree char *message = g_strdup_printf (_ ("%s Trying to join again…"), error->message);

  g_message ("%s", message);
  show_disconnection (self, message, FALSE);
}

static void
on_resumed (CytWindow *self)
{
  g_message ("%s", _ ("Joined again."));
  cyt_world_page_show_disconnection (self->world_page, NULL, FALSE);
}

static void
on_code_answered (CytWindow *self, int response)
{
  g_autoptr (CytLink) link = g_object_ref (cyt_session_get_link (self->joining));

  g_clear_pointer (&self->code_dialog, gtk_widget_destroy);
  cyt_link_confirm_code (link, response == GTK_RESPONSE_YES);
}

static void
on_confirm_code (CytWindow *self, const char *code, gboolean has_changed)
{
  self->code_dialog = cyt_code_dialog_new (GTK_WINDOW (self), code, has_changed);
  g_signal_connect_swapped (self->code_dialog, "response", G_CALLBACK (on_code_answered), self);
  gtk_widget_show (self->code_dialog);
}

static void
connect_to (CytWindow *self, const CytAddress *address, const CytLogin *login)
{
  g_clear_object (&self->joining);
  self->joining = cyt_session_new (address, login);
  g_signal_connect_object (self->joining, "joined", G_CALLBACK (on_joined), self,
                           G_CONNECT_SWAPPED);
  CytLink *link = cyt_session_get_link (self->joining);

  if (self->has_own_server)
    cyt_link_set_persistence (link, OWN_SERVER_PERSISTENCE_SECONDS);
  g_signal_connect_object (link, "interrupted", G_CALLBACK (on_interrupted), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (link, "resumed", G_CALLBACK (on_resumed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (link, "ended", G_CALLBACK (on_ended), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (link, "confirm-code", G_CALLBACK (on_confirm_code), self,
                           G_CONNECT_SWAPPED);
}

static void
on_join_submitted (CytWindow *self, const CytAddress *address, const CytLogin *login)
{
  g_autofree char *progress = g_strdup_printf (_ ("Joining %s…"), address->host);

  begin_visit (self, progress);
  self->has_own_server = FALSE;
  self->address = cyt_address_copy (address);
  self->name = g_strdup (login->name);
  self->password = g_strdup (login->password);
  connect_to (self, address, login);
}

static void
on_local_server_started (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GError) error = NULL;
  const CytAddress *address =
    cyt_local_server_start_finish (CYT_LOCAL_SERVER (source), result, &error);

  if (address != NULL)
    connect_to (user_data, address,
                &(CytLogin){ SOLO_NAME, cyt_local_server_get_secret (CYT_LOCAL_SERVER (source)) });
  else if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    on_ended (user_data, error);
}

static void
start_own_server (CytWindow *self)
{
  self->has_own_server = TRUE;
  cyt_local_server_start_async (self->local_server, self->class_folder, self->cancellable,
                                on_local_server_started, self);
}

static void
play_alone (CytWindow *self)
{
  begin_visit (self, _ ("Starting the world…"));
  start_own_server (self);
}

static void
on_class_chosen (CytWindow *self, const char *folder)
{
  begin_visit (self, _ ("Opening the class…"));
  self->class_folder = g_strdup (folder);
  start_own_server (self);
}

static void
on_host_chosen (CytWindow *self)
{
  show_host_page (self, NULL);
}

static void
on_join_chosen (CytWindow *self)
{
  cyt_window_show_join_form (self, NULL);
}

static void
on_rejoin (CytWindow *self)
{
  cyt_world_page_show_disconnection (self->world_page, _ ("Joining again…"), FALSE);
  if (self->has_own_server)
    start_own_server (self);
  else
    connect_to (self, self->address, &(CytLogin){ self->name, self->password });
}

/* Leaving */

static void
on_ready_to_leave (CytWindow *self)
{
  if (self->is_closing)
    gtk_widget_destroy (GTK_WIDGET (self));
  else
    cyt_window_show_start (self, NULL);
}

static void
leave (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  CytWindow *self = user_data;

  self->is_closing = FALSE;
  cyt_world_page_prepare_to_leave (self->world_page);
}

static gboolean
cyt_window_delete_event (GtkWidget *widget, GdkEventAny *event)
{
  CytWindow *self = CYT_WINDOW (widget);

  self->is_closing = TRUE;
  cyt_world_page_prepare_to_leave (self->world_page);
  return GDK_EVENT_STOP;
}

static void
show_panel (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  cyt_class_page_show_world (CYT_WINDOW (user_data)->class_page);
  cyt_world_page_show_panel (CYT_WINDOW (user_data)->world_page,
                             g_variant_get_string (parameter, NULL));
}

/* The object */

static void
cyt_window_destroy (GtkWidget *widget)
{
  CytWindow *self = CYT_WINDOW (widget);

  /* This runs more than once, and the children are there only the first time. */
  if (self->local_server != NULL)
    cyt_window_end_visit (self);
  g_clear_object (&self->local_server);
  GTK_WIDGET_CLASS (cyt_window_parent_class)->destroy (widget);
}

static void
cyt_window_class_init (CytWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->destroy = cyt_window_destroy;
  widget_class->delete_event = cyt_window_delete_event;

  g_type_ensure (CYT_TYPE_CLASS_PAGE);
  g_type_ensure (CYT_TYPE_HOST_PAGE);
  g_type_ensure (CYT_TYPE_JOIN_FORM);
  g_type_ensure (CYT_TYPE_WORLD_PAGE);
  g_type_ensure (CYT_TYPE_WORLD_TOOLS);

  gtk_widget_class_set_template_from_resource (widget_class, CYT_TEMPLATE ("window"));
  gtk_widget_class_bind_template_child (widget_class, CytWindow, header);
  gtk_widget_class_bind_template_child (widget_class, CytWindow, back);
  gtk_widget_class_bind_template_child (widget_class, CytWindow, sidebar_button);
  gtk_widget_class_bind_template_child (widget_class, CytWindow, play_button);
  gtk_widget_class_bind_template_child (widget_class, CytWindow, tools);
  gtk_widget_class_bind_template_child (widget_class, CytWindow, pages);
  gtk_widget_class_bind_template_child (widget_class, CytWindow, start_failure);
  gtk_widget_class_bind_template_child (widget_class, CytWindow, busy_label);
  gtk_widget_class_bind_template_child (widget_class, CytWindow, spinner);
  gtk_widget_class_bind_template_child (widget_class, CytWindow, join_form);
  gtk_widget_class_bind_template_child (widget_class, CytWindow, world_page);
  gtk_widget_class_bind_template_child (widget_class, CytWindow, hand_button);
  gtk_widget_class_bind_template_child (widget_class, CytWindow, host_page);
  gtk_widget_class_bind_template_child (widget_class, CytWindow, class_page);
  gtk_widget_class_bind_template_callback (widget_class, play_alone);
  gtk_widget_class_bind_template_callback (widget_class, on_host_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_class_chosen);
  gtk_widget_class_bind_template_callback (widget_class, show_world_controls);
  gtk_widget_class_bind_template_callback (widget_class, on_join_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_join_submitted);
  gtk_widget_class_bind_template_callback (widget_class, on_rejoin);
  gtk_widget_class_bind_template_callback_full (widget_class, "on_file_linked",
                                                G_CALLBACK (cyt_window_on_file_linked));
  gtk_widget_class_bind_template_callback_full (widget_class, "on_next_viewpoint",
                                                G_CALLBACK (cyt_window_on_next_viewpoint));
  gtk_widget_class_bind_template_callback (widget_class, on_ready_to_leave);
}

static void
cyt_window_init (CytWindow *self)
{
  static const GActionEntry actions[] = { { "open", cyt_window_choose_file },
                                          { "leave", leave },
                                          { "panel", show_panel, "s" } };

  gtk_widget_init_template (GTK_WIDGET (self));
  self->local_server = cyt_local_server_new ();

  g_autoptr (GPropertyAction) sidebar = g_property_action_new (
    "sidebar", cyt_world_page_get_sidebar_revealer (self->world_page), "reveal-child");

  gtk_widget_insert_action_group (GTK_WIDGET (self), "class",
                                  cyt_class_page_get_actions (self->class_page));
  g_object_bind_property (g_action_map_lookup_action (
                            G_ACTION_MAP (cyt_class_page_get_actions (self->class_page)), "hand"),
                          "enabled", self->hand_button, "visible", G_BINDING_SYNC_CREATE);
  g_action_map_add_action (G_ACTION_MAP (self), G_ACTION (sidebar));
  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  cyt_window_show_start (self, NULL);
}

CytWindow *
cyt_window_new (GtkApplication *application)
{
  return g_object_new (CYT_TYPE_WINDOW, "application", application, NULL);
}
