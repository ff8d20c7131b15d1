#include "server/objects/cyt-interest.h"

#include "wire/cyt-message.h"

gboolean
cyt_interest_can_see (const CytPlayer *player, const CytObject *object)
{
  for (const CytObject *holder = object; holder != NULL; holder = holder->location)
    if (cyt_object_is_anothers (holder, player))
      return FALSE;
  return object != NULL && cyt_object_get_scene (object) == cyt_object_get_scene (player->body);
}

/* Players */

static void
end_interest (CytPlayer *player, CytObject *object)
{
  if (g_hash_table_remove (player->watching, object))
    g_ptr_array_remove_fast (object->watchers, player);
  g_hash_table_remove (player->stale_poses, object);
}

void
cyt_interest_watch (CytPlayer *player, CytObjectId id)
{
  CytObject *object = cyt_realm_lookup (player->realm, id);

  if (!cyt_interest_can_see (player, object))
    {
      cyt_player_tell (player, "Gone", "o", id);
      return;
    }
  if (g_hash_table_add (player->watching, object))
    g_ptr_array_add (object->watchers, player);
  cyt_player_tell (player, "Object", "oV", id, cyt_object_represent (object, player));
}

void
cyt_interest_unwatch (CytPlayer *player, CytObjectId id)
{
  if (cyt_realm_lookup (player->realm, id) != NULL)
    end_interest (player, cyt_realm_lookup (player->realm, id));
}

void
cyt_interest_unwatch_all (CytPlayer *player)
{
  g_autoptr (GList) watched = g_hash_table_get_keys (player->watching);

  for (const GList *link = watched; link != NULL; link = link->next)
    end_interest (player, link->data);
}

/* Objects */

gboolean
cyt_interest_link (CytObject *observer, CytObject *object)
{
  if (g_ptr_array_find (observer->interests, object, NULL))
    return FALSE;
  g_ptr_array_add (observer->interests, object);
  g_ptr_array_add (object->observers, observer);
  return TRUE;
}

static gboolean
unlink_interest (CytObject *observer, CytObject *object)
{
  return g_ptr_array_remove (observer->interests, object)
         && g_ptr_array_remove (object->observers, observer);
}

static gboolean
is_lasting (const CytObject *object)
{
  return cyt_object_get_keeper (object) == NULL || !cyt_object_get_keeper (object)->is_guest;
}

void
cyt_interest_add (CytRealm *realm, CytObject *observer, CytObject *object)
{
  cyt_interest_link (observer, object);
  if (is_lasting (observer) && is_lasting (object))
    cyt_store_write (realm->store, "INSERT OR IGNORE INTO interests VALUES (?, ?)", "oo",
                     observer->id, object->id);
}

void
cyt_interest_remove (CytRealm *realm, CytObject *observer, CytObject *object)
{
  if (unlink_interest (observer, object))
    cyt_store_write (realm->store, "DELETE FROM interests WHERE observer = ? AND object = ?", "oo",
                     observer->id, object->id);
}

void
cyt_interest_forget (CytObject *object)
{
  while (object->watchers->len > 0)
    end_interest (object->watchers->pdata[0], object);
  while (object->observers->len > 0)
    unlink_interest (object->observers->pdata[0], object);
  while (object->interests->len > 0)
    unlink_interest (object, object->interests->pdata[0]);
}

/* What is one player's own is kept from the objects that are another's. */
static void
notify (CytRealm *realm,
        CytObject *observer,
        const CytPlayer *private_to,
        const char *verb,
        CytPlayer *player,
        const CytValue *arguments)
{
  if (private_to == NULL || !cyt_object_is_anothers (observer, private_to))
    cyt_realm_notify (realm, observer, verb, player, arguments);
}

