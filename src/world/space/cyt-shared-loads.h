/* Fetches and decodes a URI once, however many ask for it at a time or still hold the result.
 * The fetch is cancelled when the last of those who wait for it is. */

#pragma once

#include "assets/cyt-assets.h"

G_BEGIN_DECLS

/* Runs in a thread, and takes @bytes. An error's message names the file. */
typedef gpointer (*CytDecodeFunc) (GBytes *bytes, const char *uri, GError **error);

#define CYT_TYPE_SHARED_LOADS (cyt_shared_loads_get_type ())
G_DECLARE_FINAL_TYPE (CytSharedLoads, cyt_shared_loads, CYT, SHARED_LOADS, GObject)

CytSharedLoads *cyt_shared_loads_new (CytAssets *assets, CytDecodeFunc decode, gsize max_size);

void cyt_shared_loads_get_async (CytSharedLoads *self,
                                 const char *uri,
                                 const char *referrer,
                                 GCancellable *cancellable,
                                 GAsyncReadyCallback callback,
                                 gpointer user_data);
/* Returns: (transfer full): the GObject that the decoder made */
gpointer cyt_shared_loads_get_finish (CytSharedLoads *self, GAsyncResult *result, GError **error);

/* Puts the file's name before *@error's message. */
void cyt_prefix_error_with_uri (GError **error, const char *uri);

G_END_DECLS
