#include "server/building/cyt-rebuilding.h"

#include "server/behaviours/cyt-behaviours.h"
#include "server/cyt-log.h"
#include "server/objects/cyt-interest.h"
#include "server/objects/cyt-verbs.h"

static CytValue *
get_fields (const CytValue *world, const char *key)
{
  return cyt_value_lookup (cyt_value_lookup (world, "objects"), key);
}

CytValue *
cyt_get_built_fields (const CytRealm *realm, const CytObject *object)
{
  g_autoptr (CytValue) world = cyt_blueprint_describe (realm->blueprint);
  CytValue *fields = get_fields (world, object->key);

  return fields != NULL ? cyt_value_ref (fields) : NULL;
}

/* A stored value would win over the blueprint's at the next start. */
static void
forget_play (CytRealm *realm, const CytObject *object, const char *name)
{
  cyt_store_write (realm->store,
                   "DELETE FROM properties WHERE object = ? AND name = ? AND player = ?", "oso",
                   object->id, name, CYT_NOTHING);
}

static void
define (CytObject *object, const char *name, CytValue *value)
{
  cyt_object_define (object, name, NULL, value != NULL ? cyt_value_ref (value) : NULL);
}

void
cyt_rebuild_property (CytRealm *realm, CytObject *object, const char *name, CytValue *value)
{
  define (object, name, value);

  g_autoptr (CytValue) shown = cyt_object_read (object, name, NULL);

  if (shown != NULL)
    cyt_realm_set (realm, object, name, shown, NULL, NULL);
  define (object, name, value);
  forget_play (realm, object, name);
}

void
cyt_rebuild_location (CytRealm *realm, CytObject *object, const char *key)
{
  CytObject *location = key != NULL ? g_hash_table_lookup (realm->by_key, key) : NULL;

  if (cyt_object_holds (object, location))
    return;
  cyt_realm_move (realm, object, location);
  forget_play (realm, object, "location");
}

static void
rebuild_behaviour (CytRealm *realm, CytObject *object, const char *file)
{
  g_autoptr (GError) error = NULL;

  cyt_behaviours_detach (object);
  if (file != NULL && !cyt_behaviours_attach (realm->behaviours, object, file, &error))
    cyt_log ("%s: %s", object->key, error->message);
}

static void
restart_behaviour (CytRealm *realm, CytObject *object)
{
  if (object->location != NULL && object->player == NULL)
    cyt_interest_tell_placed (realm, object);
}

static CytObject *
create (CytRealm *realm, const char *key, const char *parent)
{
  g_autofree char *stored_key = g_strconcat (realm->name, "/", key, NULL);
  CytObject *object = cyt_realm_create (realm, stored_key, key,
                                        g_hash_table_lookup (realm->classes, parent)
                                          ?: g_hash_table_lookup (realm->by_key, parent));

  g_hash_table_insert (realm->by_key, object->key, object);
  if (cyt_realm_is_a (realm, object, "Portal"))
    realm->landmarks = g_list_append (realm->landmarks, object);
  return object;
}

static void
rebuild_properties (CytRealm *realm,
                    CytObject *object,
                    const CytValue *before,
                    const CytValue *after)
{
  g_autoptr (GPtrArray) names = cyt_list_differences (before, after);
  gboolean has_other_names = FALSE;

  /* All of them first, since whether one fits may depend on another. */
  for (guint i = 0; i < names->len; i++)
    {
      gboolean had_value = cyt_object_get (object, names->pdata[i], NULL) != NULL;

      define (object, names->pdata[i], cyt_value_lookup (after, names->pdata[i]));
      has_other_names |= had_value != (cyt_object_get (object, names->pdata[i], NULL) != NULL);
    }
  for (guint i = 0; i < names->len; i++)
    cyt_rebuild_property (realm, object, names->pdata[i],
                          cyt_value_lookup (after, names->pdata[i]));

  /* No #Update can say that a property has gone. */
  for (guint i = 0; has_other_names && i < object->watchers->len; i++)
    cyt_interest_watch (object->watchers->pdata[i], object->id);
}

/* An object that is built no longer stays, nowhere, so that redoing gives it the same number. */
static void
rebuild_object (CytRealm *realm, const char *key, const CytValue *before, const CytValue *after)
{
  const char *location = cyt_value_lookup_string (after, "location"),
             *behaviour = cyt_value_lookup_string (after, "behaviour");
  CytObject *object = g_hash_table_lookup (realm->by_key, key)
                        ?: create (realm, key, cyt_value_lookup_string (after, "parent"));
  gboolean has_new_behaviour =
    g_strcmp0 (behaviour, cyt_value_lookup_string (before, "behaviour")) != 0;

  if (has_new_behaviour)
    rebuild_behaviour (realm, object, behaviour);
  if (after != NULL)
    rebuild_properties (realm, object, cyt_value_lookup (before, "properties"),
                        cyt_value_lookup (after, "properties"));
  if (g_strcmp0 (location, cyt_value_lookup_string (before, "location")) != 0)
    cyt_rebuild_location (realm, object, location);
  else if (has_new_behaviour)
    restart_behaviour (realm, object);
}

void
cyt_rebuild (CytRealm *realm, CytValue *edits)
{
  g_autoptr (CytValue) old_edits = cyt_value_ref (realm->blueprint->edits);
  g_autoptr (CytValue) before = cyt_blueprint_describe (realm->blueprint);
  g_autoptr (GPtrArray) keys = cyt_list_differences (old_edits, edits);

  cyt_blueprint_set_edits (realm->blueprint, edits);

  g_autoptr (CytValue) after = cyt_blueprint_describe (realm->blueprint);

  for (guint i = 0; i < keys->len; i++)
    rebuild_object (realm, keys->pdata[i], get_fields (before, keys->pdata[i]),
                    get_fields (after, keys->pdata[i]));
}

gboolean
cyt_rebuild_behaviours (CytRealm *realm, GError **error)
{
  if (!cyt_blueprint_try (realm->blueprint, realm->blueprint->edits, error))
    return FALSE;

  g_autoptr (CytValue) world = cyt_blueprint_describe (realm->blueprint);
  g_autoptr (GList) built = g_hash_table_get_values (realm->by_key);
  g_autoptr (GList) all =
    g_list_sort (g_hash_table_get_values (realm->objects), cyt_object_compare_ids);

  cyt_behaviours_forget_files (realm->behaviours);
  for (const GList *link = built; link != NULL; link = link->next)
    rebuild_behaviour (
      realm, link->data,
      cyt_value_lookup_string (get_fields (world, ((CytObject *) link->data)->key), "behaviour"));
  for (const GList *link = all; link != NULL; link = link->next)
    restart_behaviour (realm, link->data);
  return TRUE;
}
