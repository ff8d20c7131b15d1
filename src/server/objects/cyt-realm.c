#include "config.h"

#include "server/objects/cyt-realm.h"

#include <glib/gi18n.h>

#include "server/objects/cyt-actions.h"
#include "server/objects/cyt-classes.h"
#include "server/objects/cyt-interest.h"

#include "server/objects/cyt-world-file.h"
#include "wire/cyt-value-text.h"

CytObject *
cyt_realm_lookup (const CytRealm *self, CytObjectId id)
{
  return g_hash_table_lookup (self->objects, &id);
}

static void
remember_id (CytRealm *self, const char *stored_key, CytObjectId id)
{
  g_hash_table_insert (self->ids, g_strdup (stored_key), g_memdup2 (&id, sizeof id));
  self->last_id = MAX (self->last_id, id);
}

CytObject *
cyt_realm_create (CytRealm *self, const char *stored_key, const char *key, const CytObject *parent)
{
  const CytObjectId *known =
    stored_key != NULL ? g_hash_table_lookup (self->ids, stored_key) : NULL;
  CytObject *object = cyt_object_new (known != NULL ? *known : ++self->last_id, key, parent);

  if (stored_key != NULL && known == NULL)
    {
      remember_id (self, stored_key, object->id);
      cyt_store_write (self->store, "INSERT INTO objects VALUES (?, ?)", "os", object->id,
                       stored_key);
    }
  g_hash_table_insert (self->objects, &object->id, object);
  return object;
}

void
cyt_realm_destroy (CytRealm *self, CytObject *object)
{
  while (object->contents->len > 0)
    cyt_realm_move (self, object->contents->pdata[0], NULL);
  cyt_realm_move (self, object, NULL);
  g_hash_table_remove (self->objects, &object->id);
}

CytObject *
cyt_realm_personalize (const CytRealm *self, CytObject *object, const CytPlayer *player)
{
  for (guint i = 0; i < player->belongings->len; i++)
    if (((CytObject *) player->belongings->pdata[i])->parent == object)
      return player->belongings->pdata[i];
  return object;
}

/* Properties */

void
cyt_realm_save (CytRealm *self,
                const CytObject *object,
                const char *name,
                const CytPlayer *player,
                const CytValue *value)
{
  const CytPlayer *whose = player ?: object->owner ?: object->player;

  if (whose != NULL && whose->is_guest)
    return;

  g_autofree char *text = cyt_value_to_text (value);

  cyt_store_write (self->store, "INSERT OR REPLACE INTO properties VALUES (?, ?, ?, ?)", "osos",
                   object->id, name, player != NULL ? player->body->id : CYT_NOTHING, text);
}

static void
assign (CytObject *object, const char *name, CytPlayer *player, CytValue *value)
{
  CytProperty *property = cyt_object_own_property (object, name);

  if (player == NULL)
    {
      cyt_object_define (object, name, NULL, cyt_value_ref (value));
      return;
    }
  if (property->personal_values == NULL)
    property->personal_values =
      g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) cyt_value_unref);
  g_hash_table_insert (property->personal_values, player, cyt_value_ref (value));
  g_hash_table_add (player->personal_tables, property->personal_values);
}

static void
follow_routes (
  CytRealm *self, const CytObject *object, const char *name, CytValue *value, CytPlayer *player)
{
  const GArray *routes =
    g_hash_table_lookup (self->routes, object->owner != NULL ? object->parent : object);

  for (guint i = 0; routes != NULL && i < routes->len; i++)
    {
      const CytWorldRoute *route = &g_array_index (routes, CytWorldRoute, i);
      g_autoptr (GError) error = NULL;

      if (g_str_equal (route->output, name)
          && !cyt_realm_set (self, cyt_realm_personalize (self, route->to, player), route->input,
                             value, player, &error))
        g_message ("%s", error->message);
    }
}

static gboolean
change (CytRealm *self,
        CytObject *object,
        const char *name,
        CytValue *value,
        CytPlayer *player,
        gconstpointer writer,
        GError **error)
{
  if (!cyt_object_check_value (object, name, value, error))
    return FALSE;

  CytProperty *property = cyt_object_own_property (object, name);
  CytPlayer *whose = cyt_object_is_personal_value (object, name) ? player : NULL;
  gboolean may_have_raced =
    property->last_writer != NULL && property->last_writer != writer && whose == NULL;

  /* Routes may go round in a circle, and then each property changes once. */
  if (property->is_routing)
    return TRUE;

  if (cyt_object_get (object, name, NULL) != NULL || !cyt_object_has_input (object, name))
    {
      assign (object, name, whose, value);
      cyt_realm_save (self, object, name, whose, value);
      property->last_writer = writer;
    }
  cyt_interest_tell_update (object, name, value, whose,
                            writer == player && !may_have_raced ? player : NULL);

  property->is_routing = TRUE;
  follow_routes (self, object, name, value, player);
  property->is_routing = FALSE;
  return TRUE;
}

