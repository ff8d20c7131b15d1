#include "config.h"

#include "server/worldfile/cyt-world-file.h"

#include <glib/gi18n.h>

#include <string.h>

#include "server/behaviours/cyt-behaviours.h"
#include "server/building/cyt-blueprint.h"
#include "server/objects/cyt-places.h"
#include "server/objects/cyt-types.h"
#include "server/worldfile/cyt-actions.h"

#define DEFAULT_WORLD "virtual-cell"

/* A misspelt member would otherwise be ignored without a word. @known is NULL to allow any. */
static gboolean
check_members (const CytValue *fields, const char *const *known, GError **error)
{
  const char *name;
  CytValue *value;

  if (fields != NULL && !cyt_value_is (fields, CYT_VALUE_LIST))
    return cyt_refuse (error, _ ("expected a JSON object"));

  for (guint i = 0; i < cyt_value_get_length (fields); i++)
    if (!cyt_value_unpack (cyt_value_get_item (fields, i), "sv", &name, &value))
      return cyt_refuse (error, _ ("expected a JSON object"));
    else if (known != NULL && !g_strv_contains (known, name))
      {
        g_autofree char *list = g_strjoinv (", ", (char **) known);

        return cyt_refuse (error, _ ("“%s” is not one of %s"), name, list);
      }
  return TRUE;
}

static CytObject *
find_object (const CytRealm *realm, const char *key, GError **error)
{
  CytObject *object = key != NULL ? g_hash_table_lookup (realm->by_key, key) : NULL;

  if (object == NULL)
    cyt_refuse (error, _ ("there is no object “%s”"), key ?: "");
  return object;
}

/* Objects. Each step is done for all of them before the next, so their order does not matter. */

typedef gboolean (*Step) (CytRealm *realm,
                          CytObject *object,
                          const CytValue *fields,
                          GError **error);

static gboolean
read_parent (CytRealm *realm, CytObject *object, const CytValue *fields, GError **error)
{
  static const char *const members[] = { "parent",          "location",  "properties", "personal",
                                         "personal_values", "published", "types",      "verbs",
                                         "behaviour",       NULL };
  const char *key = cyt_value_lookup_string (fields, "parent") ?: "Generic";

  if (!check_members (fields, members, error))
    return FALSE;

  CytObject *parent =
    (g_str_equal (key, "Player") ? NULL : g_hash_table_lookup (realm->classes, key))
      ?: g_hash_table_lookup (realm->by_key, key);

  if (parent == NULL)
    return cyt_refuse (
      error, _ ("there is no object “%s”, and the classes are %s"), key,
      "SceneRoot, Room, Generic, VRMLButton, GFSD, GenericIO, Robot, Item, Portal, Place, Path, "
      "Block, Label, Slider, Dial, Toggle, Clock, Chart");
  if (cyt_object_is_a (parent, object))
    return cyt_refuse (error, _ ("it is its own ancestor"));

  cyt_object_set_parent (object, parent);
  return TRUE;
}

static gboolean
read_definitions (CytRealm *realm, CytObject *object, const CytValue *fields, GError **error)
{
  const CytValue *properties = cyt_value_lookup (fields, "properties"),
                 *verbs = cyt_value_lookup (fields, "verbs");
  const char *name;
  CytValue *value;

  if (!check_members (properties, NULL, error) || !check_members (verbs, NULL, error))
    return FALSE;

  for (guint i = 0; cyt_value_unpack (cyt_value_get_item (properties, i), "sv", &name, &value); i++)
    if (g_str_equal (name, "location") || g_str_equal (name, "contents"))
      return cyt_refuse (error, _ ("give “location” beside “properties”, not within them"));
    else
      cyt_object_define (object, name, NULL, cyt_value_ref (value));

  for (guint i = 0; cyt_value_unpack (cyt_value_get_item (verbs, i), "sv", &name, &value); i++)
    cyt_object_define_verb (object, name,
                            (CytVerb){ cyt_actions_run, TRUE, cyt_value_ref (value) });
  return TRUE;
}

