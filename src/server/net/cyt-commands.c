/* The commands of docs/protocol.md. Nothing in them is trusted. */

#include "config.h"

#include <glib/gi18n.h>
#include <string.h>

#include "server/net/cyt-client.h"
#include "server/objects/cyt-interest.h"
#include "server/objects/cyt-types.h"

#define MAX_CLIENT_ID_LENGTH 64
#define MAX_SPEECH_CHARACTERS 2000

static gboolean
run_hello (CytClient *self, const CytValue *values)
{
  const char *id = cyt_value_lookup_string (cyt_value_get_item (values, 2), "client");
  const char *key;
  gint64 version;

  if (!cyt_value_unpack (values, "xs", &version, &key) || version < 1
      || strlen (key) != CYT_KEY_LENGTH || strspn (key, "0123456789abcdefABCDEF") != CYT_KEY_LENGTH
      || (id != NULL && strlen (id) > MAX_CLIENT_ID_LENGTH))
    return FALSE;

  g_free (self->key);
  g_free (self->id);
  self->key = g_strdup (key);
  self->id = g_strdup (id);

  /* The client will watch again all that it wants. */
  cyt_interest_unwatch_all (self->player);
  cyt_player_tell (self->player, "Self", "os", self->player->body->id, self->asset_base);
  cyt_player_tell_progress (self->player);
  return TRUE;
}

static gboolean
for_each_object (CytClient *self,
                 const CytValue *values,
                 void (*function) (CytPlayer *player, CytObjectId id))
{
  for (guint i = 0; i < cyt_value_get_length (values); i++)
    if (!cyt_value_is (cyt_value_get_item (values, i), CYT_VALUE_OBJECT))
      return FALSE;

  for (guint i = 0; i < cyt_value_get_length (values); i++)
    function (self->player, cyt_value_get_object (cyt_value_get_item (values, i)));
  return TRUE;
}

static gboolean
run_watch (CytClient *self, const CytValue *values)
{
  return for_each_object (self, values, cyt_interest_watch);
}

static gboolean
run_unwatch (CytClient *self, const CytValue *values)
{
  return for_each_object (self, values, cyt_interest_unwatch);
}

/* By more than a client's rounding. */
static gboolean
is_apart (const CytValue *a, const CytValue *b)
{
  for (guint i = 0; i < cyt_value_get_length (a); i++)
    if (!G_APPROX_VALUE (cyt_value_get_float (cyt_value_get_item (a, i)),
                         cyt_value_get_float (cyt_value_get_item (b, i)), 1e-3))
      return TRUE;
  return FALSE;
}

static gboolean
run_move (CytClient *self, const CytValue *values)
{
  CytValue *position = cyt_value_get_item (values, 0),
           *orientation = cyt_value_get_item (values, 1);
  const CytValue *meant = cyt_value_get_item (values, 2);

  if (!cyt_type_admits ("SFVec3f", position) || !cyt_type_admits ("SFRotation", orientation))
    return FALSE;
  if (meant != NULL && cyt_value_get_object (meant) != self->player->body->location->id)
    return TRUE;

  gboolean is_a_step = is_apart (position, cyt_object_get (self->player->body, "position", NULL));

  cyt_player_set_pose (self->player, position, orientation);
  if (is_a_step)
    cyt_player_achieve (self->player, "player", "move");
  return TRUE;
}

static gboolean
run_update (CytClient *self, const CytValue *values)
{
  CytPlayer *player = self->player;
  const char *name;
  CytValue *value;
  CytObjectId id;

  if (!cyt_value_unpack (values, "osv", &id, &name, &value))
    return FALSE;

  CytObject *object = cyt_realm_lookup (player->realm, id);

  if (!cyt_interest_can_see (player, object))
    return TRUE;

  if (cyt_object_has_output (object, name)
      && cyt_realm_update (player->realm, object, name, value, player, NULL))
    cyt_player_achieve (player, object->key, name);
  else if (cyt_object_get (object, name, player) != NULL)
    cyt_interest_tell_update (object, name, cyt_object_get (object, name, player), player, NULL);
  return TRUE;
}

