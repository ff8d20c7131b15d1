#include "config.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "world/class/cyt-classroom.h"
#include "world/panels/cyt-album.h"
#include "world/panels/cyt-guide.h"
#include "world/panels/cyt-nearby.h"
#include "world/session/cyt-server-clock.h"
#include "world/session/cyt-session-private.h"
#include "world/travel/cyt-bag.h"

/* The protocol allows twenty moves a second. */
#define MOVE_INTERVAL_MS 55
#define NEARBY_DELAY_MS 100
/* Wider than VRML's default, which is made for looking at a model rather than being in a room. */
#define FIELD_OF_VIEW 1.0f
#define EMOTE_PREFIX "/me "

struct _CytSession
{
  GObject parent_instance;

  GCancellable *cancellable;
  CytLink *link;
  CytSpace *space;
  CytPanels *panels;
  CytAlbum *album;
  CytClassroom *classroom;
  CytDrafts *drafts;
  CytGuide *guide;
  CytCalls *calls;
  CytGraph *graph;
  CytServerClock *clock;
  CytBag *bag;
  CytPreload *preload;
  char *asset_base; /* NULL until we have joined the present server */
  char *private_base;
  gboolean has_joined;

  guint move_source;
  gboolean has_unsent_move;
  guint nearby_source;
  guint awaited_tasks;
};

G_DEFINE_FINAL_TYPE (CytSession, cyt_session, G_TYPE_OBJECT)

static guint joined_signal;

/* The Nearby list */

static gboolean
on_nearby_due (gpointer user_data)
{
  CytSession *self = user_data;

  self->nearby_source = 0;
  cyt_nearby_refresh (cyt_panels_get (self->panels, CYT_PANEL_NEARBY), self->graph);
  cyt_bag_refresh (self->bag);
  return G_SOURCE_REMOVE;
}

static void
queue_nearby (CytSession *self)
{
  if (self->nearby_source == 0)
    self->nearby_source =
      g_timeout_add (NEARBY_DELAY_MS + cyt_graph_get_rest_ms (self->graph), on_nearby_due, self);
}

void
cyt_session_note_geometry (CytSession *self, const CytStub *stub)
{
  if (stub->holds_player)
    cyt_graph_bind_room (self->graph);
  queue_nearby (self);
}

static void
on_task_completed (CytSession *self)
{
  self->awaited_tasks--;
}

void
cyt_session_await_task (CytSession *self, GTask *task)
{
  self->awaited_tasks++;
  g_signal_connect_object (task, "notify::completed", G_CALLBACK (on_task_completed), self,
                           G_CONNECT_SWAPPED);
}

/* The player's own movement */

static void
send_move (CytSession *self)
{
  const CytStub *player = cyt_graph_lookup (self->graph, cyt_graph_get_player (self->graph));

  if (self->has_unsent_move && player != NULL && cyt_stub_get_value (player, "position") != NULL
      && cyt_stub_get_value (player, "orientation") != NULL)
    cyt_link_send (self->link, NULL, "move", "vvo", cyt_stub_get_value (player, "position"),
                   cyt_stub_get_value (player, "orientation"),
                   cyt_value_get_object (cyt_stub_get_value (player, "location")));
  self->has_unsent_move = FALSE;
}

static gboolean
on_move_due (gpointer user_data)
{
  CytSession *self = user_data;

  if (!self->has_unsent_move)
    self->move_source = 0;
  send_move (self);
  return self->move_source != 0;
}

static void
on_camera_moved (CytSession *self)
{
  CytStub *player = cyt_graph_lookup (self->graph, cyt_graph_get_player (self->graph));

  if (player == NULL)
    return;

  cyt_stub_follow_camera (player);
  self->has_unsent_move = TRUE;
  if (self->move_source == 0)
    {
      send_move (self);
      self->move_source = g_timeout_add (MOVE_INTERVAL_MS, on_move_due, self);
    }
}

/* Directives */

static gboolean
read_self (CytSession *self, const CytValue *values)
{
  gboolean is_first = !self->has_joined;
  CytObjectId player;
  const char *base;

  if (!cyt_value_unpack (values, "os", &player, &base))
    return FALSE;

  /* A later #Self may not name a new origin, or a server could walk through its host's ports. */
  if (self->asset_base == NULL)
    {
      self->asset_base = g_strdup (base);
      cyt_link_introduce (self->link, cyt_space_get_assets (self->space), base);
    }

  self->has_joined = TRUE;
  g_free (self->private_base);
  self->private_base = g_strdup (cyt_value_get_string (cyt_value_get_item (values, 2)));
  cyt_album_set_address (self->album, self->private_base);
  cyt_server_clock_ping (self->clock);
  cyt_graph_start (self->graph, player);
  if (is_first)
    g_signal_emit (self, joined_signal, 0);
  return TRUE;
}

