#include "config.h"

#include "server/building/cyt-building.h"

#include <glib/gi18n.h>
#include <string.h>

#include "server/building/cyt-rebuilding.h"
#include "server/objects/cyt-interest.h"
#include "server/objects/cyt-verbs.h"

#define MAX_STEPS 200
#define MAX_EDITED_OBJECTS 2000

/* The history. Edits are immutable, so a step is simply those from the other side of it. */

struct _CytHistory
{
  GQueue done, undone; /* of {what it did, edits}, the nearest first */
  char *gesture;       /* nullable: what the latest step is still part of */
};

CytHistory *
cyt_history_new (void)
{
  return g_new0 (CytHistory, 1);
}

void
cyt_history_free (CytHistory *self)
{
  g_queue_clear_full (&self->done, (GDestroyNotify) cyt_value_unref);
  g_queue_clear_full (&self->undone, (GDestroyNotify) cyt_value_unref);
  g_free (self->gesture);
  g_free (self);
}

static const char *
get_nearest_label (GQueue *steps)
{
  return cyt_value_get_string (cyt_value_get_item (g_queue_peek_head (steps), 0)) ?: "";
}

void
cyt_building_offer (CytPlayer *player)
{
  if (!player->is_wizard || player->outlet == NULL)
    return;
  cyt_player_tell (player, "Offer", "ss", "undo",
                   get_nearest_label (&player->realm->history->done));
  cyt_player_tell (player, "Offer", "ss", "redo",
                   get_nearest_label (&player->realm->history->undone));
  cyt_player_tell (player, "Offer", "ss", "build", player->realm->name);
}

static void
tell_wizards (const CytRealm *realm)
{
  g_autoptr (GList) players = g_hash_table_get_values (realm->accounts);

  for (const GList *link = players; link != NULL; link = link->next)
    cyt_building_offer (link->data);
}

static CytValue *
retrace (CytRealm *realm, GQueue *from, GQueue *to)
{
  CytValue *label = cyt_value_new_string (get_nearest_label (from));
  g_autoptr (CytValue) step = g_queue_pop_head (from);

  g_queue_push_head (to, cyt_value_pack ("vv", label, realm->blueprint->edits));
  g_clear_pointer (&realm->history->gesture, g_free);
  cyt_rebuild (realm, cyt_value_get_item (step, 1));
  tell_wizards (realm);
  return label;
}

/* Changes */

typedef struct
{
  CytRealm *realm;
  CytPlayer *wizard;
  CytObject *object;       /* for the orders that name one */
  CytValue *fields;        /* its own, as they are built */
  const CytValue *details; /* what follows it */
  const char *gesture;     /* nullable */
} Order;

static gboolean
is_pose (const char *name)
{
  return g_strv_contains ((const char *[]){ "position", "orientation", "scale", NULL }, name);
}

/* What the server keeps for itself, which may have come from players. */
static gboolean
is_internal (const char *name)
{
  return g_strv_contains ((const char *[]){ "Class", "assigned", "clock", "contents", "kind",
                                            "location", "memory", "tag", "worded_rows", NULL },
                          name);
}

/* Takes @value. */
static void
put (CytValue **list, const char *name, CytValue *value)
{
  g_autoptr (CytValue) before = *list;
  g_autoptr (CytValue) taken = value;

  *list = cyt_value_with (before, name, taken);
}

static CytValue *
copy_member (const CytValue *list, const char *name)
{
  return cyt_value_lookup (list, name) != NULL ? cyt_value_ref (cyt_value_lookup (list, name))
                                               : NULL;
}

