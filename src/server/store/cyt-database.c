#include "config.h"

#include "server/store/cyt-database.h"

#include <glib/gi18n.h>

#define BUSY_TIMEOUT_MS 5000

/* A database's user_version is the number of these that it has had. Only ever append.
 * "value", "fields", "arguments" and "reply" hold values as they are written on the wire. */
static const char *const migrations[] = {
  "CREATE TABLE last_id (id INTEGER NOT NULL); INSERT INTO last_id VALUES (0);"
  "CREATE TABLE objects (id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE);"
  "CREATE TABLE clones (id INTEGER PRIMARY KEY, parent INTEGER NOT NULL, owner INTEGER NOT NULL);"
  "CREATE TABLE accounts (player INTEGER PRIMARY KEY, name TEXT NOT NULL, password TEXT NOT NULL,"
  "  is_wizard INTEGER NOT NULL);"
  "CREATE TABLE properties (object INTEGER NOT NULL, name TEXT NOT NULL, player INTEGER NOT NULL,"
  "  value TEXT NOT NULL, PRIMARY KEY (object, name, player));"
  "CREATE TABLE interests (observer INTEGER NOT NULL, object INTEGER NOT NULL,"
  "  PRIMARY KEY (observer, object));"
  "CREATE TABLE timers (object INTEGER NOT NULL, verb TEXT NOT NULL, player INTEGER NOT NULL,"
  "  due INTEGER NOT NULL, arguments TEXT NOT NULL, PRIMARY KEY (object, verb, player));"
  "CREATE TABLE goals (player INTEGER NOT NULL, world TEXT NOT NULL, goal TEXT NOT NULL,"
  "  fields TEXT NOT NULL, UNIQUE (player, world, goal));"
  "CREATE TABLE entries (player INTEGER NOT NULL, entry TEXT NOT NULL, fields TEXT NOT NULL,"
  "  UNIQUE (player, entry));"
  "CREATE TABLE files (player INTEGER NOT NULL, name TEXT NOT NULL, content BLOB NOT NULL,"
  "  UNIQUE (player, name));"
  "CREATE TABLE replies (player INTEGER NOT NULL, call TEXT NOT NULL, reply TEXT NOT NULL,"
  "  UNIQUE (player, call));"
  "CREATE TABLE edits (world TEXT NOT NULL, key TEXT NOT NULL, fields TEXT NOT NULL,"
  "  UNIQUE (world, key));"
  "CREATE TABLE dropped (world TEXT NOT NULL, path TEXT NOT NULL, content TEXT NOT NULL,"
  "  UNIQUE (world, path));"
  "CREATE TABLE trial (id INTEGER PRIMARY KEY, content BLOB);",
};

gboolean
cyt_database_fail (sqlite3 *db, GError **error)
{
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED, "%s: %s",
               sqlite3_db_filename (db, "main") ?: _ ("the database"), sqlite3_errmsg (db));
  return FALSE;
}

gboolean
cyt_database_execute (sqlite3 *db, const char *sql, GError **error)
{
  return sqlite3_exec (db, sql, NULL, NULL, NULL) == SQLITE_OK || cyt_database_fail (db, error);
}

sqlite3_stmt *
cyt_database_prepare (sqlite3 *db, const char *sql, GError **error)
{
  sqlite3_stmt *statement = NULL;

  if (sqlite3_prepare_v2 (db, sql, -1, &statement, NULL) != SQLITE_OK)
    cyt_database_fail (db, error);
  return statement;
}

void
cyt_database_bind (sqlite3_stmt *statement, const CytValue *parameters)
{
  for (guint i = 0; i < cyt_value_get_length (parameters); i++)
    {
      const CytValue *value = cyt_value_get_item (parameters, i);

      if (cyt_value_is (value, CYT_VALUE_STRING))
        sqlite3_bind_text (statement, i + 1, cyt_value_get_string (value), -1, SQLITE_STATIC);
      else if (cyt_value_is (value, CYT_VALUE_FLOAT))
        sqlite3_bind_double (statement, i + 1, cyt_value_get_float (value));
      else
        sqlite3_bind_int64 (statement, i + 1,
                            cyt_value_is (value, CYT_VALUE_OBJECT) ? cyt_value_get_object (value)
                                                                   : cyt_value_get_int (value));
    }
}

static sqlite3 *
open_with (const char *path, int flags, GError **error)
{
  g_autoptr (sqlite3) db = NULL;

  if (sqlite3_open_v2 (path, &db, flags, NULL) == SQLITE_OK
      && sqlite3_busy_timeout (db, BUSY_TIMEOUT_MS) == SQLITE_OK)
    return g_steal_pointer (&db);

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED, "%s: %s", path, sqlite3_errmsg (db));
  return NULL;
}

static gboolean
migrate (sqlite3 *db, const char *path, GError **error)
{
  g_autoptr (sqlite3_stmt) query = cyt_database_prepare (db, "PRAGMA user_version", error);

  if (query == NULL || (sqlite3_step (query) != SQLITE_ROW && !cyt_database_fail (db, error)))
    return FALSE;

  guint version = sqlite3_column_int (query, 0);

  sqlite3_reset (query);
  if (version > G_N_ELEMENTS (migrations))
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                   _ ("%s was written by a newer Cytosol. Update Cytosol to open it."), path);
      return FALSE;
    }
  if (!cyt_database_execute (
        db, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON",
        error))
    return FALSE;

  for (guint i = version; i < G_N_ELEMENTS (migrations); i++)
    {
      g_autofree char *sql =
        g_strdup_printf ("BEGIN; %s PRAGMA user_version = %u; COMMIT", migrations[i], i + 1);

      if (!cyt_database_execute (db, sql, error))
        return FALSE;
    }
  return TRUE;
}

/* Writing to a damaged file would bury what can still be saved from it. */
static gboolean
check (sqlite3 *db, const char *path, GError **error)
{
  g_autoptr (sqlite3_stmt) query = cyt_database_prepare (db, "PRAGMA quick_check (1)", NULL);
  int status = query != NULL ? sqlite3_step (query) : sqlite3_errcode (db);

  if (status == SQLITE_ROW && g_strcmp0 ((const char *) sqlite3_column_text (query, 0), "ok") == 0)
    return TRUE;
  if (status != SQLITE_ROW && status != SQLITE_CORRUPT && status != SQLITE_NOTADB)
    return cyt_database_fail (db, error);

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
               _ ("%s is damaged, and has been left as it is. Use a backup of the class."), path);
  return FALSE;
}

sqlite3 *
cyt_database_open (const char *path, GError **error)
{
  g_autoptr (sqlite3) db = open_with (path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, error);

  return db != NULL && check (db, path, error) && migrate (db, path, error) ? g_steal_pointer (&db)
                                                                            : NULL;
}

sqlite3 *
cyt_database_open_to_read (const char *path, GError **error)
{
  return open_with (path, SQLITE_OPEN_READONLY, error);
}

gboolean
cyt_database_copy (const char *path, const char *destination, GError **error)
{
  g_autoptr (sqlite3) from = cyt_database_open_to_read (path, error);
  g_autoptr (sqlite3) to =
    from != NULL ? open_with (destination, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, error)
                 : NULL;

  if (to == NULL)
    return FALSE;

  /* In one step it is one transaction at each end, so the copy is whole or empty. */
  sqlite3_backup *backup = sqlite3_backup_init (to, "main", from, "main");
  int status = backup != NULL ? sqlite3_backup_step (backup, -1) : SQLITE_ERROR;

  return (sqlite3_backup_finish (backup) == SQLITE_OK && status == SQLITE_DONE)
         || cyt_database_fail (to, error);
}