static void
notify_observers (CytRealm *realm, const CytChange *change)
{
  CytObject *object = change->object;

  if (object->observers->len == 0 || cyt_object_is_sealed (object, change->name))
    return;

  g_autoptr (GPtrArray) observers = g_ptr_array_copy (object->observers, NULL, NULL);
  g_autoptr (CytValue) arguments = cyt_value_pack ("osv", object->id, change->name, change->value);

  for (guint i = 0; i < observers->len; i++)
    {
      notify (realm, observers->pdata[i], change->only ?: object->owner,
              change->is_update ? "notify_update" : "notify_change", change->player, arguments);
      cyt_realm_notify (realm, observers->pdata[i], "compute", change->only, NULL);
    }
}

/* Telling */

void
cyt_interest_tell_change (CytRealm *realm, const CytChange *change)
{
  CytObject *object = change->object;

  if (object->watchers->len > 0 && cyt_object_is_published (object, change->name))
    {
      g_autoptr (GString) text =
        cyt_message_pack_values ("osv", object->id, change->name, change->value);

      for (guint i = 0; i < object->watchers->len; i++)
        {
          CytPlayer *watcher = object->watchers->pdata[i];

          if (watcher == change->except || (change->only != NULL && watcher != change->only)
              || (cyt_object_get (object, change->name, watcher)
                  != cyt_object_get (object, change->name, change->only)))
            continue;
          if (object->player == NULL && cyt_language_is_translated (watcher->language))
            cyt_player_tell (watcher, "Update", "osv", object->id, change->name, change->value);
          else
            cyt_player_tell_written (watcher, "Update", text);
        }
    }

  g_autoptr (CytValue) arguments = cyt_value_pack ("sv", change->name, change->value);

  cyt_realm_notify (realm, object, "changed", change->player, arguments);
  cyt_realm_notify (realm, object, "compute", change->only, NULL);
  notify_observers (realm, change);
}

void
cyt_interest_tell_pose (CytPlayer *player)
{
  CytObject *body = player->body;
  g_autoptr (GString) text = cyt_player_write_pose (body);

  for (guint i = 0; i < body->watchers->len; i++)
    if (body->watchers->pdata[i] != player)
      cyt_player_tell_pose (body->watchers->pdata[i], body, text);
  notify_observers (player->realm,
                    &(CytChange){ body, "position", cyt_object_get (body, "position", NULL), player,
                                  .is_update = TRUE });
}

static void
tell_contents (CytRealm *realm, CytObject *holder, const CytObject *changed)
{
  if (holder == NULL)
    return;

  for (guint i = 0; i < holder->watchers->len; i++)
    {
      CytPlayer *watcher = holder->watchers->pdata[i];

      if (!cyt_object_is_anothers (changed, watcher) && cyt_interest_can_see (watcher, holder))
        cyt_player_tell (watcher, "Update", "osV", holder->id, "contents",
                         cyt_objects_to_value (holder->contents, watcher));
    }

  g_autoptr (CytValue) contents =
    holder->observers->len > 0 ? cyt_objects_to_value (holder->contents, changed->owner) : NULL;

  notify_observers (realm, &(CytChange){ holder, "contents", contents,
                                         cyt_object_get_keeper (changed), .only = changed->owner });
}

static void
review (CytPlayer *player, CytObject *object)
{
  if (cyt_interest_can_see (player, object))
    return;
  end_interest (player, object);
  cyt_player_tell (player, "Gone", "o", object->id);
}

/* What moves takes its contents along, and a player who moves takes their view along. */
static void
review_within (CytObject *object)
{
  g_autoptr (GList) watched =
    object->player != NULL ? g_hash_table_get_keys (object->player->watching) : NULL;

  for (guint i = object->watchers->len; i-- > 0;)
    review (object->watchers->pdata[i], object);
  for (const GList *link = watched; link != NULL; link = link->next)
    review (object->player, link->data);
  for (guint i = 0; i < object->contents->len; i++)
    review_within (object->contents->pdata[i]);
}

void
cyt_interest_tell_placed (CytRealm *realm, CytObject *object)
{
  cyt_realm_notify (realm, object, "verify_interests", NULL, NULL);
  cyt_realm_notify (realm, object, "placed", cyt_object_get_keeper (object), NULL);
  cyt_realm_notify (realm, object, "compute", NULL, NULL);
}

