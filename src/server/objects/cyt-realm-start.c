/* Starting a realm: the world as its file has it, and then all that the store says has happened.
 *
 * A row that no longer suits the world stays in the store, in case the world is changed back.
 */

#include "server/behaviours/cyt-behaviours.h"
#include "server/building/cyt-blueprint.h"
#include "server/building/cyt-building.h"
#include "server/class/cyt-class.h"
#include "server/data/cyt-queries.h"
#include "server/items/cyt-luggage.h"
#include "server/items/cyt-uploads.h"
#include "server/lessons/cyt-course.h"
#include "server/links/cyt-travel.h"
#include "server/objects/cyt-classes.h"
#include "server/objects/cyt-interest.h"
#include "server/objects/cyt-timers.h"
#include "server/players/cyt-progress.h"
#include "server/players/cyt-replies.h"
#include "server/worldfile/cyt-world-file.h"

static CytPlayer *
find_player (const CytRealm *self, const CytValue *id)
{
  return cyt_realm_lookup_player (self, cyt_value_get_int (id));
}

static gboolean
is_known_or_nobody (const CytRealm *self, const CytValue *id)
{
  return cyt_value_get_int (id) == CYT_NOTHING || find_player (self, id) != NULL;
}

static CytObject *
find_object (const CytRealm *self, const CytValue *id)
{
  return cyt_realm_lookup (self, cyt_value_get_int (id));
}

static void
restore_last_id (gpointer self, CytValue *const *row)
{
  ((CytRealm *) self)->last_id = cyt_value_get_int (row[0]);
}

static void
restore_id (gpointer self, CytValue *const *row)
{
  CytObjectId id = cyt_value_get_int (row[1]);

  g_hash_table_insert (((CytRealm *) self)->ids, g_strdup (cyt_value_get_string (row[0])),
                       g_memdup2 (&id, sizeof id));
}

static void
restore_account (gpointer self, CytValue *const *row)
{
  cyt_player_new (self, cyt_value_get_string (row[0]), cyt_value_get_string (row[1]))->is_wizard =
    cyt_value_get_int (row[2]);
}

static void
restore_clone (gpointer self, CytValue *const *row)
{
  if (find_object (self, row[1]) != NULL && is_known_or_nobody (self, row[2]))
    cyt_realm_clone (self, cyt_value_get_int (row[0]), find_object (self, row[1]),
                     find_player (self, row[2]));
}

static void
restore_property (gpointer self, CytValue *const *row)
{
  CytObject *object = find_object (self, row[0]);
  const char *name = cyt_value_get_string (row[1]);
  CytPlayer *whose = find_player (self, row[2]);

  if (object == NULL)
    return;

  if (g_str_equal (name, "location"))
    {
      CytObjectId home = cyt_value_get_object (row[3]);

      /* If that place has gone from the world, the object is where the file puts it. */
      if (home == CYT_NOTHING || cyt_realm_lookup (self, home) != NULL)
        object->home = home;
    }
  else if (cyt_object_check_value (object, name, row[3], NULL)
           && (cyt_value_get_int (row[2]) == CYT_NOTHING
               || (whose != NULL && cyt_object_is_personal_value (object, name))))
    cyt_realm_assign (object, name, whose, row[3]);
}

static void
restore_interest (gpointer self, CytValue *const *row)
{
  if (find_object (self, row[0]) != NULL && find_object (self, row[1]) != NULL)
    cyt_interest_link (find_object (self, row[0]), find_object (self, row[1]));
}

static void
restore_timer (gpointer self, CytValue *const *row)
{
  if (find_object (self, row[0]) != NULL && is_known_or_nobody (self, row[2]))
    cyt_timers_restore (((CytRealm *) self)->timers, find_object (self, row[0]),
                        cyt_value_get_string (row[1]), find_player (self, row[2]),
                        cyt_value_get_int (row[3]), row[4]);
}

static void
restore_goal (gpointer self, CytValue *const *row)
{
  if (find_player (self, row[0]) != NULL
      && g_str_equal (cyt_value_get_string (row[1]), ((CytRealm *) self)->name))
    cyt_progress_restore_goal (find_player (self, row[0])->progress, row[2]);
}

static void
restore_entry (gpointer self, CytValue *const *row)
{
  if (find_player (self, row[0]) != NULL)
    cyt_progress_restore_entry (find_player (self, row[0])->progress, cyt_value_get_string (row[1]),
                                row[2]);
}

static void
restore_file (gpointer self, CytValue *const *row)
{
  if (find_player (self, row[0]) != NULL)
    g_hash_table_insert (find_player (self, row[0])->files,
                         g_strdup (cyt_value_get_string (row[1])),
                         GSIZE_TO_POINTER (cyt_value_get_int (row[2])));
}

static void
restore_reply (gpointer self, CytValue *const *row)
{
  if (find_player (self, row[0]) != NULL)
    cyt_replies_restore (find_player (self, row[0])->replies, cyt_value_get_string (row[1]),
                         row[2]);
}

