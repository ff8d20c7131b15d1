/* Hands what the server says to the part of the session that it concerns. */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "world/panels/cyt-album.h"
#include "world/panels/cyt-guide.h"
#include "world/session/cyt-session-parts.h"
#include "world/travel/cyt-bag.h"

/* A server that has started again may have its files at another port. Without a limit, one could
 * walk its clients through every port of its host. */
#define MAX_CHANGES_OF_BASE 3

static void
accept_base (CytSession *self, const char *base)
{
  gboolean changes = self->asset_base != NULL && !g_str_equal (base, self->asset_base)
                     && self->may_change_base && self->n_changes_of_base++ < MAX_CHANGES_OF_BASE;

  self->may_change_base = FALSE;
  if (self->asset_base != NULL && !changes)
    return;

  g_free (self->asset_base);
  self->asset_base = g_strdup (base);
  cyt_link_introduce (self->link, cyt_space_get_assets (self->space), base);
}

static gboolean
read_self (CytSession *self, const CytValue *values)
{
  gboolean is_first = !self->has_joined;
  CytObjectId player;
  const char *base;

  if (!cyt_value_unpack (values, "os", &player, &base))
    return FALSE;

  accept_base (self, base);
  self->has_joined = TRUE;
  g_free (self->private_base);
  self->private_base = g_strdup (cyt_value_get_string (cyt_value_get_item (values, 2)));
  cyt_album_set_address (self->album, self->private_base);
  cyt_server_clock_ping (self->clock);
  cyt_graph_start (self->graph, player);
  if (is_first)
    g_signal_emit_by_name (self, "joined");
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
  /* A draft that is still waiting becomes a call, and so is dropped with the rest. */
  cyt_drafts_flush (self->drafts);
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
  cyt_mover_flush (self->mover, cyt_link_is_interrupted (self->link));
  cyt_calls_resend (self->calls);
  self->may_change_base = cyt_link_is_interrupted (self->link);
}

void
cyt_session_listen (CytSession *self)
{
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
}
