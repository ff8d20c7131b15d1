#include "config.h"

#include "server/data/cyt-queries.h"

#include <glib/gi18n.h>
#include <string.h>

#include "server/cyt-log.h"
#include "server/players/cyt-player.h"
#include "server/store/cyt-database.h"
#include "wire/cyt-world-folder.h"

#define MAX_SECONDS 1
#define MAX_ROWS 5000
#define MAX_KILOBYTES 256
/* No step can be interrupted, so each is kept small. */
#define MAX_VALUE_BYTES 32000
#define STEPS_BETWEEN_LOOKS 20
#define BUSY_MS 500

typedef struct
{
  CytObjectId object, player;
  char *folder;
  CytValue *request;
} Query;

struct _CytQueries
{
  CytRealm *realm;
  GQueue waiting;
  gboolean is_busy;
  GCancellable *cancellable;
  char *last_fault; /* nullable: a query made from "think" would otherwise fill the log */
};

static void
free_query (gpointer data)
{
  Query *query = data;

  g_free (query->folder);
  cyt_value_unref (query->request);
  g_free (query);
}

static const char *
get_text (const Query *query, guint index)
{
  return cyt_value_get_string (cyt_value_get_item (query->request, index));
}

/* The file */

/* Returns: (nullable): where it really is */
static char *
find_file (const char *folder, const char *file, gboolean may_be_private, GError **error)
{
  const char *within;
  g_autofree char *real = cyt_world_folder_find_file (folder, file, &within);

  if (real != NULL
      && g_regex_match_simple ("\\.(sqlite3?|db)$", within, G_REGEX_CASELESS | G_REGEX_RAW, 0)
      && (may_be_private || !g_str_has_prefix (within, "private/")))
    return g_steal_pointer (&real);

  cyt_refuse (error, _ ("“%s” must be a .sqlite or .db file in the world’s folder"), file);
  return NULL;
}

/* A class's store is known by its tables, so that neither a link to it nor a copy gets by. */
static sqlite3 *
open_file (const char *folder, const char *file, gboolean may_be_private, GError **error)
{
  g_autofree char *path = find_file (folder, file, may_be_private, error);
  g_autoptr (sqlite3) db = path != NULL ? cyt_database_open_to_read (path, error) : NULL;

  if (db == NULL)
    return NULL;

  sqlite3_busy_timeout (db, BUSY_MS);

  g_autoptr (sqlite3_stmt) count = cyt_database_prepare (
    db, "SELECT count (*) FROM sqlite_schema WHERE name IN ('last_id', 'accounts', 'replies')",
    error);

  if (count == NULL || (sqlite3_step (count) != SQLITE_ROW && !cyt_database_fail (db, error)))
    return NULL;
  if (sqlite3_column_int (count, 0) < 3)
    return g_steal_pointer (&db);

  cyt_refuse (error, _ ("“%s” holds a class’s records, which no query may read"), file);
  return NULL;
}

gboolean
cyt_queries_check_file (const char *folder, const char *file, GError **error)
{
  g_autofree char *path = find_file (folder, file, TRUE, error);

  return path != NULL;
}

gboolean
cyt_queries_may_share (const char *folder, const char *file)
{
  g_autoptr (sqlite3) db = open_file (folder, file, FALSE, NULL);

  return db != NULL;
}

/* The thread */

static int
authorize (void *unused,
           int action,
           const char *first,
           const char *second,
           const char *database,
           const char *view)
{
  /* Some builds of SQLite have these, which run native code. */
  if (action == SQLITE_FUNCTION
      && (g_ascii_strcasecmp (second, "load_extension") == 0
          || g_ascii_strcasecmp (second, "fts3_tokenizer") == 0))
    return SQLITE_DENY;
  return action == SQLITE_SELECT || action == SQLITE_READ || action == SQLITE_FUNCTION
             || action == SQLITE_RECURSIVE
           ? SQLITE_OK
           : SQLITE_DENY;
}

static int
is_late (void *deadline)
{
  return g_get_monotonic_time () > *(gint64 *) deadline;
}