static gboolean
restore (CytRealm *self, GError **error)
{
  static const struct
  {
    const char *sql, *columns;
    CytRowFunc read;
  } tables[] = {
    { "SELECT name, password, is_wizard FROM accounts", "ssx", restore_account },
    { "SELECT id, parent, owner FROM clones ORDER BY id", "xxx", restore_clone },
    { "SELECT object, name, player, value FROM properties", "xsxv", restore_property },
    { "SELECT observer, object FROM interests", "xx", restore_interest },
    { "SELECT object, verb, player, due, arguments FROM timers", "xsxxv", restore_timer },
    { "SELECT player, world, fields FROM goals ORDER BY rowid", "xsv", restore_goal },
    { "SELECT player, entry, fields FROM entries ORDER BY rowid", "xsv", restore_entry },
    { "SELECT player, name, length (content) FROM files", "xsx", restore_file },
    { "SELECT player, call, reply FROM replies ORDER BY rowid", "xsv", restore_reply },
  };

  cyt_luggage_start (self);
  cyt_uploads_start (self);
  for (guint i = 0; i < G_N_ELEMENTS (tables); i++)
    if (!cyt_store_read (self->store, tables[i].sql, tables[i].columns, tables[i].read, self,
                         error))
      return FALSE;
  return TRUE;
}

/* Nobody is told, since nothing has changed as far as anyone knows. */
static void
start_objects (CytRealm *self)
{
  g_autoptr (GList) objects =
    g_list_sort (g_hash_table_get_values (self->objects), cyt_object_compare_ids);

  for (const GList *link = objects; link != NULL; link = link->next)
    {
      CytObject *object = link->data;

      object->location = NULL;
      g_ptr_array_set_size (object->contents, 0);
    }

  for (const GList *link = objects; link != NULL; link = link->next)
    {
      CytObject *object = link->data, *home = cyt_realm_lookup (self, object->home);

      if (home != NULL && cyt_object_get_keeper (object) == NULL
          && !g_ptr_array_find (self->personal_objects, object, NULL)
          && !cyt_object_holds (object, home))
        {
          object->location = home;
          g_ptr_array_add (home->contents, object);
        }
    }

  for (const GList *link = objects; link != NULL; link = link->next)
    if (((CytObject *) link->data)->location != NULL)
      cyt_interest_tell_placed (self, link->data);
}

CytRealm *
cyt_realm_new (CytStore *store, const CytRealmOptions *options, GError **error)
{
  CytBlueprint *blueprint = options->blueprint != NULL ? cyt_blueprint_ref (options->blueprint)
                                                       : cyt_blueprint_read (store, options, error);

  if (blueprint == NULL)
    return NULL;

  CytRealm *self = g_new (CytRealm, 1);

  *self = (CytRealm){
    .store = store,
    .objects =
      g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, (GDestroyNotify) cyt_object_free),
    .classes = cyt_classes_new (),
    .accounts =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) cyt_player_free),
    .ids = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free),

    .timers = cyt_timers_new (self),
    .queries = cyt_queries_new (self),
    .blueprint = blueprint,
    .history = cyt_history_new (),
    .folder = g_strdup (options->world_folder),
    .by_key = g_hash_table_new (g_str_hash, g_str_equal),
    .routes = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref),
    .personal_objects = g_ptr_array_new (),
  };

  self->behaviours = cyt_behaviours_new (self);
  if (cyt_store_read (store, "SELECT id FROM last_id", "x", restore_last_id, self, error)
      && cyt_store_read (store, "SELECT key, id FROM objects", "sx", restore_id, self, error)
      && cyt_world_file_read (self, error) && cyt_travel_start (self, error)
      && cyt_course_open (self, options, error) && (self->class = cyt_class_new (self)) != NULL
      && restore (self, error))
    {
      start_objects (self);
      return self;
    }

  cyt_realm_free (self);
  return NULL;
}

void
cyt_realm_free (CytRealm *self)
{
  g_clear_pointer (&self->class, cyt_class_free);
  g_clear_pointer (&self->course, cyt_course_free);
  cyt_behaviours_free (self->behaviours);
  cyt_timers_free (self->timers);
  cyt_queries_free (self->queries);
  cyt_history_free (self->history);
  cyt_blueprint_unref (self->blueprint);
  g_hash_table_unref (self->accounts);
  g_hash_table_unref (self->routes);
  g_hash_table_unref (self->by_key);
  g_hash_table_unref (self->objects);
  g_hash_table_unref (self->classes);
  g_hash_table_unref (self->ids);
  g_ptr_array_unref (self->personal_objects);
  g_list_free (self->landmarks);
  g_clear_pointer (&self->arrivals, cyt_value_unref);
  g_clear_pointer (&self->goals, cyt_value_unref);
  g_free (self->folder);
  g_free (self->name);
  g_free (self->title);
  g_free (self);
}