void
cyt_interest_tell_move (CytRealm *realm, CytObject *object, CytObject *previous)
{
  g_autoptr (CytValue) location = cyt_value_new_object (cyt_object_get_id (object->location));

  if (previous != NULL)
    cyt_interest_remove (realm, object, previous);
  cyt_interest_tell_change (
    realm, &(CytChange){ object, "location", location, cyt_object_get_keeper (object) });
  tell_contents (realm, previous, object);
  tell_contents (realm, object->location, object);
  review_within (object);
  if (object->location != NULL)
    cyt_interest_tell_placed (realm, object);
}

/* An object hears only so much from other objects. Whatever they do with what they hear, a talk
 * among them then dies out or goes slowly. */
static void
hear (CytRealm *realm,
      CytObject *listener,
      const char *verb,
      CytObject *speaker,
      const CytValue *arguments)
{
  static const CytRate rate = { .per_second = 0.5, .burst = 4 };

  if (listener != speaker && cyt_object_find_verb (listener, verb, NULL) != NULL
      && (speaker->player != NULL || cyt_allowance_try (&listener->patience, &rate, 1)))
    notify (realm, listener, speaker->owner, verb, cyt_object_get_keeper (speaker), arguments);
}

static char *
compose_in (const CytLanguage *language, CytComposeFunc compose, gconstpointer data)
{
  CYT_IN_LANGUAGE (language);

  return compose (data);
}

static GString *
write_speech (const CytObject *speaker,
              const CytLanguage *language,
              CytComposeFunc compose,
              gconstpointer data)
{
  const char *name = cyt_object_get_name (speaker);
  g_autofree char *text = compose_in (language, compose, data);

  return cyt_message_pack_values (
    "oss", speaker->id, speaker->player != NULL ? name : cyt_language_translate (language, name),
    text);
}

static char *
repeat (gconstpointer text)
{
  return g_strdup (text);
}

static char *
translate (gconstpointer text)
{
  return g_strdup (T_ (text));
}

void
cyt_interest_tell_speech (CytRealm *realm, CytObject *speaker, CytSpeech kind, const char *text)
{
  /* What a player says is never translated. */
  cyt_interest_tell_sentence (realm, speaker, kind, speaker->player != NULL ? repeat : translate,
                              text);
}

void
cyt_interest_tell_sentence (
  CytRealm *realm, CytObject *speaker, CytSpeech kind, CytComposeFunc compose, gconstpointer data)
{
  /* Objects hear it in the language that their behaviours are written in. */
  g_autofree char *text = compose_in (cyt_language_find (NULL), compose, data);
  g_autoptr (GString) written = NULL;
  const CytLanguage *written_in = NULL;
  g_autoptr (CytValue) arguments = cyt_value_pack ("os", speaker->id, text);
  const CytObject *room = speaker->location ?: speaker;
  g_autoptr (GPtrArray) present = g_ptr_array_copy (room->contents, NULL, NULL);
  g_autoptr (GPtrArray) observers = g_ptr_array_copy (room->observers, NULL, NULL);

  for (guint i = 0; i < present->len; i++)
    {
      CytObject *listener = present->pdata[i];

      if (listener->player != NULL && !cyt_object_is_anothers (speaker, listener->player))
        {
          if (written == NULL || written_in != listener->player->language)
            {
              g_autoptr (GString) stale = written;

              written_in = listener->player->language;
              written = write_speech (speaker, written_in, compose, data);
            }
          cyt_player_tell_written (listener->player, kind == CYT_SPEECH_SAY ? "Say" : "Emote",
                                   written);
        }
      else if (listener->player == NULL && kind == CYT_SPEECH_SAY)
        hear (realm, listener, "listen", speaker, arguments);
    }

  for (guint i = 0; i < speaker->observers->len; i++)
    if (!g_ptr_array_find (observers, speaker->observers->pdata[i], NULL))
      g_ptr_array_add (observers, speaker->observers->pdata[i]);
  for (guint i = 0; i < observers->len; i++)
    hear (realm, observers->pdata[i], kind == CYT_SPEECH_SAY ? "notify_say" : "notify_emote",
          speaker, arguments);
}
