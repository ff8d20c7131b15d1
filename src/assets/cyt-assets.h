/* URIs to bytes, for one world and under that world's rules.
 *
 * Signals:
 *   file-wanted (GFile *file)   a local file is about to be read
 */

#pragma once

#include "assets/cyt-origins.h"

G_BEGIN_DECLS

#define CYT_TYPE_ASSETS (cyt_assets_get_type ())
G_DECLARE_FINAL_TYPE (CytAssets, cyt_assets, CYT, ASSETS, GObject)

/* At first it may fetch nothing. */
CytAssets *cyt_assets_new (void);

CytOrigins *cyt_assets_get_origins (CytAssets *self);
/* For a world that the user opened from disk, and never for one from a server. */
void cyt_assets_allow_files (CytAssets *self);

/* Allows the origin of a class's own files, which like the class itself is reached by no proxy. It
 * must be on the server's host, by the name that was dialled or by @peer, the address that
 * this led to. Returns: whether it is */
gboolean
cyt_assets_add_home (CytAssets *self, const char *base, const char *host, const char *peer);
/* Accepts @certificate, which may be NULL, from the origin of @base alone. */
void cyt_assets_trust (CytAssets *self, const char *base, GTlsCertificate *certificate);

/* Whether @uri is a web address, or a local file that exists and that @referrer may name. */
gboolean cyt_assets_may_lead_somewhere (CytAssets *self, const char *uri, const char *referrer);

/* @referrer is the URI of the file that names @uri, or NULL. Only a local file may name another. */
void cyt_assets_fetch_async (CytAssets *self,
                             const char *uri,
                             const char *referrer,
                             gsize max_size,
                             GCancellable *cancellable,
                             GAsyncReadyCallback callback,
                             gpointer user_data);
/* Sends @body to a web address that the same rules allow. Finish it as a fetch. */
void cyt_assets_post_async (CytAssets *self,
                            const char *uri,
                            GBytes *body,
                            GCancellable *cancellable,
                            GAsyncReadyCallback callback,
                            gpointer user_data);
/* An error's message is the cause alone, without the URI. */
GBytes *cyt_assets_fetch_finish (CytAssets *self, GAsyncResult *result, GError **error);

G_END_DECLS
