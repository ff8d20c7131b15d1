/* The class's SQLite database.
 *
 * Writes are queued, and those of one turn of the main loop are committed together on another
 * thread. Each batch has a ticket, so that news of a change can wait until the change is safe.
 */

#pragma once

#include <gio/gio.h>

#include "wire/cyt-value.h"

G_BEGIN_DECLS

typedef struct _CytStore CytStore;

/* Called after each batch. After an error nothing more is committed. */
typedef void (*CytCommitFunc) (const GError *error, gpointer user_data);

CytStore *
cyt_store_open (const char *path, CytCommitFunc committed, gpointer user_data, GError **error);
/* Commits what is queued first. Returns: whether everything that was ever queued is stored */
gboolean cyt_store_close (CytStore *self);

/* Parameters are as for cyt_value_pack(). Objects are bound as integers. @sql must be a literal. */
void cyt_store_write (CytStore *self, const char *sql, const char *format, ...);

/* Reads wait for the disk, so they are for start-up only.
 * Returns: a list of rows, each a list of integers and strings */
CytValue *cyt_store_read (CytStore *self, const char *sql, GError **error);

/* Returns: the ticket that covers every write so far */
guint64 cyt_store_get_ticket (const CytStore *self);
gboolean cyt_store_is_committed (const CytStore *self, guint64 ticket);

G_END_DECLS
