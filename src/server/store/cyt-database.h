/* SQLite itself: the tables, and statements whose errors name the file. */

#pragma once

#include <gio/gio.h>
#include <sqlite3.h>

#include "wire/cyt-value.h"

G_BEGIN_DECLS

G_DEFINE_AUTOPTR_CLEANUP_FUNC (sqlite3, sqlite3_close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (sqlite3_stmt, sqlite3_finalize)

/* Makes it if need be, and brings its tables up to date. */
sqlite3 *cyt_database_open (const char *path, GError **error);
sqlite3 *cyt_database_open_to_read (const char *path, GError **error);
/* Copies it as it is at one moment, even while a server writes to it. */
gboolean cyt_database_copy (const char *path, const char *destination, GError **error);

/* Sets @error to the last one. Returns: FALSE */
gboolean cyt_database_fail (sqlite3 *db, GError **error);
gboolean cyt_database_execute (sqlite3 *db, const char *sql, GError **error);
sqlite3_stmt *cyt_database_prepare (sqlite3 *db, const char *sql, GError **error);
/* @parameters must outlive the use of the statement. */
void cyt_database_bind (sqlite3_stmt *statement, const CytValue *parameters);

G_END_DECLS