static gboolean
read_behaviour (CytRealm *realm, CytObject *object, const CytValue *fields, GError **error)
{
  if (cyt_value_lookup (fields, "behaviour") == NULL)
    return TRUE;
  if (cyt_value_lookup_string (fields, "behaviour") == NULL)
    return cyt_refuse (error, _ ("“behaviour” must be the name of a file, such as \"door.js\""));
  return cyt_behaviours_attach (realm->behaviours, object,
                                cyt_value_lookup_string (fields, "behaviour"), error);
}

static gboolean
check_ports (const CytValue *ports, GError **error)
{
  const char *name, *type;

  if (!check_members (ports, NULL, error))
    return FALSE;

  for (guint i = 0; i < cyt_value_get_length (ports); i++)
    if (!cyt_value_unpack (cyt_value_get_item (ports, i), "ss", &name, &type))
      return cyt_refuse (error, _ ("each name needs a type, such as \"SFColor\""));
    else if (!cyt_type_is_known (type))
      return cyt_refuse (
        error, _ ("“%s” is of type %s, which cannot travel between server and client"), name, type);
  return TRUE;
}

static gboolean
read_types (CytRealm *realm, CytObject *object, const CytValue *fields, GError **error)
{
  const CytValue *types = cyt_value_lookup (fields, "types");
  const char *name, *type;

  if (!check_ports (types, error)
      || !check_ports (cyt_object_get (object, "vrml_inputs", NULL), error)
      || !check_ports (cyt_object_get (object, "vrml_outputs", NULL), error))
    return FALSE;

  for (guint i = 0; cyt_value_unpack (cyt_value_get_item (types, i), "ss", &name, &type); i++)
    if (cyt_object_has_property (object->parent, name))
      return cyt_refuse (error, _ ("“%s” is inherited, so its type cannot change"), name);
    else
      cyt_object_own_property (object, name)->type = g_intern_string (type);
  return TRUE;
}

static gboolean
read_flag (CytObject *object,
           const CytValue *fields,
           const char *member,
           CytPropertyFlags flag,
           GError **error)
{
  const CytValue *names = cyt_value_lookup (fields, member);
  const char *name;

  if (names != NULL && !cyt_type_admits ("MFString", names))
    return cyt_refuse (error, _ ("“%s” must be a list of property names"), member);

  for (guint i = 0; (name = cyt_value_get_string (cyt_value_get_item (names, i))) != NULL; i++)
    if (!cyt_object_has_property (object, name))
      return cyt_refuse (error, _ ("“%s”: there is no property “%s”"), member, name);
    else
      cyt_object_own_property (object, name)->flags |= flag;
  return TRUE;
}

static gboolean
check_properties (CytRealm *realm, CytObject *object, const CytValue *fields, GError **error)
{
  const CytValue *properties = cyt_value_lookup (fields, "properties");
  const char *name;
  CytValue *value;

  for (guint i = 0; cyt_value_unpack (cyt_value_get_item (properties, i), "sv", &name, &value); i++)
    if (!cyt_object_check_value (object, name, value, error))
      return FALSE;

  return read_flag (object, fields, "personal_values", CYT_PROPERTY_PERSONAL, error)
         && read_flag (object, fields, "published", CYT_PROPERTY_PUBLISHED, error);
}

static gboolean
read_location (CytRealm *realm, CytObject *object, const CytValue *fields, GError **error)
{
  gboolean is_personal = cyt_value_get_int (cyt_value_lookup (fields, "personal")) != 0;

  if (cyt_value_lookup (fields, "location") == NULL)
    return !is_personal || cyt_refuse (error, _ ("a personal object needs a location"));

  CytObject *location = find_object (realm, cyt_value_lookup_string (fields, "location"), error);

  if (location == NULL)
    return FALSE;
  if (cyt_object_holds (object, location))
    return cyt_refuse (error, _ ("it is inside itself"));

  /* The realm fills in the contents when it starts. */
  object->location = location;
  object->home = location->id;
  if (is_personal)
    g_ptr_array_add (realm->personal_objects, object);
  return TRUE;
}

