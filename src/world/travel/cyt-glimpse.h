/* Asks a linked server, with no login, which files a place there is made of. */

#pragma once

#include "assets/cyt-assets.h"
#include "wire/cyt-address.h"

G_BEGIN_DECLS

/* @pass is from the server that the player is on. */
void cyt_glimpse_async (const CytAddress *address,
                        const char *pass,
                        CytAssets *assets,
                        GCancellable *cancellable,
                        GAsyncReadyCallback callback,
                        gpointer user_data);
/* Returns: (nullable): their URIs, which the assets may now fetch; NULL if cancelled or not told */
GPtrArray *cyt_glimpse_finish (GAsyncResult *result);

G_END_DECLS