/* Returns: {directive, value} */
static CytValue *
answer_call (CytPlayer *player, const CytValue *values)
{
  g_autoptr (GError) error = NULL;
  CytCall call = { player->realm, .player = player };
  CytValue *arguments;
  CytObjectId id;
  gint64 number;

  if (!cyt_value_unpack (values, "xosl", &number, &id, &call.verb, &arguments))
    return cyt_value_pack ("ss", "Fail", _ ("A call needs an object, a verb and a list."));

  call.object = cyt_realm_lookup (player->realm, id);
  call.arguments = arguments;
  if (!cyt_interest_can_see (player, call.object))
    return cyt_value_pack ("ss", "Fail", _ ("That is not here."));

  CytValue *result = cyt_realm_call (call, call.object, &error);

  if (result == NULL)
    return cyt_value_pack ("ss", "Fail", error->message);
  cyt_player_achieve (player, call.object->key, call.verb);
  return cyt_value_pack ("sV", "Reply", result);
}

static gboolean
run_call (CytClient *self, const CytValue *values)
{
  gint64 number;

  if (!cyt_value_unpack (values, "x", &number))
    return FALSE;

  g_autofree char *call =
    self->id != NULL ? g_strdup_printf ("%" G_GINT64_FORMAT " %s", number, self->id) : NULL;
  CytValue *known = call != NULL ? cyt_player_get_reply (self->player, call) : NULL;
  g_autoptr (CytValue) answer =
    known != NULL ? cyt_value_ref (known) : answer_call (self->player, values);

  /* This is the same turn of the main loop as the call's effects, and so the same commit. */
  if (call != NULL && known == NULL)
    cyt_player_keep_reply (self->player, call, answer);
  cyt_player_tell (self->player, cyt_value_get_string (cyt_value_get_item (answer, 0)), "xv",
                   number, cyt_value_get_item (answer, 1));
  return TRUE;
}

static gboolean
speak (CytClient *self, const CytValue *values, const char *directive, const char *event)
{
  const char *text;

  if (!cyt_value_unpack (values, "s", &text))
    return FALSE;

  if (g_utf8_strlen (text, -1) > MAX_SPEECH_CHARACTERS)
    cyt_client_send_text (self,
                          _ ("That is too long to say at once. The limit is 2000 characters."));
  else if (text[0] != '\0')
    {
      cyt_interest_tell_room (self->player->body, directive, text);
      cyt_player_achieve (self->player, "player", event);
    }
  return TRUE;
}

static gboolean
run_say (CytClient *self, const CytValue *values)
{
  return speak (self, values, "Say", "say");
}

static gboolean
run_emote (CytClient *self, const CytValue *values)
{
  return speak (self, values, "Emote", "emote");
}

static gboolean
run_ping (CytClient *self, const CytValue *values)
{
  if (!cyt_value_is_number (cyt_value_get_item (values, 0)))
    return FALSE;

  cyt_player_tell (self->player, "Time", "vf", cyt_value_get_item (values, 0),
                   (double) g_get_real_time () / G_USEC_PER_SEC);
  return TRUE;
}

void
cyt_client_run_command (CytClient *self, const CytMessage *command)
{
  static const struct
  {
    const char *name;
    gboolean (*run) (CytClient *self, const CytValue *values); /* returns FALSE for wrong values */
  } commands[] = {
    { "move", run_move },       { "update", run_update }, { "watch", run_watch },
    { "unwatch", run_unwatch }, { "call", run_call },     { "say", run_say },
    { "emote", run_emote },     { "ping", run_ping },     { "hello", run_hello },
  };

  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      if (!g_str_equal (command->name, commands[i].name))
        continue;

      if ((self->key == NULL && commands[i].run != run_hello)
          || !commands[i].run (self, command->values))
        {
          g_autofree char *text = g_strdup_printf (
            _ ("The command “%s” had the wrong values or came before “hello”, and was ignored."),
            commands[i].name);

          cyt_client_send_text (self, text);
        }
      return;
    }
}