static gboolean
check_verbs (CytRealm *realm, CytObject *object, const CytValue *fields, GError **error)
{
  const CytValue *verbs = cyt_value_lookup (fields, "verbs");
  const char *verb;
  CytValue *actions;

  for (guint i = 0; cyt_value_unpack (cyt_value_get_item (verbs, i), "sv", &verb, &actions); i++)
    {
      if (!cyt_value_is (actions, CYT_VALUE_LIST))
        return cyt_refuse (error, _ ("the verb “%s” must be a list of actions"), verb);

      for (guint j = 0; j < cyt_value_get_length (actions); j++)
        if (!cyt_action_check (cyt_value_get_item (actions, j), realm, object, verb, error))
          {
            g_prefix_error (error, _ ("verb “%s”, action %u: "), verb, j + 1);
            return FALSE;
          }
    }
  return TRUE;
}

static gboolean
is_personal (const CytRealm *realm, const CytObject *object)
{
  return g_ptr_array_find (realm->personal_objects, object, NULL);
}

static gboolean
check_sharing (CytRealm *realm, CytObject *object, const CytValue *fields, GError **error)
{
  return !is_personal (realm, object->location) || is_personal (realm, object)
         || cyt_refuse (error, _ ("it is inside a personal object, so it must be personal too"));
}

static gboolean
read_objects (CytRealm *realm, const CytValue *objects, GError **error)
{
  static const Step steps[] = { read_parent,    read_definitions, read_types,    check_properties,
                                read_behaviour, read_location,    check_sharing, check_verbs };
  const char *key;
  CytValue *fields;

  if (!check_members (objects, NULL, error))
    return FALSE;

  for (guint i = 0; cyt_value_unpack (cyt_value_get_item (objects, i), "sv", &key, &fields); i++)
    {
      if (g_hash_table_contains (realm->classes, key) || g_str_equal (key, "player")
          || strchr (key, '.') != NULL)
        return cyt_refuse (error, _ ("an object cannot be called “%s”"), key);

      g_autofree char *stored_key = g_strconcat (realm->name, "/", key, NULL);
      CytObject *object = cyt_realm_create (realm, stored_key, key, NULL);

      g_hash_table_insert (realm->by_key, object->key, object);
    }

  for (guint step = 0; step < G_N_ELEMENTS (steps); step++)
    for (guint i = 0; cyt_value_unpack (cyt_value_get_item (objects, i), "sv", &key, &fields); i++)
      if (!steps[step](realm, g_hash_table_lookup (realm->by_key, key), fields, error))
        {
          g_prefix_error (error, "“%s”: ", key);
          return FALSE;
        }

  return TRUE;
}

/* The rest of the file */

/* Reads "object.name". Returns: (nullable): the object */
static CytObject *
split_path (const CytRealm *realm, const char *path, const char **name, GError **error)
{
  const char *point = path != NULL ? strchr (path, '.') : NULL;
  g_autofree char *key = point != NULL ? g_strndup (path, point - path) : NULL;

  if (point == NULL)
    {
      cyt_refuse (error, _ ("expected \"object.name\", but found “%s”"), path ?: "");
      return NULL;
    }
  *name = point + 1;
  return find_object (realm, key, error);
}

static void
clear_route (gpointer data)
{
  CytWorldRoute *route = data;

  g_free (route->output);
  g_free (route->input);
}

