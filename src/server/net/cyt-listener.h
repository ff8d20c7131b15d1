/* A listening socket, for lines or for assets, that wraps each connection in TLS if it should. */

#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

typedef struct _CytListener CytListener;

/* The arguments are borrowed, and any handshake is done. */
typedef void (*CytAcceptFunc) (GIOStream *stream,
                               GSocketAddress *local,
                               GSocketAddress *remote,
                               gpointer user_data);

/* @certificate is NULL for no TLS, and @port is 0 for any. */
CytListener *cyt_listener_new (GInetAddress *address,
                               guint16 port,
                               GTlsCertificate *certificate,
                               CytAcceptFunc accept,
                               gpointer user_data,
                               GError **error);
void cyt_listener_free (CytListener *self);

guint16 cyt_listener_get_port (const CytListener *self);

G_END_DECLS
