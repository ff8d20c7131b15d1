/* The server for playing alone or hosting a class: a child process, which lets its owner in by a
 * secret made for this run. It stops when this process does, if not before. */

#pragma once

#include <gio/gio.h>

#include "wire/cyt-address.h"

G_BEGIN_DECLS

#define CYT_TYPE_LOCAL_SERVER (cyt_local_server_get_type ())
G_DECLARE_FINAL_TYPE (CytLocalServer, cyt_local_server, CYT, LOCAL_SERVER, GObject)

CytLocalServer *cyt_local_server_new (void);

/* Starts it, unless it is running. With a @class_folder it hosts that class for the network, and
 * with NULL it is for playing alone, on loopback. */
void cyt_local_server_start_async (CytLocalServer *self,
                                   const char *class_folder,
                                   GCancellable *cancellable,
                                   GAsyncReadyCallback callback,
                                   gpointer user_data);
/* Returns: (transfer none) */
const CytAddress *
cyt_local_server_start_finish (CytLocalServer *self, GAsyncResult *result, GError **error);

/* Frees its data folder for another window. */
void cyt_local_server_stop (CytLocalServer *self);

const char *cyt_local_server_get_secret (CytLocalServer *self);

G_END_DECLS
