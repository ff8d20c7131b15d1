/* What behaviour-prelude.js can ask for. Each request begins with the object that it is about.
 * Its ask_ function checks it at once, and its apply_ function runs when the deed is committed. */

#include "config.h"

#include <glib/gi18n.h>
#include <string.h>

#include "server/behaviours/cyt-deed-private.h"
#include "server/cyt-log.h"
#include "server/data/cyt-queries.h"
#include "server/links/cyt-walking.h"
#include "server/objects/cyt-interest.h"
#include "server/objects/cyt-places.h"
#include "server/objects/cyt-timers.h"
#include "server/players/cyt-progress.h"

/* What an entry takes besides its title and text. */
#define ENTRY_OVERHEAD 64

typedef struct
{
  CytDeed *deed;
  CytSubject subject;
  const CytValue *values; /* those after the object */
  CytValue *result;       /* nullable */
} Ask;

static CytValue *
item (const CytValue *values, guint index)
{
  return cyt_value_get_item (values, index);
}

static const char *
string (const CytValue *values, guint index)
{
  return cyt_value_get_string (item (values, index));
}

static CytObject *
object_at (const CytEffect *effect, guint index)
{
  return cyt_realm_lookup (effect->realm, cyt_value_get_object (item (effect->values, index)));
}

static CytPlayer *
player_at (const CytEffect *effect, guint index)
{
  return object_at (effect, index) != NULL ? object_at (effect, index)->player : NULL;
}

/* Properties: {name, player} and {name, value, player} */

static gboolean
check_unsealed (const Ask *ask, GError **error)
{
  const char *name = string (ask->values, 0);

  return !cyt_object_is_sealed (ask->subject.model, name)
         || cyt_refuse (error, _ ("“%s” is one of the class’s records, which a world cannot use"),
                        name);
}

static gboolean
ask_get (Ask *ask, GError **error)
{
  const char *name = string (ask->values, 0);

  if (!check_unsealed (ask, error))
    return FALSE;

  if (!cyt_object_has_property (ask->subject.model, name))
    return cyt_refuse (error, _ ("there is no property “%s”"), name);
  ask->result = cyt_deed_read (ask->deed, &ask->subject, name,
                               cyt_deed_find_player (ask->deed, item (ask->values, 1)));
  return TRUE;
}

static gboolean
ask_set (Ask *ask, GError **error)
{
  const char *name = string (ask->values, 0);

  if (ask->subject.model->player != NULL && g_str_equal (name, "name"))
    return cyt_refuse (error, _ ("a player’s name is their account’s, and cannot be set"));
  if (!check_unsealed (ask, error)
      || !cyt_object_check_value (ask->subject.model, name, item (ask->values, 1), error))
    return FALSE;

  cyt_deed_write (ask->deed, &ask->subject, name,
                  cyt_deed_find_player (ask->deed, item (ask->values, 2)), item (ask->values, 1));
  return TRUE;
}

static gboolean
apply_set (const CytEffect *effect, GError **error)
{
  return cyt_realm_set (effect->realm, effect->object, string (effect->values, 0),
                        item (effect->values, 1), player_at (effect, 2) ?: effect->player, error);
}

/* Queries: {name, file, SQL, parameters} */

static gboolean
ask_query (Ask *ask, GError **error)
{
  g_autoptr (CytValue) no_rows = cyt_value_pack ("");

  return check_unsealed (ask, error)
         && cyt_object_check_value (ask->subject.model, string (ask->values, 0), no_rows, error)
         && cyt_queries_check_file (cyt_deed_get_realm (ask->deed)->folder, string (ask->values, 1),
                                    error);
}

static gboolean
apply_query (const CytEffect *effect, GError **error)
{
  cyt_queries_ask (effect->realm->queries, effect->object, effect->player, effect->values);
  return TRUE;
}

/* Places: {location} and {other} */

static gboolean
ask_move (Ask *ask, GError **error)
{
  const CytPlayer *keeper = ask->subject.model->player ?: ask->subject.owner;
  g_autoptr (CytValue) holder = cyt_value_ref (item (ask->values, 0));
  CytSubject place;

  if (ask->subject.model->player != NULL && cyt_value_get_object (holder) == CYT_NOTHING)
    return cyt_refuse (error, _ ("a player must be somewhere"));
  if (g_ptr_array_find (cyt_deed_get_realm (ask->deed)->personal_objects, ask->subject.model, NULL)
      && ask->subject.id == ask->subject.model->id)
    return cyt_refuse (error, _ ("each player has their own copy of it, so move one of those"));

  while (cyt_value_get_object (holder) != CYT_NOTHING)
    {
      if (!cyt_deed_find (ask->deed, holder, &place, error))
        return FALSE;
      if (place.id == ask->subject.id)
        return cyt_refuse (error, _ ("it would be inside itself"));
      if (place.owner != NULL && place.owner != keeper)
        return cyt_refuse (
          error, _ ("that place is one player’s own, so only what is theirs can be in it"));

      cyt_value_unref (holder);
      holder = cyt_deed_read (ask->deed, &place, "location", NULL);
    }
  cyt_deed_write (ask->deed, &ask->subject, "location", NULL, item (ask->values, 0));
  return TRUE;
}