static gboolean
check_ends (
  const CytObject *from, const char *output, const CytObject *to, const char *input, GError **error)
{
  const char *from_type = cyt_object_get_type (from, output),
             *to_type = cyt_object_get_type (to, input);
  gboolean has_output = cyt_object_has_property (from, output);
  g_autofree char *last =
    g_strconcat ((has_output ? to : from)->key, ".", has_output ? input : output, NULL);

  if (!has_output || !cyt_object_has_property (to, input))
    return cyt_refuse (error, _ ("there is no property “%s”"), last);
  return from_type == NULL || to_type == NULL || g_str_equal (from_type, to_type)
         || cyt_refuse (error, _ ("a route cannot join an %s to an %s"), from_type, to_type);
}

static gboolean
check_drives (CytRealm *realm, const CytValue *objects, GError **error)
{
  const char *key, *input;

  for (guint i = 0; cyt_value_unpack (cyt_value_get_item (objects, i), "s", &key); i++)
    {
      const CytObject *from = g_hash_table_lookup (realm->by_key, key), *to;
      const char *path = cyt_value_get_string (cyt_object_get (from, "drives", NULL)) ?: "";

      if (path[0] != '\0'
          && ((to = split_path (realm, path, &input, error)) == NULL
              || !check_ends (from, "value", to, input, error)))
        {
          g_prefix_error (error, "“%s”: “drives”: ", key);
          return FALSE;
        }
    }
  return TRUE;
}

static gboolean
read_route (CytRealm *realm, const CytValue *fields, GError **error)
{
  const char *output, *input;
  CytObject *from = split_path (realm, cyt_value_lookup_string (fields, "from"), &output, error);
  CytObject *to =
    from != NULL ? split_path (realm, cyt_value_lookup_string (fields, "to"), &input, error) : NULL;

  if (to == NULL || !check_ends (from, output, to, input, error))
    return FALSE;

  if (!g_hash_table_contains (realm->routes, from))
    g_hash_table_insert (realm->routes, from, g_array_new (FALSE, FALSE, sizeof (CytWorldRoute)));

  GArray *routes = g_hash_table_lookup (realm->routes, from);

  g_array_set_clear_func (routes, clear_route);
  g_array_append_vals (routes, &(CytWorldRoute){ g_strdup (output), to, g_strdup (input) }, 1);
  return TRUE;
}

static gboolean
read_routes (CytRealm *realm, const CytValue *routes, GError **error)
{
  for (guint i = 0; i < cyt_value_get_length (routes); i++)
    if (!read_route (realm, cyt_value_get_item (routes, i), error))
      return FALSE;
  return TRUE;
}

static CytValue *
read_goal (const CytRealm *realm, const CytValue *fields, GError **error)
{
  static const char *const members[] = { "id", "text", "points", "when", NULL };
  static const char *const own_events[] = { "player.move", "player.say", "player.emote",
                                            "player.note", NULL };
  const char *id = cyt_value_lookup_string (fields, "id"),
             *text = cyt_value_lookup_string (fields, "text"),
             *when = cyt_value_lookup_string (fields, "when"), *name = NULL;
  const CytObject *object = NULL;

  if (!check_members (fields, members, error))
    return NULL;

  if (id == NULL || text == NULL || when == NULL)
    cyt_refuse (error, _ ("a goal needs the strings “id”, “text” and “when”"));
  else if (cyt_value_lookup (fields, "points") != NULL
           && !cyt_type_admits ("SFInt32", cyt_value_lookup (fields, "points")))
    cyt_refuse (error, _ ("“points” must be a whole number, without quotes"));
  else if (!g_strv_contains (own_events, when)
           && (object = split_path (realm, when, &name, error)) == NULL)
    return NULL;
  else if (object != NULL && cyt_object_find_verb (object, name, NULL) == NULL
           && !cyt_object_has_output (object, name))
    cyt_refuse (error, _ ("“%s” is neither a verb nor an output"), when);
  else
    return cyt_value_pack ("ssxs", id, text,
                           cyt_value_get_int (cyt_value_lookup (fields, "points")), when);
  return NULL;
}

