#include "config.h"

#include "server/store/cyt-store.h"

#include <glib/gi18n.h>
#include <sqlite3.h>

/* A database's user_version is the number of these that it has had. Only ever append. */
static const char *const migrations[] = {
  "CREATE TABLE objects (id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE);"
  "CREATE TABLE accounts (player INTEGER PRIMARY KEY, name TEXT NOT NULL, password TEXT NOT NULL);"
  "CREATE TABLE properties (object INTEGER NOT NULL, name TEXT NOT NULL, player INTEGER NOT NULL,"
  "  value TEXT NOT NULL, PRIMARY KEY (object, name, player));"
  "CREATE TABLE goals (player INTEGER NOT NULL, goal TEXT NOT NULL, PRIMARY KEY (player, goal));"
  "CREATE TABLE entries (player INTEGER NOT NULL, number INTEGER NOT NULL, fields TEXT NOT NULL,"
  "  PRIMARY KEY (player, number));"
  "CREATE TABLE replies (player INTEGER NOT NULL, call TEXT NOT NULL, reply TEXT NOT NULL,"
  "  UNIQUE (player, call));",
};

typedef struct
{
  const char *sql;
  CytValue *parameters;
} Write;

struct _CytStore
{
  sqlite3 *db; /* the writing thread's, while there is a batch in flight */
  GHashTable *statements;
  CytCommitFunc committed;
  gpointer user_data;

  GArray *queued;
  guint flush_source;
  guint64 n_handed_over, n_committed;
  gboolean has_failed;
};

static gboolean
set_error (const CytStore *self, GError **error)
{
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED, "%s: %s",
               sqlite3_db_filename (self->db, "main") ?: _ ("the database"),
               sqlite3_errmsg (self->db));
  return FALSE;
}

static gboolean
execute (const CytStore *self, const char *sql, GError **error)
{
  return sqlite3_exec (self->db, sql, NULL, NULL, NULL) == SQLITE_OK || set_error (self, error);
}

static sqlite3_stmt *
prepare (CytStore *self, const char *sql)
{
  sqlite3_stmt *statement = g_hash_table_lookup (self->statements, sql);

  if (statement == NULL && sqlite3_prepare_v2 (self->db, sql, -1, &statement, NULL) == SQLITE_OK)
    g_hash_table_insert (self->statements, (char *) sql, statement);
  return statement;
}

static CytValue *
read_row (sqlite3_stmt *statement)
{
  GPtrArray *columns = g_ptr_array_new ();

  for (int i = 0; i < sqlite3_column_count (statement); i++)
    g_ptr_array_add (
      columns, sqlite3_column_type (statement, i) == SQLITE_INTEGER
                 ? cyt_value_new_int (sqlite3_column_int64 (statement, i))
                 : cyt_value_new_string ((const char *) sqlite3_column_text (statement, i) ?: ""));
  return cyt_value_new_list_take (columns);
}

CytValue *
cyt_store_read (CytStore *self, const char *sql, GError **error)
{
  g_return_val_if_fail (self->n_handed_over == self->n_committed, NULL);

  g_autoptr (GPtrArray) rows = g_ptr_array_new_with_free_func ((GDestroyNotify) cyt_value_unref);
  sqlite3_stmt *statement = prepare (self, sql);
  int status = SQLITE_ERROR;

  while (statement != NULL && (status = sqlite3_step (statement)) == SQLITE_ROW)
    g_ptr_array_add (rows, read_row (statement));
  if (status != SQLITE_DONE)
    set_error (self, error);
  sqlite3_reset (statement);
  return status == SQLITE_DONE ? cyt_value_new_list_take (g_steal_pointer (&rows)) : NULL;
}

static gboolean
run_write (CytStore *self, const Write *write, GError **error)
{
  sqlite3_stmt *statement = prepare (self, write->sql);

  if (statement == NULL)
    return set_error (self, error);

  for (guint i = 0; i < cyt_value_get_length (write->parameters); i++)
    {
      const CytValue *value = cyt_value_get_item (write->parameters, i);

      if (cyt_value_is (value, CYT_VALUE_STRING))
        sqlite3_bind_text (statement, i + 1, cyt_value_get_string (value), -1, SQLITE_STATIC);
      else
        sqlite3_bind_int64 (statement, i + 1,
                            cyt_value_is (value, CYT_VALUE_OBJECT) ? cyt_value_get_object (value)
                                                                   : cyt_value_get_int (value));
    }

  gboolean done = sqlite3_step (statement) == SQLITE_DONE || set_error (self, error);

  sqlite3_reset (statement);
  return done;
}

