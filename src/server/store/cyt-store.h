/* The class's SQLite database.
 *
 * Writes are queued, and those of one turn of the main loop are committed together on another
 * thread. Each batch has a ticket, so that news of a change can wait until the change is safe.
 */

#pragma once

#include <gio/gio.h>

#include "wire/cyt-value.h"

G_BEGIN_DECLS

#define CYT_STORE_FILE_NAME "class.sqlite"

typedef struct _CytStore CytStore;

typedef struct
{
  void (*committed) (gpointer user_data);
  /* All that was not committed is lost, and writes are dropped until cyt_store_resume(). */
  void (*failed) (const GError *error, gpointer user_data);
  /* After a failure, a trial write has worked. */
  void (*recovered) (gpointer user_data);
} CytStoreHandlers;

/* With no @folder it is empty, and drops all writes. @handlers may be NULL. */
CytStore *cyt_store_open (const char *folder,
                          const CytStoreHandlers *handlers,
                          gpointer user_data,
                          GError **error);
/* Reads the store as it is at one moment, even while a server has it, and drops all writes. */
CytStore *cyt_store_open_to_read (const char *folder, GError **error);
void cyt_store_close (CytStore *self);
/* Waits for the disk. Returns: whether everything that was queued is stored */
gboolean cyt_store_finish (CytStore *self, GError **error);

gboolean cyt_store_can_save (const CytStore *self);
void cyt_store_resume (CytStore *self);

/* Parameters are as for cyt_value_pack(). Objects are bound as integers. @sql must be a literal. */
void cyt_store_write (CytStore *self, const char *sql, const char *format, ...);
/* @bytes is the last parameter. */
void
cyt_store_write_bytes (CytStore *self, const char *sql, GBytes *bytes, const char *format, ...);

/* After the writes so far, leaves no trace in the files of anything that has been deleted. */
void cyt_store_scrub (CytStore *self);

typedef void (*CytRowFunc) (gpointer user_data, CytValue *const *row);

/* This waits for the disk, so it is for starting up. @columns has a letter for each: x for an
 * integer, s for a string, and v for a value as it is written on the wire. */
gboolean cyt_store_read (CytStore *self,
                         const char *sql,
                         const char *columns,
                         CytRowFunc read,
                         gpointer user_data,
                         GError **error);
/* Reads the first column of the first committed row, in a thread. */
void cyt_store_read_bytes_async (CytStore *self,
                                 const char *sql,
                                 CytValue *parameters,
                                 GCancellable *cancellable,
                                 GAsyncReadyCallback callback,
                                 gpointer user_data);
GBytes *cyt_store_read_bytes_finish (GAsyncResult *result, GError **error);

/* Returns: the ticket that covers every write so far */
guint64 cyt_store_get_ticket (const CytStore *self);
gboolean cyt_store_is_committed (const CytStore *self, guint64 ticket);

G_END_DECLS
