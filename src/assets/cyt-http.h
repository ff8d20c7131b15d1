/* Requests through libsoup, cached on disk and revalidated on every use. */

#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

#define CYT_TYPE_HTTP (cyt_http_get_type ())
G_DECLARE_FINAL_TYPE (CytHttp, cyt_http, CYT, HTTP, GObject)

/* @pins has, by origin, the certificates to accept though no authority vouches for them. More may
 * be added later. */
CytHttp *cyt_http_new (gboolean may_use_proxy, GHashTable *pins);

/* With a @body it is a POST. It follows no redirect, since each new address must pass the origin
 * rules. */
void cyt_http_send_async (CytHttp *self,
                          const char *uri,
                          GBytes *body,
                          gsize max_size,
                          GCancellable *cancellable,
                          GAsyncReadyCallback callback,
                          gpointer user_data);
/* Returns: (nullable): the body; or NULL and either *@redirect or an error */
GBytes *cyt_http_send_finish (CytHttp *self, GAsyncResult *result, char **redirect, GError **error);

G_END_DECLS