/* Adds {{name, value}, ...} to an object's edited @fields. "behaviour" counts as a property. */
static gboolean
add_properties (CytValue **fields, const CytValue *given, GError **error)
{
  g_autoptr (CytValue) properties = copy_member (*fields, "properties");

  for (guint i = 0; i < cyt_value_get_length (given); i++)
    {
      const char *name;
      CytValue *value;

      if (!cyt_value_unpack (cyt_value_get_item (given, i), "sv", &name, &value))
        return cyt_refuse (error, _ ("Each property needs a name and a value."));

      g_autoptr (JsonNode) written = cyt_value_to_json (value);
      g_autoptr (CytValue) read_back = cyt_value_from_json (written);

      if (is_internal (name))
        return cyt_refuse (error, _ ("“%s” is the server’s own, and cannot be built."), name);
      if (!cyt_value_equal (value, read_back))
        return cyt_refuse (error, _ ("world.json could not hold that value of “%s”."), name);
      put (g_str_equal (name, "behaviour") ? fields : &properties, name, cyt_value_ref (value));
    }
  if (properties != NULL)
    put (fields, "properties", g_steal_pointer (&properties));
  return TRUE;
}

/* Gives @key those edited @fields, or with NULL none. Takes @label. */
static gboolean
commit (const Order *order,
        const char *key,
        CytValue *fields,
        gboolean needs_trial,
        char *label,
        GError **error)
{
  CytHistory *history = order->realm->history;
  CytBlueprint *blueprint = order->realm->blueprint;
  g_autoptr (CytValue) edits = cyt_value_with (blueprint->edits, key, fields);
  g_autofree char *words = label;
  g_autofree char *gesture = order->gesture != NULL
                               ? g_strjoin ("\n", order->wizard->account, key, order->gesture, NULL)
                               : NULL;

  if (cyt_value_equal (fields, cyt_value_lookup (blueprint->edits, key)))
    return TRUE;
  if (cyt_value_get_length (edits) > MAX_EDITED_OBJECTS)
    return cyt_refuse (
      error, _ ("At most %d objects can be edited. Export the world, and serve that folder."),
      MAX_EDITED_OBJECTS);
  if (needs_trial && !cyt_blueprint_try (blueprint, edits, error))
    return FALSE;

  if (gesture == NULL || g_strcmp0 (gesture, history->gesture) != 0)
    g_queue_push_head (&history->done, cyt_value_pack ("sv", words, blueprint->edits));
  if (history->done.length > MAX_STEPS)
    cyt_value_unref (g_queue_pop_tail (&history->done));
  g_queue_clear_full (&history->undone, (GDestroyNotify) cyt_value_unref);
  g_free (history->gesture);
  history->gesture = g_steal_pointer (&gesture);

  cyt_rebuild (order->realm, edits);
  tell_wizards (order->realm);
  return TRUE;
}

static gboolean
is_shared_and_built (const CytRealm *realm, const CytObject *object)
{
  return g_hash_table_lookup (realm->by_key, object->key) == object
         && !g_ptr_array_find (realm->personal_objects, object, NULL);
}

static char *
describe_change (const CytObject *object, const char *name)
{
  if (g_str_equal (name, "position"))
    return g_strdup_printf (_ ("Move “%s”"), cyt_object_get_label (object));
  if (g_str_equal (name, "orientation"))
    return g_strdup_printf (_ ("Turn “%s”"), cyt_object_get_label (object));
  if (g_str_equal (name, "scale"))
    return g_strdup_printf (_ ("Scale “%s”"), cyt_object_get_label (object));
  return g_strdup_printf (_ ("Change the %s of “%s”"), name, cyt_object_get_label (object));
}

