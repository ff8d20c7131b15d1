/* Changes to properties: checking, storing, telling and routing them. */

#include <string.h>

#include "server/cyt-log.h"
#include "server/objects/cyt-interest.h"
#include "server/objects/cyt-realm.h"

void
cyt_realm_save (CytRealm *self,
                const CytObject *object,
                const char *name,
                const CytPlayer *player,
                const CytValue *value)
{
  const CytPlayer *whose = player ?: cyt_object_get_keeper (object);

  if (whose != NULL && whose->is_guest)
    return;

  g_autofree char *text = cyt_value_to_text (value);

  cyt_store_write (self->store, "INSERT OR REPLACE INTO properties VALUES (?, ?, ?, ?)", "osos",
                   object->id, name, player != NULL ? player->body->id : CYT_NOTHING, text);
}

void
cyt_realm_assign (CytObject *object, const char *name, CytPlayer *player, CytValue *value)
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
  if (!g_hash_table_contains (player->personal_tables, property->personal_values))
    g_hash_table_add (player->personal_tables, g_hash_table_ref (property->personal_values));
}

static void
pass_on (CytRealm *self, const CytChange *change, CytObject *to, const char *input)
{
  g_autoptr (GError) error = NULL;

  if (!cyt_realm_set (self,
                      cyt_realm_personalize (self, to, change->player ?: change->object->owner),
                      input, change->value, change->player, &error))
    cyt_log ("%s: %s", to->key, error->message);
}

/* A control's "drives" is a route from its "value" that a builder can change. */
static void
drive (CytRealm *self, const CytChange *change)
{
  const char *path = cyt_value_get_string (cyt_object_get (change->object, "drives", NULL)) ?: "";
  g_autofree char *key = g_strndup (path, strcspn (path, "."));
  CytObject *to = g_hash_table_lookup (self->by_key, key);

  if (to != NULL && path[strlen (key)] == '.')
    pass_on (self, change, to, path + strlen (key) + 1);
}

static void
follow_routes (CytRealm *self, const CytChange *change)
{
  const CytObject *object = change->object;
  const GArray *routes = g_hash_table_lookup (
    self->routes, object->owner != NULL && !object->is_clone ? object->parent : object);

  for (guint i = 0; routes != NULL && i < routes->len; i++)
    {
      const CytWorldRoute *route = &g_array_index (routes, CytWorldRoute, i);

      if (g_str_equal (route->output, change->name))
        pass_on (self, change, route->to, route->input);
    }
  if (g_str_equal (change->name, "value"))
    drive (self, change);
}

static gboolean
has_own_value (const CytObject *object, const CytChange *change)
{
  const CytProperty *property = g_hash_table_lookup (object->properties, change->name);

  return property != NULL
         && (property->value != NULL
             || (property->personal_values != NULL
                 && g_hash_table_contains (property->personal_values, change->only)));
}

/* What delegates to the object has changed with it. */
static void
tell_descendants (CytRealm *self, CytChange change)
{
  const GPtrArray *children = change.object->children;

  change.except = NULL;
  for (guint i = 0; i < children->len; i++)
    if (!has_own_value (children->pdata[i], &change))
      {
        change.object = children->pdata[i];
        cyt_interest_tell_change (self, &change);
        tell_descendants (self, change);
      }
}

static gboolean
make_change (CytRealm *self, CytChange change, GError **error)
{
  CytObject *object = change.object;
  const CytPropertyRules *rules = cyt_object_get_rules (object, change.name);

  if (!cyt_object_check_value (object, change.name, change.value, error))
    return FALSE;

  CytProperty *property = cyt_object_own_property (object, change.name);
  gconstpointer writer = change.is_update ? (gconstpointer) change.player : self;
  gboolean has_state = cyt_object_get (object, change.name, NULL) != NULL
                       || !cyt_object_has_input (object, change.name);

  /* Routes may go round in a circle, and then each property changes once. */
  if (property->is_routing)
    return TRUE;

  change.only = cyt_object_is_personal_value (object, change.name) ? change.player : NULL;
  if (change.is_update
      && (property->last_writer == NULL || property->last_writer == writer || change.only != NULL))
    change.except = change.player;

  if (has_state)
    {
      cyt_realm_assign (object, change.name, change.only, change.value);
      cyt_realm_save (self, object, change.name, change.only, change.value);
      property->last_writer = writer;
      tell_descendants (self, change);
    }
  cyt_interest_tell_change (self, &change);
  if (rules->apply != NULL)
    rules->apply (self, object, change.value);

  property->is_routing = TRUE;
  follow_routes (self, &change);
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
  return make_change (self, (CytChange){ object, name, value, player }, error);
}

gboolean
cyt_realm_update (CytRealm *self,
                  CytObject *object,
                  const char *name,
                  CytValue *value,
                  CytPlayer *player,
                  GError **error)
{
  return make_change (self, (CytChange){ object, name, value, player, .is_update = TRUE }, error);
}
