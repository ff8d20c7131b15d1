/* The "call" command: each is checked, takes effect once, and has one answer. */

#include "config.h"

#include "server/behaviours/cyt-behaviours.h"
#include "server/net/cyt-client.h"
#include "server/objects/cyt-interest.h"
#include "server/objects/cyt-places.h"
#include "server/players/cyt-progress.h"
#include "server/players/cyt-replies.h"

typedef struct
{
  CytClient *client;
  gint64 number;
  char *name;       /* nullable: what a repeat of it is known by */
  char *key, *verb; /* for goals, since the object may not outlast the call */
} Pending;

static void
free_pending (Pending *self)
{
  g_free (self->name);
  g_free (self->key);
  g_free (self->verb);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Pending, free_pending)

/* @answer is {directive, value}. */
static void
tell_answer (const Pending *self, const CytValue *answer)
{
  cyt_player_tell (self->client->player, cyt_value_get_string (cyt_value_get_item (answer, 0)),
                   "xv", self->number, cyt_value_get_item (answer, 1));
}

static void
conclude (const Pending *self, CytValue *result, const GError *error)
{
  CytPlayer *player = self->client->player;
  g_autoptr (CytValue) answer = result != NULL ? cyt_value_pack ("sv", "Reply", result)
                                               : cyt_value_pack ("ss", "Fail", error->message);

  if (result != NULL)
    cyt_progress_achieve (player->progress, self->key, self->verb);
  if (self->name != NULL)
    cyt_replies_keep (player->replies, self->name, answer);
  tell_answer (self, answer);
  cyt_client_stake_call (self->client, self->number);
}

static void
on_behaviour_done (CytValue *result, const GError *error, gpointer user_data)
{
  const Pending *self = user_data;

  cyt_connection_resume (self->client->connection);
  conclude (self, result, error);
}

/* Returns: (nullable): the verb */
static const CytVerb *
read_call (CytCall *call, const CytValue *values, GError **error)
{
  const CytPlayer *player = call->player;
  const char *forbidden = cyt_class_forbids (call->realm->class, player, CYT_DOING_ACT);
  CytValue *arguments;
  CytObjectId id;
  gint64 number;

  if (!cyt_value_unpack (values, "xosl", &number, &id, &call->verb, &arguments))
    {
      cyt_refuse (error, _ ("A call needs an object, a verb and a list."));
      return NULL;
    }

  call->object = cyt_realm_lookup (call->realm, id);
  call->arguments = arguments;

  const CytVerb *verb = cyt_object_find_verb (call->object, call->verb, &call->definer);

  if (!cyt_interest_can_see (player, call->object))
    cyt_refuse (error, _ ("That is not here."));
  else if (verb == NULL || !verb->is_published)
    cyt_refuse (error, _ ("“%s” cannot do “%.40s”."), T_ (cyt_object_get_name (call->object)),
                call->verb);
  else if (forbidden != NULL && !verb->works_while_paused)
    cyt_refuse (error, "%s", forbidden);
  else if (!player->is_wizard && !cyt_places_can_reach (player->body, call->object))
    cyt_refuse (error, _ ("“%s” is too far away. Go closer."),
                T_ (cyt_object_get_name (call->object)));
  else if (!cyt_store_can_save (call->realm->store))
    cyt_refuse (error, "%s", CYT_CANNOT_SAVE);
  else
    return verb;
  return NULL;
}

gboolean
cyt_client_run_call (CytClient *self, const CytValue *values)
{
  g_autoptr (Pending) pending = g_new0 (Pending, 1);
  g_autoptr (GError) error = NULL;
  CytCall call = { self->player->realm, .player = self->player };

  if (!cyt_value_unpack (values, "x", &pending->number))
    return FALSE;

  cyt_client_charge (self, CYT_EFFORT_CALL, 1);
  pending->client = self;
  if (self->id != NULL)
    pending->name = g_strdup_printf ("%" G_GINT64_FORMAT " %s", pending->number, self->id);
  if (pending->name != NULL && cyt_replies_get (self->player->replies, pending->name) != NULL)
    {
      tell_answer (pending, cyt_replies_get (self->player->replies, pending->name));
      return TRUE;
    }

  const CytVerb *verb = read_call (&call, values, &error);

  pending->key = verb != NULL ? g_strdup (call.object->key) : NULL;
  pending->verb = g_strdup (call.verb);
  if (verb != NULL && verb->file != NULL)
    {
      /* This client's later commands keep their order. Nobody else waits. */
      cyt_connection_pause (self->connection);
      cyt_behaviours_run (&call, self->cancellable, on_behaviour_done, g_steal_pointer (&pending),
                          (GDestroyNotify) free_pending);
      return TRUE;
    }

  g_autoptr (CytValue) result = verb != NULL ? verb->run (&call, &error) : NULL;

  conclude (pending, result, error);
  return TRUE;
}