static gboolean
apply_move (const CytEffect *effect, GError **error)
{
  if (cyt_object_holds (effect->object, object_at (effect, 0)))
    return cyt_refuse (error, _ ("it would be inside itself"));
  cyt_realm_move (effect->realm, effect->object, object_at (effect, 0));
  return TRUE;
}

static gboolean
ask_distance (Ask *ask, GError **error)
{
  CytSubject other;

  if (!cyt_deed_find (ask->deed, item (ask->values, 0), &other, error))
    return FALSE;
  ask->result = cyt_value_new_float (cyt_places_get_separation (ask->subject.model, other.model));
  return TRUE;
}

static gboolean
ask_route (Ask *ask, GError **error)
{
  CytSubject place;

  if (!cyt_deed_find (ask->deed, item (ask->values, 0), &place, error))
    return FALSE;
  ask->result =
    cyt_walking_list_route (cyt_deed_get_realm (ask->deed), ask->subject.model, place.model);
  return TRUE;
}

static gboolean
ask_kind (Ask *ask, GError **error)
{
  const CytPlayer *player = ask->subject.model->player;

  ask->result = cyt_value_new_string (player == NULL      ? "thing"
                                      : player->is_wizard ? "wizard"
                                                          : "player");
  return TRUE;
}

/* Clones: {owner} */

static gboolean
apply_clone (const CytEffect *effect, GError **error)
{
  cyt_realm_clone (effect->realm, cyt_value_get_object (item (effect->values, 0)), effect->object,
                   player_at (effect, 1));
  return TRUE;
}

static gboolean
ask_clone (Ask *ask, GError **error)
{
  gboolean is_given = cyt_value_get_object (item (ask->values, 0)) != CYT_NOTHING;
  const CytPlayer *owner =
    is_given ? cyt_deed_find_player (ask->deed, item (ask->values, 0)) : ask->subject.owner;
  CytObjectId id;

  if (ask->subject.model->player != NULL)
    return cyt_refuse (error, _ ("a player cannot be cloned"));
  if ((is_given && owner == NULL) || (ask->subject.owner != NULL && owner != ask->subject.owner))
    return cyt_refuse (
      error, _ ("a clone’s owner must be a player, and the same as its parent’s if that has one"));
  if (!cyt_deed_add_clone (ask->deed, &ask->subject, owner, &id, error))
    return FALSE;

  ask->result = cyt_value_new_object (id);
  return cyt_deed_add_effect (
    ask->deed, apply_clone, ask->subject.id,
    cyt_value_pack ("oo", id, owner != NULL ? owner->body->id : CYT_NOTHING), error);
}

static gboolean
ask_destroy (Ask *ask, GError **error)
{
  return cyt_deed_add_destruction (ask->deed, &ask->subject, error);
}

static gboolean
apply_destroy (const CytEffect *effect, GError **error)
{
  cyt_realm_destroy (effect->realm, effect->object);
  return TRUE;
}

/* Verbs: {verb, the definer to start above or nothing, arguments} */

static gboolean
apply_call (const CytEffect *effect, GError **error)
{
  const CytObject *from =
    object_at (effect, 1) != NULL ? object_at (effect, 1)->parent : effect->object;
  g_autoptr (CytValue) result =
    cyt_realm_call ((CytCall){ effect->realm, effect->object, NULL, effect->player,
                               string (effect->values, 0), item (effect->values, 2) },
                    from, error);

  return result != NULL;
}

/* A behaviour's function is left for the script to call. Any other verb becomes an effect. */
static gboolean
ask_call (Ask *ask, GError **error)
{
  const char *name = string (ask->values, 0);
  const CytObject *passer = cyt_realm_lookup (cyt_deed_get_realm (ask->deed),
                                              cyt_value_get_object (item (ask->values, 1))),
                  *definer;
  const CytVerb *verb =
    cyt_object_find_verb (passer != NULL ? passer->parent : ask->subject.model, name, &definer);

  if (verb == NULL)
    return passer != NULL
           || cyt_refuse (error, _ ("“%s” cannot do “%.40s”."),
                          cyt_object_get_name (ask->subject.model), name);
  if (verb->file != NULL)
    ask->result = cyt_value_pack ("os", definer->id, verb->file);
  else if (verb->is_published && cyt_deed_find_player (ask->deed, NULL) == NULL)
    return cyt_refuse (error, _ ("“%s” needs a player, and this run is no player’s doing"), name);
  return verb->file != NULL
         || cyt_deed_add_effect (ask->deed, apply_call, ask->subject.id,
                                 cyt_value_ref ((CytValue *) ask->values), error);
}