static CytValue *
read_row (sqlite3_stmt *statement, gboolean is_header)
{
  GPtrArray *cells = g_ptr_array_new ();

  for (int i = 0; i < sqlite3_column_count (statement); i++)
    {
      int type = is_header ? SQLITE_NULL : sqlite3_column_type (statement, i);

      g_ptr_array_add (
        cells,
        type == SQLITE_INTEGER ? cyt_value_new_int (sqlite3_column_int64 (statement, i))
        : type == SQLITE_FLOAT ? cyt_value_new_float (sqlite3_column_double (statement, i))
        : type == SQLITE_TEXT
          ? cyt_value_new_string ((const char *) sqlite3_column_text (statement, i) ?: "")
          : cyt_value_new_string (is_header ? sqlite3_column_name (statement, i) ?: "" : ""));
    }
  return cyt_value_new_list_take (cells);
}

static CytValue *
read_rows (sqlite3 *db, sqlite3_stmt *statement, GError **error)
{
  g_autoptr (GPtrArray) rows = g_ptr_array_new_with_free_func ((GDestroyNotify) cyt_value_unref);
  gsize size = 0;
  int status = SQLITE_ROW;

  for (; status == SQLITE_ROW; status = sqlite3_step (statement))
    {
      g_ptr_array_add (rows, read_row (statement, rows->len == 0));

      g_autofree char *written = cyt_value_to_text (rows->pdata[rows->len - 1]);

      size += strlen (written);
      if (rows->len > MAX_ROWS + 1 || size > (gsize) MAX_KILOBYTES * 1000)
        {
          cyt_refuse (error, _ ("an answer can have at most %d rows and %d kB"), MAX_ROWS,
                      MAX_KILOBYTES);
          return NULL;
        }
    }

  if (status == SQLITE_DONE)
    return cyt_value_new_list_take (g_steal_pointer (&rows));
  cyt_refuse (error, "%s",
              status == SQLITE_INTERRUPT ? _ ("it took more than a second") : sqlite3_errmsg (db));
  return NULL;
}

