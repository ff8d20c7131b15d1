/* Serves a world's public files over HTTP: its models, pictures and sounds, and the .js files
 * under scripts/ that its Script nodes use. Nothing else in the folder can be had. */

#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

typedef struct _CytAssetServer CytAssetServer;

/* If @port is taken it uses another. With a @certificate it speaks HTTPS. */
CytAssetServer *cyt_asset_server_new (const char *folder,
                                      GInetAddress *address,
                                      guint16 port,
                                      GTlsCertificate *certificate,
                                      GError **error);
void cyt_asset_server_free (CytAssetServer *self);

/* Returns: the base URL, for a client that knows this computer as @host */
char *cyt_asset_server_get_base (const CytAssetServer *self, const char *host);

/* Whether it would serve the file at @path within its folder. */
gboolean cyt_asset_server_has (const CytAssetServer *self, const char *path);

G_END_DECLS