static void
commit_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  CytStore *self = g_object_get_data (G_OBJECT (task), "store");
  const GArray *batch = data;
  GError *error = NULL;
  gboolean ok = execute (self, "BEGIN IMMEDIATE", &error);

  for (guint i = 0; ok && i < batch->len; i++)
    ok = run_write (self, &g_array_index (batch, Write, i), &error);

  if (ok && execute (self, "COMMIT", &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

static void
clear_write (gpointer data)
{
  cyt_value_unref (((Write *) data)->parameters);
}

static GArray *
new_batch (void)
{
  GArray *batch = g_array_new (FALSE, FALSE, sizeof (Write));

  g_array_set_clear_func (batch, clear_write);
  return batch;
}

static gboolean
is_busy (const CytStore *self)
{
  return self->flush_source != 0 || self->n_handed_over > self->n_committed;
}

static void queue_flush (CytStore *self);

static void
on_committed (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GError) error = NULL;
  CytStore *self = user_data;

  if (g_task_propagate_boolean (G_TASK (result), &error))
    self->n_committed++;
  else
    self->has_failed = TRUE;

  queue_flush (self);
  self->committed (error, self->user_data);
}

static gboolean
flush (gpointer user_data)
{
  CytStore *self = user_data;
  g_autoptr (GTask) task = g_task_new (NULL, NULL, on_committed, self);

  g_object_set_data (G_OBJECT (task), "store", self);
  g_task_set_task_data (task, self->queued, (GDestroyNotify) g_array_unref);
  self->queued = new_batch ();
  self->flush_source = 0;
  self->n_handed_over++;
  g_task_run_in_thread (task, commit_in_thread);
  return G_SOURCE_REMOVE;
}

static void
queue_flush (CytStore *self)
{
  if (!is_busy (self) && self->queued->len > 0)
    self->flush_source = g_idle_add_full (G_PRIORITY_DEFAULT, flush, self, NULL);
}

void
cyt_store_write (CytStore *self, const char *sql, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  Write write = { sql, cyt_value_pack_va (format, &args) };
  va_end (args);

  g_array_append_val (self->queued, write);
  queue_flush (self);
}

guint64
cyt_store_get_ticket (const CytStore *self)
{
  return self->n_handed_over + (self->queued->len > 0);
}

gboolean
cyt_store_is_committed (const CytStore *self, guint64 ticket)
{
  return ticket <= self->n_committed;
}

static gboolean
migrate (CytStore *self, const char *path, GError **error)
{
  g_autoptr (CytValue) rows = cyt_store_read (self, "PRAGMA user_version", error);
  gint64 version;

  if (rows == NULL || !cyt_value_unpack (cyt_value_get_item (rows, 0), "x", &version))
    return FALSE;
  if ((guint64) version > G_N_ELEMENTS (migrations))
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                   _ ("%s was written by a newer Cytosol. Update Cytosol to open it."), path);
      return FALSE;
    }
  if (!execute (self, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL", error))
    return FALSE;

  for (guint i = version; i < G_N_ELEMENTS (migrations); i++)
    {
      g_autofree char *sql =
        g_strdup_printf ("BEGIN; %s PRAGMA user_version = %u; COMMIT", migrations[i], i + 1);

      if (!execute (self, sql, error))
        return FALSE;
    }
  return TRUE;
}

static void
finalize_statement (gpointer statement)
{
  sqlite3_finalize (statement);
}

CytStore *
cyt_store_open (const char *path, CytCommitFunc committed, gpointer user_data, GError **error)
{
  CytStore *self = g_new (CytStore, 1);

  *self = (CytStore){ .statements = g_hash_table_new_full (NULL, NULL, NULL, finalize_statement),
                      .committed = committed,
                      .user_data = user_data,
                      .queued = new_batch () };
  if ((sqlite3_open (path, &self->db) == SQLITE_OK || set_error (self, error))
      && migrate (self, path, error))
    return self;

  cyt_store_close (self);
  return NULL;
}

gboolean
cyt_store_close (CytStore *self)
{
  while (is_busy (self) && !self->has_failed)
    g_main_context_iteration (NULL, TRUE);

  gboolean is_whole = !self->has_failed;

  g_hash_table_unref (self->statements);
  g_array_unref (self->queued);
  sqlite3_close (self->db);
  g_free (self);
  return is_whole;
}