static CytValue *
read_arrival (const CytRealm *realm, const CytValue *fields, GError **error)
{
  return cyt_pose_from_fields (fields, error);
}

static CytValue *
read_each (const CytRealm *realm,
           const CytValue *list,
           CytValue *(*read) (const CytRealm *, const CytValue *, GError **),
           GError **error)
{
  g_autoptr (GPtrArray) items = g_ptr_array_new_with_free_func ((GDestroyNotify) cyt_value_unref);

  for (guint i = 0; i < cyt_value_get_length (list); i++)
    {
      CytValue *item = read (realm, cyt_value_get_item (list, i), error);

      if (item == NULL)
        return NULL;
      g_ptr_array_add (items, item);
    }
  return cyt_value_new_list_take (g_steal_pointer (&items));
}

static gboolean
read_goals (CytRealm *realm, const CytValue *goals, GError **error)
{
  realm->goals = read_each (realm, goals, read_goal, error);
  return realm->goals != NULL;
}

static gboolean
read_arrivals (CytRealm *realm, const CytValue *arrivals, GError **error)
{
  realm->arrivals = cyt_value_get_length (arrivals) > 0
                      ? read_each (realm, arrivals, read_arrival, error)
                      : cyt_value_pack ("{{fff}{ffff}}", 0.0, 1.6, 0.0, 0.0, 0.0, 1.0, 0.0);
  return realm->arrivals != NULL;
}

static gboolean
read_start (CytRealm *realm, const CytValue *start, GError **error)
{
  realm->start = find_object (realm, cyt_value_get_string (start), error);
  return realm->start != NULL;
}

static gboolean
read_world (CytRealm *realm, const CytValue *world, GError **error)
{
  static const char *const members[] = { "id",       "title",  "objects", "start",
                                         "arrivals", "routes", "goals",   NULL };
  static const struct
  {
    const char *member;
    gboolean (*read) (CytRealm *realm, const CytValue *value, GError **error);
  } parts[] = {
    { "objects", read_objects },   { "objects", check_drives }, { "start", read_start },
    { "arrivals", read_arrivals }, { "routes", read_routes },   { "goals", read_goals }
  };

  if (!check_members (world, members, error))
    return FALSE;

  realm->name = g_strdup (cyt_value_lookup_string (world, "id"));
  realm->title = g_strdup (cyt_value_lookup_string (world, "title") ?: realm->name);
  if (realm->name == NULL || !g_regex_match_simple ("^[a-z0-9-]+$", realm->name, 0, 0))
    return cyt_refuse (
      error, _ ("its “id” must be there, and have only small letters, digits and hyphens"));

  for (guint i = 0; i < G_N_ELEMENTS (parts); i++)
    if (!parts[i].read (realm, cyt_value_lookup (world, parts[i].member), error))
      {
        g_prefix_error (error, "%s: ", parts[i].member);
        return FALSE;
      }
  return TRUE;
}

gboolean
cyt_world_file_read (CytRealm *realm, GError **error)
{
  g_autofree char *path = g_build_filename (realm->folder, "world.json", NULL);
  g_autoptr (CytValue) world = cyt_blueprint_describe (realm->blueprint);

  if (read_world (realm, world, error))
    return TRUE;
  g_prefix_error (error, "%s: ", path);
  return FALSE;
}

char *
cyt_world_find (const char *world, GError **error)
{
  world = world ?: DEFAULT_WORLD;

  g_autofree char *built_in = g_build_filename (CYT_WORLDDIR, world, NULL);

  if (strchr (world, '/') == NULL && world[0] != '.' && g_file_test (built_in, G_FILE_TEST_IS_DIR))
    return g_steal_pointer (&built_in);
  if (g_file_test (world, G_FILE_TEST_IS_DIR))
    return g_strdup (world);

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
               _ ("“%s” is neither a built-in world (%s) nor a folder"), world,
               DEFAULT_WORLD ", playground");
  return NULL;
}
