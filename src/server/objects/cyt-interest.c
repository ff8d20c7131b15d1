#include "server/objects/cyt-interest.h"

#include "wire/cyt-message.h"

#define FOR_EACH_WATCHER(watcher, object)                                                          \
  GHashTableIter iter;                                                                             \
  CytPlayer *watcher;                                                                              \
  for (g_hash_table_iter_init (&iter, (object)->watchers);                                         \
       g_hash_table_iter_next (&iter, (gpointer *) &watcher, NULL);)

static gboolean
is_anothers (const CytObject *object, const CytPlayer *player)
{
  return object->owner != NULL && object->owner != player;
}

gboolean
cyt_interest_can_see (const CytPlayer *player, const CytObject *object)
{
  for (const CytObject *holder = object; holder != NULL; holder = holder->location)
    if (is_anothers (holder, player))
      return FALSE;
  return object != NULL && cyt_object_get_scene (object) == cyt_object_get_scene (player->body);
}

static CytValue *
get_contents (const CytObject *object, const CytPlayer *player)
{
  GPtrArray *ids = g_ptr_array_new ();

  for (guint i = 0; i < object->contents->len; i++)
    if (!is_anothers (object->contents->pdata[i], player))
      g_ptr_array_add (ids, cyt_value_new_object (((CytObject *) object->contents->pdata[i])->id));
  return cyt_value_new_list_take (ids);
}

static CytObjectId
get_location (const CytObject *object)
{
  return object->location != NULL ? object->location->id : CYT_NOTHING;
}

static CytValue *
get_representation (const CytObject *object, const CytPlayer *player)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  GPtrArray *pairs = g_ptr_array_new ();

  for (const CytObject *ancestor = object; ancestor != NULL; ancestor = ancestor->parent)
    {
      GHashTableIter iter;
      const char *name;

      for (g_hash_table_iter_init (&iter, ancestor->properties);
           g_hash_table_iter_next (&iter, (gpointer *) &name, NULL);)
        if (g_hash_table_add (seen, (char *) name) && cyt_object_get (object, name, player) != NULL)
          g_ptr_array_add (pairs,
                           cyt_value_pack ("sv", name, cyt_object_get (object, name, player)));
    }

  g_ptr_array_add (pairs, cyt_value_pack ("so", "location", get_location (object)));
  g_ptr_array_add (pairs, cyt_value_pack ("sV", "contents", get_contents (object, player)));
  return cyt_value_new_list_take (pairs);
}

static void
end_interest (CytPlayer *player, CytObject *object)
{
  g_hash_table_remove (object->watchers, player);
  g_hash_table_remove (player->watching, object);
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
  g_hash_table_add (object->watchers, player);
  g_hash_table_add (player->watching, object);
  cyt_player_tell (player, "Object", "oV", id, get_representation (object, player));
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

/* Takes @values. They are written once, however many hear them. */
static GString *
write_values (CytValue *values)
{
  GString *text = g_string_new (NULL);

  cyt_message_write_values (text, values);
  cyt_value_unref (values);
  return text;
}

void
cyt_interest_tell_update (const CytObject *object,
                          const char *name,
                          CytValue *value,
                          const CytPlayer *only,
                          const CytPlayer *except)
{
  g_autoptr (GString) text = write_values (cyt_value_pack ("osv", object->id, name, value));

  FOR_EACH_WATCHER (watcher, object)
    {
      if (watcher != except && (only == NULL || watcher == only))
        cyt_player_tell_written (watcher, "Update", text->str);
    }
}

CytValue *
cyt_object_get_pose (const CytObject *object)
{
  return cyt_value_pack ("ovv", object->id, cyt_object_get (object, "position", NULL),
                         cyt_object_get (object, "orientation", NULL));
}

void
cyt_interest_tell_pose (const CytObject *object, const CytPlayer *except)
{
  g_autoptr (GString) text = write_values (cyt_object_get_pose (object));

  FOR_EACH_WATCHER (watcher, object)
    {
      if (watcher != except)
        cyt_player_tell_pose (watcher, object, text->str);
    }
}

static void
tell_contents (const CytObject *holder, const CytObject *changed)
{
  if (holder == NULL)
    return;

  FOR_EACH_WATCHER (watcher, holder)
    {
      if (!is_anothers (changed, watcher) && cyt_interest_can_see (watcher, holder))
        cyt_player_tell (watcher, "Update", "osV", holder->id, "contents",
                         get_contents (holder, watcher));
    }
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
  g_autoptr (GList) watchers = g_hash_table_get_keys (object->watchers);
  g_autoptr (GList) watched =
    object->player != NULL ? g_hash_table_get_keys (object->player->watching) : NULL;

  for (const GList *link = watchers; link != NULL; link = link->next)
    review (link->data, object);
  for (const GList *link = watched; link != NULL; link = link->next)
    review (object->player, link->data);
  for (guint i = 0; i < object->contents->len; i++)
    review_within (object->contents->pdata[i]);
}

void
cyt_interest_tell_move (CytObject *object, const CytObject *previous)
{
  g_autoptr (CytValue) location = cyt_value_new_object (get_location (object));

  cyt_interest_tell_update (object, "location", location, NULL, NULL);
  tell_contents (previous, object);
  tell_contents (object->location, object);
  review_within (object);
}

void
cyt_interest_tell_room (const CytObject *speaker, const char *directive, const char *text)
{
  g_autoptr (GString) written =
    write_values (cyt_value_pack ("oss", speaker->id, cyt_object_get_name (speaker), text));
  const CytObject *room = speaker->location ?: speaker;

  for (guint i = 0; i < room->contents->len; i++)
    {
      CytPlayer *listener = ((CytObject *) room->contents->pdata[i])->player;

      if (listener != NULL && !is_anothers (speaker, listener))
        cyt_player_tell_written (listener, directive, written->str);
    }
}