gboolean
cyt_realm_set (CytRealm *self,
               CytObject *object,
               const char *name,
               CytValue *value,
               CytPlayer *player,
               GError **error)
{
  return change (self, object, name, value, player, self, error);
}

gboolean
cyt_realm_update (CytRealm *self,
                  CytObject *object,
                  const char *name,
                  CytValue *value,
                  CytPlayer *player,
                  GError **error)
{
  return change (self, object, name, value, player, player, error);
}

void
cyt_realm_move (CytRealm *self, CytObject *object, CytObject *location)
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
  cyt_interest_tell_move (object, previous);
}

CytValue *
cyt_realm_call (CytCall call, const CytObject *from, GError **error)
{
  const CytVerb *verb = cyt_object_find_verb (from, call.verb, &call.definer);

  if (verb != NULL)
    return verb->run != NULL ? verb->run (&call, error)
                             : cyt_actions_run (verb->actions, &call, error);

  g_set_error (error, CYT_OBJECT_ERROR, CYT_OBJECT_ERROR_REFUSED, _ ("“%s” cannot do “%.40s”."),
               cyt_object_get_name (call.object), call.verb);
  return NULL;
}

/* Starting up */

static gboolean
restore_ids (CytRealm *self, GError **error)
{
  g_autoptr (CytValue) rows = cyt_store_read (self->store, "SELECT key, id FROM objects", error);
  const char *key;
  gint64 id;

  for (guint i = 0; cyt_value_unpack (cyt_value_get_item (rows, i), "sx", &key, &id); i++)
    remember_id (self, key, id);
  return rows != NULL;
}

/* A row that no longer suits the world stays in the store, in case the world is changed back. */
static void
restore_property (
  CytRealm *self, CytObject *object, const char *name, CytObjectId whose, CytValue *value)
{
  const CytObject *body = cyt_realm_lookup (self, whose);
  gboolean is_personal = cyt_object_is_personal_value (object, name);

  if (object->player != NULL && g_str_equal (name, "location"))
    object->player->last_location = cyt_value_get_object (value);
  else if (cyt_object_check_value (object, name, value, NULL)
           && (is_personal ? body != NULL && body->player != NULL : whose == CYT_NOTHING))
    assign (object, name, is_personal ? body->player : NULL, value);
}

static gboolean
restore_properties (CytRealm *self, GError **error)
{
  g_autoptr (CytValue) rows =
    cyt_store_read (self->store, "SELECT object, name, player, value FROM properties", error);
  const char *name, *text;
  gint64 id, whose;

  for (guint i = 0;
       cyt_value_unpack (cyt_value_get_item (rows, i), "xsxs", &id, &name, &whose, &text); i++)
    {
      g_autoptr (CytValue) value = cyt_value_parse (text, NULL);

      if (value != NULL && cyt_realm_lookup (self, id) != NULL)
        restore_property (self, cyt_realm_lookup (self, id), name, whose, value);
    }
  return rows != NULL;
}

CytRealm *
cyt_realm_new (CytStore *store, const char *folder, GError **error)
{
  CytRealm *self = g_new (CytRealm, 1);

  *self = (CytRealm){
    .store = store,
    .objects =
      g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, (GDestroyNotify) cyt_object_free),
    .classes = cyt_classes_new (),
    .accounts =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) cyt_player_free),
    .ids = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free),
    .by_key = g_hash_table_new (g_str_hash, g_str_equal),
    .routes = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref),
    .personal_objects = g_array_new (FALSE, FALSE, sizeof (CytPersonalObject)),
  };

  if (restore_ids (self, error) && cyt_world_file_read (self, folder, error)
      && cyt_player_restore_all (self, error) && restore_properties (self, error))
    return self;

  cyt_realm_free (self);
  return NULL;
}

void
cyt_realm_free (CytRealm *self)
{
  g_hash_table_unref (self->accounts);
  g_hash_table_unref (self->routes);
  g_hash_table_unref (self->by_key);
  g_hash_table_unref (self->objects);
  g_hash_table_unref (self->classes);
  g_hash_table_unref (self->ids);
  g_array_unref (self->personal_objects);
  g_clear_pointer (&self->arrivals, cyt_value_unref);
  g_clear_pointer (&self->goals, cyt_value_unref);
  g_free (self->name);
  g_free (self->title);
  g_free (self);
}