/* {object, name, value, optionally a gesture} */
static CytValue *
set (Order *order, GError **error)
{
  CytObject *object = order->object;
  g_autoptr (CytValue) fields = copy_member (order->realm->blueprint->edits, object->key);
  const char *name;
  CytValue *value;

  if (!cyt_value_unpack (order->details, "sv", &name, &value))
    return cyt_verb_conclude (cyt_refuse (error, _ ("Each property needs a name and a value.")));

  g_autoptr (CytValue) given = cyt_value_pack ("{sv}", name, value);
  gboolean is_property = !g_str_equal (name, "behaviour");
  gboolean is_carried = object->location != NULL && object->location->player != NULL;
  /* A position means nothing without its place, and the thing may have been carried to another. */
  gboolean has_strayed =
    g_str_equal (name, "position") && object->location != NULL
    && is_shared_and_built (order->realm, object)
    && is_shared_and_built (order->realm, object->location)
    && g_strcmp0 (object->location->key, cyt_value_lookup_string (order->fields, "location")) != 0;

  if (is_pose (name) && is_carried)
    return cyt_verb_conclude (
      cyt_refuse (error, _ ("Someone is carrying “%s”."), cyt_object_get_label (object)));
  if (!add_properties (&fields, given, error)
      || (is_property && !cyt_object_check_value (object, name, value, error)))
    return NULL;
  if (has_strayed)
    put (&fields, "location", cyt_value_new_string (object->location->key));

  order->gesture = cyt_value_get_string (cyt_value_get_item (order->details, 2));
  if (!commit (order, object->key, fields, has_strayed || !is_pose (name),
               describe_change (object, name), error))
    return NULL;
  if (is_property && !cyt_value_equal (value, cyt_object_get (object, name, NULL)))
    cyt_rebuild_property (order->realm, object, name, value);
  return cyt_verb_conclude (TRUE);
}

/* No key is used twice, since what happens in play is stored under it. */
static char *
make_key (const CytRealm *realm, const char *name, guint *number)
{
  g_autofree char *slug = cyt_make_slug (name);

  for (*number = 1;; ++*number)
    {
      g_autofree char *key =
        *number > 1 ? g_strdup_printf ("%s-%u", slug, *number) : g_strdup (slug);
      g_autofree char *stored_key = g_strconcat (realm->name, "/", key, NULL);

      if (!g_hash_table_contains (realm->ids, stored_key) && !g_str_equal (key, "player"))
        return g_steal_pointer (&key);
    }
}

/* The properties are the @model's, then the @given ones. A name is numbered if it is not new. */
static CytValue *
add_object (const Order *order,
            const char *parent,
            const CytObject *place,
            const CytValue *model,
            const CytValue *given,
            GError **error)
{
  if (place == NULL || !is_shared_and_built (order->realm, place))
    return cyt_verb_conclude (cyt_refuse (
      error, _ ("You can build only in a place that is in world.json and that everyone shares.")));

  const char *wanted = cyt_value_lookup_string (given, "name") ?: cyt_value_lookup_string (model, "name") ?: parent;
  g_auto (GStrv) stem =
    g_regex_split_simple ("(?<=.) [0-9]+$", wanted[0] != '\0' ? wanted : parent, 0, 0);
  guint number;
  g_autofree char *key = make_key (order->realm, stem[0], &number);
  g_autofree char *name =
    number > 1 ? g_strdup_printf ("%s %u", stem[0], number) : g_strdup (wanted);
  g_autoptr (CytValue) naming = cyt_value_pack ("{ss}", "name", name);
  g_autoptr (CytValue) fields =
    cyt_value_pack ("{ss}{ss}", "parent", parent, "location", place->key);

  if (!add_properties (&fields, model, error) || !add_properties (&fields, given, error)
      || !add_properties (&fields, naming, error)
      || !commit (order, key, fields, TRUE, g_strdup_printf (_ ("Add “%s”"), name), error))
    return NULL;
  return cyt_value_new_object (cyt_object_get_id (g_hash_table_lookup (order->realm->by_key, key)));
}

static const char *const kinds[] = { "Block", "Label", "Slider", "Dial",  "Toggle",    "Clock",
                                     "Chart", "Item",  "Portal", "Robot", "GenericIO", NULL };

/* {class, properties} */
static CytValue *
create (Order *order, GError **error)
{
  const char *kind = cyt_value_get_string (cyt_value_get_item (order->details, 0)) ?: "";

  if (!g_strv_contains (kinds, kind))
    {
      g_autofree char *list = g_strjoinv (", ", (char **) kinds);

      return cyt_verb_conclude (cyt_refuse (error, _ ("“%s” is not one of %s"), kind, list));
    }

  /* Enough for it to be seen, and to work. */
  g_autoptr (CytValue) model = g_str_equal (kind, "Portal")
                                 ? cyt_value_pack ("{ss}", "to", order->realm->start->key)
                               : g_str_equal (kind, "Item") || g_str_equal (kind, "Robot")
                                 ? cyt_value_pack ("{ss}", "url", "kit/block.wrl")
                                 : NULL;

  return add_object (order, kind, order->wizard->body->location, model,
                     cyt_value_get_item (order->details, 1), error);
}

