/* The commands of docs/protocol.md. Nothing in them is trusted. */

#include "config.h"

#include <string.h>

#include "server/building/cyt-building.h"
#include "server/class/cyt-board.h"
#include "server/items/cyt-files.h"
#include "server/links/cyt-travel.h"
#include "server/net/cyt-client.h"
#include "server/net/cyt-private-files.h"
#include "server/objects/cyt-interest.h"
#include "server/objects/cyt-places.h"
#include "server/players/cyt-player-verbs.h"
#include "server/players/cyt-progress.h"

#define MAX_CLIENT_ID_LENGTH 64
#define MAX_SPEECH_CHARACTERS 2000
/* It is answered with the whole lab book. */
#define CALLS_IN_A_HELLO 100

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

  g_autofree char *files =
    g_strconcat (self->asset_base, CYT_PRIVATE_PATH "/", self->secret, "/", NULL);

  cyt_client_charge (self, CYT_EFFORT_CALL, CALLS_IN_A_HELLO);
  cyt_client_set_key (self, key);
  g_free (self->id);
  self->id = g_strdup (id);
  self->player->language =
    cyt_language_find (cyt_value_lookup_string (cyt_value_get_item (values, 2), "locale"));
  CYT_IN_LANGUAGE (self->player->language);

  /* The client will watch again all that it wants. */
  cyt_interest_unwatch_all (self->player);
  cyt_player_tell (self->player, "Self", "oss", self->player->body->id, self->asset_base, files);
  cyt_progress_tell (self->player->progress);
  cyt_travel_tell (self->player);
  cyt_files_tell (self->player);
  cyt_realm_notify (self->player->realm, self->player->body, "greeted", self->player, NULL);
  cyt_player_verbs_offer (self->player);
  cyt_building_offer (self->player);
  cyt_class_tell_rules (self->player->realm->class, self->player);
  if (!cyt_store_can_save (self->server->store))
    cyt_client_send_text (
      self,
      _ (
        "The server cannot save, so nothing can be changed for now. Its disk may be full: tell your teacher."));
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
  cyt_client_charge (self, CYT_EFFORT_WATCH, cyt_value_get_length (values));
  return for_each_object (self, values, cyt_interest_watch);
}

static gboolean
run_unwatch (CytClient *self, const CytValue *values)
{
  return for_each_object (self, values, cyt_interest_unwatch);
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

  cyt_client_charge (self, CYT_EFFORT_UPDATE, 1);
  if (!cyt_interest_can_see (player, object))
    return TRUE;

  if (cyt_object_has_output (object, name)
      && cyt_class_forbids (player->realm->class, player, CYT_DOING_ACT) == NULL
      && cyt_store_can_save (self->server->store)
      && (player->is_wizard || cyt_places_can_reach (player->body, object))
      && cyt_realm_update (player->realm, object, name, value, player, NULL))
    cyt_progress_achieve (player->progress, object->key, name);
  else if (cyt_object_is_published (object, name) && cyt_object_get (object, name, player) != NULL)
    cyt_player_tell (player, "Update", "osv", id, name, cyt_object_get (object, name, player));
  return TRUE;
}

static gboolean
speak (CytClient *self, const CytValue *values, CytSpeech kind, const char *event)
{
  const char *text;

  if (!cyt_value_unpack (values, "s", &text))
    return FALSE;

  cyt_client_charge (self, CYT_EFFORT_SPEECH, 1);
  const char *forbidden =
    cyt_class_forbids (self->player->realm->class, self->player, CYT_DOING_SPEAK);

  if (forbidden != NULL)
    cyt_client_send_text (self, forbidden);
  else if (g_utf8_strlen (text, -1) > MAX_SPEECH_CHARACTERS)
    cyt_client_send_text (self,
                          _ ("That is too long to say at once. The limit is 2000 characters."));
  else if (text[0] != '\0')
    {
      cyt_interest_tell_speech (self->player->realm, self->player->body, kind, text);
      cyt_progress_achieve (self->player->progress, "player", event);
    }
  return TRUE;
}

static gboolean
run_say (CytClient *self, const CytValue *values)
{
  return speak (self, values, CYT_SPEECH_SAY, "say");
}

static gboolean
run_emote (CytClient *self, const CytValue *values)
{
  return speak (self, values, CYT_SPEECH_EMOTE, "emote");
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

static gboolean
run_board (CytClient *self, const CytValue *values)
{
  if (self->player->is_wizard)
    cyt_board_subscribe (self->player->realm->class->board, self->player);
  return self->player->is_wizard;
}

static gboolean
run_book (CytClient *self, const CytValue *values)
{
  const CytObject *body =
    cyt_realm_lookup (self->player->realm, cyt_value_get_object (cyt_value_get_item (values, 0)));

  if (!self->player->is_wizard || body == NULL || body->player == NULL)
    return FALSE;
  cyt_progress_tell_teacher (body->player->progress, self->player);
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
    { "move", cyt_client_run_move },
    { "update", run_update },
    { "watch", run_watch },
    { "unwatch", run_unwatch },
    { "call", cyt_client_run_call },
    { "say", run_say },
    { "emote", run_emote },
    { "ping", run_ping },
    { "hello", run_hello },
    { "board", run_board },
    { "book", run_book },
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