static gboolean
read_speech (CytSession *self, CytChatKind kind, const CytValue *values)
{
  const char *name, *text;
  CytObjectId speaker;

  if (!cyt_value_unpack (values, "oss", &speaker, &name, &text))
    return FALSE;
  cyt_panels_add_chat (self->panels, kind, speaker == cyt_graph_get_player (self->graph), name,
                       text);
  return TRUE;
}

/* Returns: FALSE if the values are wrong. An unknown directive is right. */
static gboolean
read_directive (CytSession *self, const char *name, const CytValue *values)
{
  if (g_str_equal (name, "Pose"))
    return cyt_graph_read_pose (self->graph, values);
  if (g_str_equal (name, "Update"))
    return cyt_graph_read_update (self->graph, values);
  if (g_str_equal (name, "Object"))
    return cyt_graph_read_object (self->graph, values);
  if (g_str_equal (name, "Gone"))
    return cyt_graph_read_gone (self->graph, values);
  if (g_str_equal (name, "Self"))
    return read_self (self, values);
  if (g_str_equal (name, "Say"))
    return read_speech (self, CYT_CHAT_SAY, values);
  if (g_str_equal (name, "Emote"))
    return read_speech (self, CYT_CHAT_EMOTE, values);
  if (g_str_equal (name, "Approach"))
    return cyt_guide_read_approach (self->guide, values);
  if (g_str_equal (name, "Bag"))
    return cyt_bag_read_bag (self->bag, values);
  if (g_str_equal (name, "File"))
    return cyt_bag_read_file (self->bag, values);
  if (g_str_equal (name, "Reply"))
    return cyt_calls_read_reply (self->calls, values);
  if (g_str_equal (name, "Fail"))
    return cyt_calls_read_fail (self->calls, values);
  if (g_str_equal (name, "Time"))
    return cyt_server_clock_read_time (self->clock, values);
  return cyt_panels_read (self->panels, name, values);
}

static void
on_windows_changed (
  CytSession *self, guint position, guint removed, guint added, GListModel *windows)
{
  g_autoptr (CytCard) window = added > 0 ? g_list_model_get_item (windows, position) : NULL;

  if (window != NULL && window->form != NULL)
    cyt_drafts_follow (self->drafts, window->form);
}

static void
on_garbled (CytSession *self, const char *detail)
{
  cyt_space_add_problem (self->space, TRUE,
                         _ ("A message from the server could not be understood."), detail);
}

static void
on_directive (CytSession *self, const char *name, const CytValue *values)
{
  g_autoptr (CytSession) held = g_object_ref (self);

  if (read_directive (self, name, values))
    return;

  g_autofree char *text = cyt_value_to_text (values);
  g_autofree char *detail = g_strdup_printf (_ ("#%s cannot take the values %.120s"), name, text);

  on_garbled (self, detail);
}

static void
on_text (CytSession *self, const char *line)
{
  cyt_panels_add_chat (self->panels, CYT_CHAT_TEXT, FALSE, "", line);
}

/* Of all that the last server said, only the chat is kept. */
static void
on_crossed (CytSession *self)
{
  cyt_calls_note_crossing (self->calls);
  cyt_graph_clear (self->graph);
  cyt_bag_clear (self->bag);
  cyt_panels_clear (self->panels);

  g_clear_pointer (&self->asset_base, g_free);
  on_text (
    self,
    _ (
      "You have crossed to another server with what you carry. Each server keeps its own goals, lab book and files for you."));
}

/* The server stores a pose only now and then, so after a crash ours is the later one. */
static void
on_greeted (CytSession *self)
{
  self->has_unsent_move |= cyt_link_is_interrupted (self->link);
  send_move (self);
  cyt_calls_resend (self->calls);
}

/* What the player does */

gboolean
cyt_session_say (CytSession *self, const char *text, GError **error)
{
  gboolean is_emote = g_str_has_prefix (text, EMOTE_PREFIX);
  const char *silence = cyt_classroom_get_silence (self->classroom);

  if (silence != NULL)
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED, silence);
      return FALSE;
    }

  return cyt_link_send (self->link, error, is_emote ? "emote" : "say", "s",
                        is_emote ? text + strlen (EMOTE_PREFIX) : text);
}