static gboolean
check_is_furniture (const Order *order, GError **error)
{
  gboolean holds_players = FALSE;
  g_autoptr (GList) players = g_hash_table_get_values (order->realm->accounts);

  for (const GList *link = players; link != NULL; link = link->next)
    holds_players |= cyt_object_holds (order->object, ((CytPlayer *) link->data)->body);
  return (!holds_players && is_shared_and_built (order->realm, order->object)
          && !cyt_realm_is_a (order->realm, order->object, "Room"))
         || cyt_refuse (error,
                        _ ("Places and personal objects are added and removed in world.json."));
}

/* {object, properties}. The clone takes its own copy of each built value, so that the two can be
 * changed apart. Nothing descends from what a wizard has added, so that it can always be removed.
 */
static CytValue *
clone_object (Order *order, GError **error)
{
  gboolean is_original = cyt_blueprint_is_original (order->realm->blueprint, order->object->key);
  g_autoptr (CytValue) model =
    cyt_value_with (cyt_value_lookup (order->fields, "properties"), "behaviour",
                    is_original ? NULL : cyt_value_lookup (order->fields, "behaviour"));
  const CytValue *own = cyt_value_lookup (order->fields, "properties");
  const char *name;

  for (guint i = 0; cyt_value_unpack (cyt_value_get_item (own, i), "s", &name); i++)
    if (is_internal (name))
      put (&model, name, NULL);
  return check_is_furniture (order, error)
           ? add_object (order, (is_original ? order->object : order->object->parent)->key,
                         order->object->location, model, cyt_value_get_item (order->details, 0),
                         error)
           : NULL;
}

/* One of the file's own only loses its place, since routes, goals and behaviours may name it. */
static CytValue *
remove_object (Order *order, GError **error)
{
  const CytBlueprint *blueprint = order->realm->blueprint;
  const char *key = order->object->key;
  g_autoptr (CytValue) nowhere = cyt_value_new_string ("");
  g_autoptr (CytValue) fields =
    cyt_blueprint_is_original (blueprint, key)
      ? cyt_value_with (cyt_value_lookup (blueprint->edits, key), "location", nowhere)
      : NULL;

  if (!check_is_furniture (order, error)
      || !commit (order, key, fields, TRUE,
                  g_strdup_printf (_ ("Remove “%s”"), cyt_object_get_label (order->object)), error))
    return NULL;
  cyt_rebuild_location (order->realm, order->object, NULL);
  return cyt_verb_conclude (TRUE);
}

/* Returns: {key, parent, {{name, type, optionally value}, ...}} */
static CytValue *
inspect (Order *order, GError **error)
{
  const CytObject *object = order->object;
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  GPtrArray *rows = g_ptr_array_new ();
  const char *key = object->key, *parent = object->parent->key, *name;

  for (const CytObject *ancestor = object; ancestor != NULL; ancestor = ancestor->parent)
    {
      GHashTableIter iter;

      for (g_hash_table_iter_init (&iter, ancestor->properties);
           g_hash_table_iter_next (&iter, (gpointer *) &name, NULL);)
        g_hash_table_add (seen, (char *) name);
    }
  for (guint i = 0; cyt_value_unpack (
         cyt_value_get_item (cyt_object_get (object, "vrml_inputs", NULL), i), "s", &name);
       i++)
    g_hash_table_add (seen, (char *) name);

  g_autoptr (GList) names = g_list_sort (g_hash_table_get_keys (seen), (GCompareFunc) strcmp);

  for (const GList *link = names; link != NULL; link = link->next)
    if (!is_internal (link->data) && cyt_object_has_property (object, link->data)
        && cyt_object_get_rules (object, link->data)->compute == NULL)
      {
        CytValue *value = cyt_object_get (object, link->data, NULL);

        g_ptr_array_add (rows,
                         cyt_value_pack (value != NULL ? "ssv" : "ss", link->data,
                                         cyt_object_get_type (object, link->data) ?: "", value));
      }
  g_ptr_array_add (rows,
                   cyt_value_pack ("sss", "behaviour", "SFString",
                                   cyt_value_lookup_string (order->fields, "behaviour") ?: ""));
  return cyt_value_pack ("ssV", key, parent, cyt_value_new_list_take (rows));
}