/* Timers: {verb, player, seconds, arguments} and {verb, player} */

static gboolean
ask_after (Ask *ask, GError **error)
{
  return cyt_object_find_verb (ask->subject.model, string (ask->values, 0), NULL) != NULL
         || cyt_refuse (error, _ ("“%s” cannot do “%.40s”."),
                        cyt_object_get_name (ask->subject.model), string (ask->values, 0));
}

static gboolean
apply_after (const CytEffect *effect, GError **error)
{
  cyt_timers_set (effect->realm->timers, effect->object, string (effect->values, 0),
                  player_at (effect, 1), cyt_value_get_float (item (effect->values, 2)),
                  item (effect->values, 3));
  return TRUE;
}

static gboolean
apply_cancel (const CytEffect *effect, GError **error)
{
  cyt_timers_cancel (effect->realm->timers, effect->object, string (effect->values, 0),
                     player_at (effect, 1));
  return TRUE;
}

/* Interest: {object, whether} */

static gboolean
ask_interest (Ask *ask, GError **error)
{
  CytSubject other;

  return cyt_deed_find (ask->deed, item (ask->values, 0), &other, error);
}

static gboolean
apply_interest (const CytEffect *effect, GError **error)
{
  if (object_at (effect, 0) != NULL)
    (cyt_value_get_int (item (effect->values, 1)) ? cyt_interest_add : cyt_interest_remove) (
      effect->realm, effect->object, object_at (effect, 0));
  return TRUE;
}

/* Speech: {text, whether it is an emote} */

static gboolean
ask_speak (Ask *ask, GError **error)
{
  return ask->subject.model->player == NULL
         || cyt_refuse (error, _ ("a behaviour cannot put words in a player’s mouth"));
}

static gboolean
apply_speak (const CytEffect *effect, GError **error)
{
  cyt_interest_tell_speech (effect->realm, effect->object,
                            cyt_value_get_int (item (effect->values, 1)) ? CYT_SPEECH_EMOTE
                                                                         : CYT_SPEECH_SAY,
                            string (effect->values, 0));
  return TRUE;
}

/* A player's panels. The values are those of the directive. */

static gboolean
ask_player (Ask *ask, GError **error)
{
  return ask->subject.model->player != NULL
         || cyt_refuse (error, _ ("only a player has windows, goals and a lab book"));
}

static gboolean
ask_translation (Ask *ask, GError **error)
{
  const CytPlayer *player = ask->subject.model->player;

  ask->result = cyt_value_new_string (cyt_language_translate (
    player != NULL ? player->language : cyt_language_find (NULL), string (ask->values, 0)));
  return TRUE;
}

static gboolean
apply_text (const CytEffect *effect, GError **error)
{
  cyt_player_tell (effect->object->player, "Text", "vvv", item (effect->values, 0),
                   item (effect->values, 1), item (effect->values, 2));
  return TRUE;
}

static gboolean
ask_choices (Ask *ask, GError **error)
{
  const CytValue *choices = item (ask->values, 3);
  CytSubject target;

  if (!ask_player (ask, error) || !cyt_deed_find (ask->deed, item (ask->values, 2), &target, error))
    return FALSE;

  for (guint i = 0; i < cyt_value_get_length (choices); i++)
    {
      const char *label, *name = "";
      CytValue *arguments;
      const CytVerb *verb = cyt_value_unpack (item (choices, i), "ssl", &label, &name, &arguments)
                              ? cyt_object_find_verb (target.model, name, NULL)
                              : NULL;

      if (verb == NULL || !verb->is_published)
        return cyt_refuse (error, _ ("choice %u needs a label, and a verb that players can call"),
                           i + 1);
    }
  return TRUE;
}

static gboolean
apply_choices (const CytEffect *effect, GError **error)
{
  cyt_player_tell (effect->object->player, "Commands", "vvvv", item (effect->values, 0),
                   item (effect->values, 1), item (effect->values, 2), item (effect->values, 3));
  return TRUE;
}

static gboolean
apply_close (const CytEffect *effect, GError **error)
{
  cyt_player_tell (effect->object->player, "Close", "v", item (effect->values, 0));
  return TRUE;
}

static gboolean
apply_goal (const CytEffect *effect, GError **error)
{
  cyt_progress_set_goal (
    effect->object->player->progress, string (effect->values, 0), string (effect->values, 1),
    cyt_value_get_int (item (effect->values, 2)) != 0, cyt_value_get_int (item (effect->values, 3)),
    cyt_value_get_int (item (effect->values, 4)));
  return TRUE;
}