static CytValue *
run (const Query *query, GError **error)
{
  g_autoptr (sqlite3) db = open_file (query->folder, get_text (query, 1), TRUE, error);
  g_autoptr (sqlite3_stmt) statement = NULL;
  gint64 deadline = g_get_monotonic_time () + (gint64) MAX_SECONDS * G_USEC_PER_SEC;
  const CytValue *parameters = cyt_value_get_item (query->request, 3);
  const char *rest = "";

  if (db == NULL)
    return NULL;

  sqlite3_db_config (db, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
  /* Or a misspelt "column" would be taken for a string. */
  sqlite3_db_config (db, SQLITE_DBCONFIG_DQS_DML, 0, NULL);
  /* The first use of these declares a table, which the authorizer would take for a change. */
  sqlite3_exec (db, "SELECT 1 FROM json_each ('[]'), json_tree ('[]')", NULL, NULL, NULL);
  sqlite3_limit (db, SQLITE_LIMIT_ATTACHED, 0);
  sqlite3_limit (db, SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES);
  sqlite3_set_authorizer (db, authorize, NULL);
  sqlite3_progress_handler (db, STEPS_BETWEEN_LOOKS, is_late, &deadline);

  int status = sqlite3_prepare_v2 (db, get_text (query, 2), -1, &statement, &rest);

  if (status != SQLITE_OK && status != SQLITE_AUTH)
    cyt_refuse (error, "%s", sqlite3_errmsg (db));
  else if (statement == NULL || !sqlite3_stmt_readonly (statement)
           || sqlite3_column_count (statement) == 0 || rest[strspn (rest, " \t\r\n;")] != '\0')
    cyt_refuse (error, _ ("a query must be one SELECT"));
  else if ((guint) sqlite3_bind_parameter_count (statement) != cyt_value_get_length (parameters))
    cyt_refuse (error, _ ("a query needs one value for each “?”"));
  else
    {
      cyt_database_bind (statement, parameters);
      for (guint i = 0; i < cyt_value_get_length (parameters); i++)
        if (cyt_value_is (cyt_value_get_item (parameters, i), CYT_VALUE_OBJECT)
            && cyt_value_get_object (cyt_value_get_item (parameters, i)) == CYT_NOTHING)
          sqlite3_bind_null (statement, (int) i + 1);
      return read_rows (db, statement, error);
    }
  return NULL;
}

static void
run_in_thread (GTask *task, gpointer source, gpointer query, GCancellable *cancellable)
{
  GError *error = NULL;
  CytValue *rows = run (query, &error);

  if (rows != NULL)
    g_task_return_pointer (task, rows, (GDestroyNotify) cyt_value_unref);
  else
    g_task_return_error (task, error);
}

/* The main loop */

static void start_next (CytQueries *self);

static void
on_answered (GObject *source, GAsyncResult *result, gpointer user_data)
{
  if (g_cancellable_is_cancelled (g_task_get_cancellable (G_TASK (result))))
    return;

  CytQueries *self = user_data;
  const Query *query = g_task_get_task_data (G_TASK (result));
  g_autoptr (GError) error = NULL;
  g_autoptr (CytValue) rows = g_task_propagate_pointer (G_TASK (result), &error);
  CytObject *object = cyt_realm_lookup (self->realm, query->object);
  CytPlayer *player = cyt_realm_lookup_player (self->realm, query->player);
  gboolean has_lost_owner = object != NULL && query->player != CYT_NOTHING && player == NULL
                            && cyt_object_is_personal_value (object, get_text (query, 0));

  if (object != NULL && rows != NULL && !has_lost_owner
      && !cyt_value_equal (rows, cyt_object_get (object, get_text (query, 0), player)))
    cyt_realm_set (self->realm, object, get_text (query, 0), rows, player, &error);
  if (object != NULL && error != NULL && g_strcmp0 (error->message, self->last_fault) != 0)
    {
      cyt_log (_ ("%s: the query of %s: %s"), object->key, get_text (query, 1), error->message);
      g_free (self->last_fault);
      self->last_fault = g_strdup (error->message);
    }
  self->is_busy = FALSE;
  start_next (self);
}

static void
start_next (CytQueries *self)
{
  if (self->is_busy || self->waiting.length == 0)
    return;

  g_autoptr (GTask) task = g_task_new (NULL, self->cancellable, on_answered, self);

  self->is_busy = TRUE;
  g_task_set_task_data (task, g_queue_pop_head (&self->waiting), free_query);
  g_task_run_in_thread (task, run_in_thread);
}

static int
compare_targets (gconstpointer first, gconstpointer second)
{
  const Query *a = first, *b = second;

  return a->object != b->object || a->player != b->player
         || !g_str_equal (get_text (a, 0), get_text (b, 0));
}

void
cyt_queries_ask (CytQueries *self,
                 const CytObject *object,
                 const CytPlayer *player,
                 const CytValue *request)
{
  Query *query = g_new (Query, 1);

  *query = (Query){ object->id, CYT_NOTHING, g_strdup (self->realm->folder),
                    cyt_value_ref ((CytValue *) request) };
  if (player != NULL && cyt_object_is_personal_value (object, get_text (query, 0)))
    query->player = player->body->id;

  GList *outdated = g_queue_find_custom (&self->waiting, query, compare_targets);

  if (outdated != NULL)
    {
      free_query (outdated->data);
      outdated->data = query;
    }
  else
    g_queue_push_tail (&self->waiting, query);
  start_next (self);
}

CytQueries *
cyt_queries_new (CytRealm *realm)
{
  CytQueries *self = g_new (CytQueries, 1);

  *self = (CytQueries){ realm, .cancellable = g_cancellable_new () };
  return self;
}

void
cyt_queries_free (CytQueries *self)
{
  g_cancellable_cancel (self->cancellable);
  g_object_unref (self->cancellable);
  g_queue_clear_full (&self->waiting, free_query);
  g_free (self->last_fault);
  g_free (self);
}