static CytValue *
undo (Order *order, GError **error)
{
  CytHistory *history = order->realm->history;

  return history->done.length > 0
           ? retrace (order->realm, &history->done, &history->undone)
           : cyt_verb_conclude (cyt_refuse (error, _ ("There is nothing to undo.")));
}

static CytValue *
redo (Order *order, GError **error)
{
  CytHistory *history = order->realm->history;

  return history->undone.length > 0
           ? retrace (order->realm, &history->undone, &history->done)
           : cyt_verb_conclude (cyt_refuse (error, _ ("There is nothing to redo.")));
}

static CytValue *
reload (Order *order, GError **error)
{
  return cyt_verb_conclude (cyt_rebuild_behaviours (order->realm, error));
}

/* The verb */

/* A wizard's own copy of a personal object stands for everyone's. */
static CytObject *
find_object (const CytPlayer *wizard, const CytValue *id, CytValue **fields, GError **error)
{
  CytObject *seen = cyt_realm_lookup (wizard->realm, cyt_value_get_object (id));

  if (seen == NULL || !cyt_interest_can_see (wizard, seen))
    {
      cyt_refuse (error, _ ("That is not here."));
      return NULL;
    }

  CytObject *object = seen->owner != NULL && !seen->is_clone ? seen->parent : seen;

  if (g_hash_table_lookup (wizard->realm->by_key, seen->key) == object
      && (*fields = cyt_get_built_fields (wizard->realm, object)) != NULL)
    return object;
  cyt_refuse (error, _ ("“%s” came about in play, so it is not part of the world’s design."),
              cyt_object_get_label (seen));
  return NULL;
}

static CytValue *
drop_first (const CytValue *list, guint count)
{
  GPtrArray *rest = g_ptr_array_new ();

  for (guint i = count; i < cyt_value_get_length (list); i++)
    g_ptr_array_add (rest, cyt_value_ref (cyt_value_get_item (list, i)));
  return cyt_value_new_list_take (rest);
}

static CytValue *
build (const CytCall *call, GError **error)
{
  static const struct
  {
    const char *name;
    CytValue *(*run) (Order *order, GError **error);
    gboolean names_object;
  } orders[] = {
    { "inspect", inspect, TRUE },
    { "set", set, TRUE },
    { "clone", clone_object, TRUE },
    { "remove", remove_object, TRUE },
    { "create", create },
    { "undo", undo },
    { "redo", redo },
    { "reload", reload },
  };
  const char *name = cyt_value_get_string (cyt_value_get_item (call->arguments, 0)) ?: "";

  if (!call->player->is_wizard)
    return cyt_verb_conclude (cyt_refuse (error, _ ("Only a wizard can build.")));

  for (guint i = 0; i < G_N_ELEMENTS (orders); i++)
    if (g_str_equal (name, orders[i].name))
      {
        g_autoptr (CytValue) details = drop_first (call->arguments, orders[i].names_object ? 2 : 1);
        g_autoptr (CytValue) fields = NULL;
        CytObject *object =
          orders[i].names_object
            ? find_object (call->player, cyt_value_get_item (call->arguments, 1), &fields, error)
            : NULL;

        if (orders[i].names_object && object == NULL)
          return NULL;
        return orders[i].run (&(Order){ call->realm, call->player, object, fields, details },
                              error);
      }
  return cyt_verb_conclude (cyt_refuse (error, _ ("“%.40s” is not a way to build."), name));
}

void
cyt_building_define (CytObject *player_class)
{
  cyt_object_define_verb (player_class, "build", (CytVerb){ build, .is_published = TRUE });
}
