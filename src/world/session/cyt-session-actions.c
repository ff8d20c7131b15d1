/* What the player does in a session. */

#include <string.h>

#include "world/class/cyt-classroom.h"
#include "world/session/cyt-session-parts.h"

#define EMOTE_PREFIX "/me "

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
    cyt_panels_add_chat (cyt_session_get_panels (user_data), CYT_CHAT_TEXT, FALSE, "",
                         error->message);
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
  cyt_space_start_all_scripts (self->space);

  const CytStub *stub = cyt_graph_lookup (self->graph, object);
  g_autoptr (GPtrArray) controls = stub != NULL ? cyt_socket_list_controls (stub->socket) : NULL;

  if (controls == NULL || control >= controls->len)
    return FALSE;

  cyt_pointer_operate (controls->pdata[control], steps);
  return TRUE;
}
