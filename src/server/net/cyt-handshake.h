/* A server's side of TLS handshakes. GIO gives each one of the few threads that all its work
 * shares, so none begins until its peer has spoken, and one address has only some of them at once.
 */

#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

void cyt_handshake_async (GSocketConnection *socket,
                          const char *address,
                          GTlsCertificate *certificate,
                          GCancellable *cancellable,
                          GAsyncReadyCallback callback,
                          gpointer user_data);
/* Returns: (transfer full) (nullable): the TLS stream, unless it failed or was cancelled */
GIOStream *cyt_handshake_finish (GAsyncResult *result);

G_END_DECLS
