/* Serves a world's public files over HTTP: its models, pictures and sounds, and the .js files
 * under scripts/ that its Script nodes use. Nothing else in the folder can be had. */

#pragma once

#include <libsoup/soup.h>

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

/* Returns: (transfer none) (nullable): a file that is not on the disk */
typedef GBytes *(*CytAssetLookupFunc) (const char *path, gpointer user_data);

void
cyt_asset_server_set_lookup (CytAssetServer *self, CytAssetLookupFunc lookup, gpointer user_data);
/* Answers with the file at the whole @path, public or not. */
void
cyt_asset_server_send (const CytAssetServer *self, SoupServerMessage *message, const char *path);

/* Whether the world's folder itself has a public file at @path. */
gboolean cyt_asset_server_has_own (const CytAssetServer *self, const char *path);
/* Whether it would serve one there, which may also be dropped in or from the builders' kit. */
gboolean cyt_asset_server_has (const CytAssetServer *self, const char *path);

/* For other handlers. A request's body is thrown away unless an early handler asks to keep it. */
SoupServer *cyt_asset_server_get_soup (const CytAssetServer *self);

/* Leaves a request to be answered later. Returns: a reference, for cyt_http_answer() to take */
SoupServerMessage *cyt_http_hold (SoupServerMessage *message);
/* The client may have hung up meanwhile. @body may be NULL. */
void cyt_http_answer (SoupServerMessage *message, guint status, GBytes *body);
/* Takes a request's connection away from libsoup, and @message may go with it.
 * Returns: the stream as it was accepted */
GIOStream *cyt_http_take_stream (SoupServerMessage *message);

G_END_DECLS