static void
on_acted (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (CytValue) reply = cyt_calls_call_finish (result, &error);

  /* Once it is cancelled, the session is gone. */
  if (error != NULL && !g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    on_text (user_data, error->message);
}

void
cyt_session_act (CytSession *self, CytObjectId object, const char *verb, CytValue *arguments)
{
  cyt_drafts_flush (self->drafts);
  cyt_calls_call_async (self->calls, object, verb, arguments, self->cancellable, on_acted, self);
}

void
cyt_session_add_note_async (CytSession *self,
                            const char *text,
                            GCancellable *cancellable,
                            GAsyncReadyCallback callback,
                            gpointer user_data)
{
  g_autoptr (CytValue) arguments = cyt_value_pack ("s", text);

  cyt_calls_call_async (self->calls, cyt_graph_get_player (self->graph), "note", arguments,
                        cancellable, callback, user_data);
}

void
cyt_session_choose (CytSession *self, CytCard *window, guint command)
{
  const char *label, *verb;
  CytValue *arguments;

  if (!cyt_value_unpack (cyt_value_get_item (window->commands, command), "ssl", &label, &verb,
                         &arguments))
    return;
  /* It closes first, since the Thing may open another in its place. */
  g_autoptr (CytCard) held = g_object_ref (window);
  const CytStub *stub = cyt_graph_lookup (self->graph, window->object);

  cyt_session_close_window (self, window->id);
  if (stub != NULL && stub->thing != NULL)
    CYT_THING_GET_CLASS (stub->thing)->chosen (stub->thing, verb, arguments);
  else
    cyt_session_act (self, window->object, verb, arguments);
}

static void
on_submitted (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (CytForm) form = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (CytValue) reply = cyt_calls_call_finish (result, &error);

  if (error != NULL && !g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    cyt_form_refuse (form, error->message);
}

void
cyt_session_submit (CytSession *self, CytForm *form, const CytOption *action)
{
  g_autoptr (CytValue) arguments = cyt_form_get_arguments (form, action);

  cyt_drafts_flush (self->drafts);
  cyt_calls_call_async (self->calls, form->object, action->value, arguments, self->cancellable,
                        on_submitted, g_object_ref (form));
}

void
cyt_session_close_window (CytSession *self, const char *id)
{
  cyt_drafts_flush (self->drafts);
  cyt_panels_remove (self->panels, CYT_PANEL_WINDOWS, id);
}

gboolean
cyt_session_follow_goal (CytSession *self, const CytCard *goal)
{
  CytObjectId object;
  const char *verb;
  CytValue *arguments;

  if (!cyt_value_unpack (cyt_value_lookup (goal->fields, "guide"), "osl", &object, &verb,
                         &arguments))
    return FALSE;
  cyt_session_act (self, object, verb, arguments);
  return TRUE;
}

gboolean
cyt_session_operate (CytSession *self, CytObjectId object, guint control, int steps)
{
  const CytStub *stub = cyt_graph_lookup (self->graph, object);
  g_autoptr (GPtrArray) controls = stub != NULL ? cyt_socket_list_controls (stub->socket) : NULL;

  if (controls == NULL || control >= controls->len)
    return FALSE;

  cyt_space_get_scene_now (self->space);
  cyt_pointer_operate (controls->pdata[control], steps);
  return TRUE;
}

void
cyt_session_flush (CytSession *self)
{
  cyt_space_advance (self->space);
  send_move (self);
  cyt_drafts_flush (self->drafts);
  cyt_server_clock_ping (self->clock);
}

gboolean
cyt_session_is_settled (CytSession *self)
{
  return self->asset_base != NULL && !cyt_link_is_interrupted (self->link)
         && cyt_graph_is_complete (self->graph) && self->awaited_tasks == 0
         && !cyt_loader_is_busy (cyt_space_get_loader (self->space))
         && !cyt_link_is_departing (self->link) && !cyt_bag_is_busy (self->bag)
         && !cyt_album_is_busy (self->album) && !cyt_calls_are_pending (self->calls)
         && cyt_server_clock_is_answered (self->clock);
}

/* The object */

static void
cyt_session_finalize (GObject *object)
{
  CytSession *self = CYT_SESSION (object);

  send_move (self);
  cyt_drafts_flush (self->drafts);
  cyt_album_close (self->album);
  g_clear_object (&self->classroom);
  cyt_bag_clear (self->bag);
  cyt_preload_free (self->preload);
  g_clear_object (&self->guide);
  g_cancellable_cancel (self->cancellable);
  cyt_link_close (self->link);
  cyt_calls_close (self->calls);
  cyt_server_clock_free (self->clock);
  cyt_graph_free (self->graph);
  g_clear_handle_id (&self->move_source, g_source_remove);
  g_clear_handle_id (&self->nearby_source, g_source_remove);

  cyt_panels_free (self->panels);
  g_object_unref (self->album);
  g_object_unref (self->bag);
  g_object_unref (self->drafts);
  g_object_unref (self->cancellable);
  g_object_unref (self->calls);
  g_object_unref (self->link);
  g_object_unref (self->space);
  g_free (self->asset_base);
  g_free (self->private_base);

  G_OBJECT_CLASS (cyt_session_parent_class)->finalize (object);
}

static void
cyt_session_class_init (CytSessionClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = cyt_session_finalize;

  joined_signal = g_signal_new ("joined", CYT_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 0);
}

static void
cyt_session_init (CytSession *self)
{
  self->cancellable = g_cancellable_new ();
  self->space = cyt_space_new ();
  self->panels = cyt_panels_new ();
  self->graph = cyt_graph_new (self, queue_nearby);
  self->bag = cyt_bag_new (self);
  self->preload = cyt_preload_new (self->space);

  cyt_space_get_navigator (self->space)->field_of_view = FIELD_OF_VIEW;
  g_signal_connect_object (self->space, "moved", G_CALLBACK (on_camera_moved), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->space, "arranged", G_CALLBACK (queue_nearby), self,
                           G_CONNECT_SWAPPED);
}

CytSession *
cyt_session_new (const CytAddress *address, const CytLogin *login)
{
  CytSession *self = g_object_new (CYT_TYPE_SESSION, NULL);

  self->link = cyt_link_new (address, login);
  self->calls = cyt_calls_new (self->link);
  self->clock = cyt_server_clock_new (self->link, self->space);
  self->album = cyt_album_new (self, self->panels);
  self->drafts = cyt_drafts_new (self->calls);
  self->guide = cyt_guide_new (self);
  self->classroom = cyt_classroom_new (self);

  g_signal_connect_object (cyt_panels_get (self->panels, CYT_PANEL_WINDOWS), "items-changed",
                           G_CALLBACK (on_windows_changed), self, G_CONNECT_SWAPPED);

  g_signal_connect_object (self->link, "directive", G_CALLBACK (on_directive), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->link, "text", G_CALLBACK (on_text), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->link, "garbled", G_CALLBACK (on_garbled), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->link, "crossed", G_CALLBACK (on_crossed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->link, "greeted", G_CALLBACK (on_greeted), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->link, "interrupted", G_CALLBACK (cyt_calls_note_interruption),
                           self->calls, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->link, "ended", G_CALLBACK (cyt_calls_close), self->calls,
                           G_CONNECT_SWAPPED);
  return self;
}

CytLink *
cyt_session_get_link (CytSession *self)
{
  return self->link;
}

CytCalls *
cyt_session_get_calls (CytSession *self)
{
  return self->calls;
}

CytGraph *
cyt_session_get_graph (CytSession *self)
{
  return self->graph;
}

CytSpace *
cyt_session_get_space (CytSession *self)
{
  return self->space;
}

GListModel *
cyt_session_get_panel (CytSession *self, CytPanel panel)
{
  if (panel == CYT_PANEL_NEARBY && self->nearby_source != 0)
    {
      g_source_remove (self->nearby_source);
      on_nearby_due (self);
    }
  return G_LIST_MODEL (cyt_panels_get (self->panels, panel));
}

CytPanels *
cyt_session_get_panels (CytSession *self)
{
  return self->panels;
}

CytAlbum *
cyt_session_get_album (CytSession *self)
{
  return self->album;
}

CytClassroom *
cyt_session_get_classroom (CytSession *self)
{
  return self->classroom;
}

CytBag *
cyt_session_get_bag (CytSession *self)
{
  return self->bag;
}

CytPreload *
cyt_session_get_preload (CytSession *self)
{
  return self->preload;
}

const char *
cyt_session_get_private_base (CytSession *self)
{
  return self->private_base;
}

CytDrafts *
cyt_session_get_drafts (CytSession *self)
{
  return self->drafts;
}

CytGuide *
cyt_session_get_guide (CytSession *self)
{
  return self->guide;
}

const char *
cyt_session_get_offer (CytSession *self, const char *verb)
{
  const CytCard *offer = cyt_panels_lookup (self->panels, CYT_PANEL_OFFERS, verb);

  return offer != NULL ? offer->text : NULL;
}

const char *
cyt_session_get_asset_base (CytSession *self)
{
  return self->asset_base;
}