static gboolean
ask_entry (Ask *ask, GError **error)
{
  g_autofree char *written = cyt_value_to_text (ask->values);

  return ask_player (ask, error)
         && cyt_deed_add_entry (ask->deed, ask->subject.model->player,
                                strlen (written) + ENTRY_OVERHEAD, error);
}

static gboolean
apply_entry (const CytEffect *effect, GError **error)
{
  g_autoptr (CytValue) id =
    cyt_progress_add_text (effect->object->player->progress, string (effect->values, 0),
                           string (effect->values, 1), error);

  return id != NULL;
}

/* The run itself: {text} */

static gboolean
ask_find (Ask *ask, GError **error)
{
  const CytRealm *realm = cyt_deed_get_realm (ask->deed);
  CytObject *object = cyt_value_is (item (ask->values, 0), CYT_VALUE_STRING)
                        ? g_hash_table_lookup (realm->by_key, string (ask->values, 0))
                        : cyt_realm_lookup (realm, cyt_value_get_int (item (ask->values, 0)));

  ask->result = cyt_value_new_object (cyt_object_get_id (cyt_realm_personalize (
    realm, object, ask->subject.owner ?: cyt_deed_find_player (ask->deed, NULL))));
  return TRUE;
}

static gboolean
ask_fail (Ask *ask, GError **error)
{
  cyt_deed_refuse (ask->deed, string (ask->values, 0));
  return cyt_refuse (error, "%s", string (ask->values, 0));
}

static gboolean
ask_log (Ask *ask, GError **error)
{
  cyt_log ("%s: %.500s", ask->subject.model->key, string (ask->values, 0));
  return TRUE;
}

static gboolean
has_shape (const CytValue *values, const char *shape)
{
  for (guint i = 0; shape[i] != '\0'; i++)
    if (shape[i] == 'f'   ? !cyt_value_is_number (item (values, i))
        : shape[i] == 'v' ? item (values, i) == NULL
                          : !cyt_value_is (item (values, i), shape[i] == 's'   ? CYT_VALUE_STRING
                                                             : shape[i] == 'o' ? CYT_VALUE_OBJECT
                                                             : shape[i] == 'l' ? CYT_VALUE_LIST
                                                                               : CYT_VALUE_INT))
      return FALSE;
  return TRUE;
}

CytValue *
cyt_deed_answer (CytDeed *self, const char *request, CytValue *arguments, GError **error)
{
  static const struct
  {
    const char *name, *shape; /* the letters are those of cyt_value_unpack() */
    gboolean (*ask) (Ask *ask, GError **error);
    CytEffectFunc apply;
  } requests[] = {
    { "get", "so", ask_get },
    { "set", "svo", ask_set, apply_set },
    { "query", "sssl", ask_query, apply_query },
    { "move", "o", ask_move, apply_move },
    { "distanceTo", "o", ask_distance },
    { "routeTo", "o", ask_route },
    { "kind", "", ask_kind },
    { "clone", "o", ask_clone },
    { "destroy", "", ask_destroy, apply_destroy },
    { "call", "sol", ask_call },
    { "after", "sofl", ask_after, apply_after },
    { "cancel", "so", NULL, apply_cancel },
    { "interest", "ox", ask_interest, apply_interest },
    { "say", "sx", ask_speak, apply_speak },
    { "translate", "s", ask_translation },
    { "showText", "sss", ask_player, apply_text },
    { "showChoices", "ssol", ask_choices, apply_choices },
    { "closeWindow", "s", ask_player, apply_close },
    { "setGoal", "ssxxx", ask_player, apply_goal },
    { "write", "ss", ask_entry, apply_entry },
    { "find", "v", ask_find },
    { "fail", "s", ask_fail },
    { "log", "s", ask_log },
  };
  Ask ask = { self, .values = item (arguments, 1) };
  guint i = 0;

  while (i < G_N_ELEMENTS (requests) && !g_str_equal (request, requests[i].name))
    i++;

  if (i == G_N_ELEMENTS (requests) || !cyt_value_is (ask.values, CYT_VALUE_LIST)
      || !has_shape (ask.values, requests[i].shape))
    cyt_refuse (error, _ ("%s() has been given the wrong kinds of value"), request);
  else if (cyt_deed_find (self, item (arguments, 0), &ask.subject, error)
           && (requests[i].ask == NULL || requests[i].ask (&ask, error))
           && (requests[i].apply == NULL
               || cyt_deed_add_effect (self, requests[i].apply, ask.subject.id,
                                       cyt_value_ref (item (arguments, 1)), error)))
    return ask.result ?: cyt_value_new_object (CYT_NOTHING);

  g_clear_pointer (&ask.result, cyt_value_unref);
  return NULL;
}
