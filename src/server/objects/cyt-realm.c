#include "config.h"

#include "server/objects/cyt-realm.h"

#include <glib/gi18n.h>

#include "server/cyt-log.h"
#include "server/items/cyt-files.h"
#include "server/objects/cyt-interest.h"
#include "server/objects/cyt-timers.h"

CytObject *
cyt_realm_lookup (const CytRealm *self, CytObjectId id)
{
  return g_hash_table_lookup (self->objects, &id);
}

CytPlayer *
cyt_realm_lookup_player (const CytRealm *self, CytObjectId id)
{
  const CytObject *body = cyt_realm_lookup (self, id);

  return body != NULL ? body->player : NULL;
}

CytObjectId
cyt_realm_reserve_id (CytRealm *self)
{
  cyt_store_write (self->store, "UPDATE last_id SET id = ?", "o", ++self->last_id);
  return self->last_id;
}

static CytObject *
add_object (CytRealm *self, CytObjectId id, const char *key, CytObject *parent)
{
  CytObject *object = cyt_object_new (id, key, parent);

  g_hash_table_insert (self->objects, &object->id, object);
  return object;
}

CytObject *
cyt_realm_create (CytRealm *self, const char *stored_key, const char *key, CytObject *parent)
{
  const CytObjectId *known =
    stored_key != NULL ? g_hash_table_lookup (self->ids, stored_key) : NULL;
  CytObjectId id = known != NULL ? *known : cyt_realm_reserve_id (self);

  if (stored_key != NULL && known == NULL)
    {
      g_hash_table_insert (self->ids, g_strdup (stored_key), g_memdup2 (&id, sizeof id));
      cyt_store_write (self->store, "INSERT INTO objects VALUES (?, ?)", "os", id, stored_key);
    }
  return add_object (self, id, key, parent);
}

CytObject *
cyt_realm_clone (CytRealm *self, CytObjectId id, CytObject *parent, CytPlayer *owner)
{
  CytObject *clone = add_object (self, id, parent->key, parent);

  clone->is_clone = TRUE;
  clone->owner = owner;
  self->n_clones++;
  if (owner != NULL)
    g_ptr_array_add (owner->belongings, clone);
  if (owner == NULL || !owner->is_guest)
    cyt_store_write (self->store, "INSERT OR IGNORE INTO clones VALUES (?, ?, ?)", "ooo", id,
                     parent->id, owner != NULL ? owner->body->id : CYT_NOTHING);
  return clone;
}

void
cyt_realm_destroy (CytRealm *self, CytObject *object)
{
  g_return_if_fail (object->children->len == 0);

  while (object->contents->len > 0)
    {
      CytObject *held = object->contents->pdata[object->contents->len - 1];

      if (held->player != NULL)
        cyt_player_go_to_start (held->player);
      else
        cyt_realm_move (self, held, NULL);
    }
  cyt_timers_cancel_all (self->timers, object);
  cyt_realm_place (self, object, NULL);
  cyt_interest_forget (object);
  cyt_object_set_parent (object, NULL);
  if (object->owner != NULL)
    g_ptr_array_remove (object->owner->belongings, object);
  if (object->is_clone)
    {
      self->n_clones--;
      cyt_store_write (self->store, "DELETE FROM clones WHERE id = ?", "o", object->id);
      cyt_store_write (self->store, "DELETE FROM interests WHERE ?1 IN (observer, object)", "o",
                       object->id);
      cyt_store_write (self->store, "DELETE FROM properties WHERE object = ?", "o", object->id);
    }
  g_hash_table_remove (self->objects, &object->id);
}

CytObject *
cyt_realm_personalize (const CytRealm *self, CytObject *object, const CytPlayer *player)
{
  guint index;

  /* A player's belongings begin with their copies, in the same order. */
  return player != NULL && g_ptr_array_find (self->personal_objects, object, &index)
           ? player->belongings->pdata[index]
           : object;
}

void
cyt_realm_place (CytRealm *self, CytObject *object, CytObject *location)
{
  CytObject *previous = object->location;

  g_return_if_fail (!cyt_object_holds (object, location));

  if (location == previous)
    return;
  if (previous != NULL)
    g_ptr_array_remove (previous->contents, object);
  if (location != NULL)
    g_ptr_array_add (location->contents, object);
  object->location = location;
  cyt_interest_tell_move (self, object, previous);
}

void
cyt_realm_move (CytRealm *self, CytObject *object, CytObject *location)
{
  const CytPlayer *keeper = cyt_object_get_keeper (object);
  g_autoptr (CytValue) id = cyt_value_new_object (cyt_object_get_id (location));

  object->home = cyt_object_get_id (location);
  cyt_realm_save (self, object, "location", NULL, id);
  if (keeper == NULL || keeper->outlet != NULL)
    cyt_realm_place (self, object, location);
  /* What they may carry and upload depends on the place. */
  if (object->player != NULL)
    cyt_files_tell (object->player);
}

CytValue *
cyt_realm_call (CytCall call, const CytObject *from, GError **error)
{
  const CytVerb *verb = cyt_object_find_verb (from, call.verb, &call.definer);

  if (verb != NULL)
    return verb->run (&call, error);

  cyt_refuse (error, _ ("“%s” cannot do “%.40s”."), cyt_object_get_name (call.object), call.verb);
  return NULL;
}

void
cyt_realm_notify (
  CytRealm *self, CytObject *object, const char *verb, CytPlayer *player, const CytValue *arguments)
{
  if (cyt_object_find_verb (object, verb, NULL) == NULL)
    return;

  CYT_IN_LANGUAGE (player != NULL ? player->language : NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (CytValue) result =
    cyt_realm_call ((CytCall){ self, object, NULL, player, verb, arguments }, object, &error);

  if (result == NULL)
    cyt_log ("%s: %s", verb, error->message);
}
