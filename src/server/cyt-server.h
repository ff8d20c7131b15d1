/* One running server: its store, realm, listening sockets and clients. */

#pragma once

#include <gio/gio.h>

#include "server/net/cyt-asset-server.h"
#include "server/net/cyt-listener.h"
#include "server/objects/cyt-player.h"

G_BEGIN_DECLS

typedef struct
{
  const char *data_folder;
  const char *world_folder;
  GInetSocketAddress *address;
  gboolean is_plain, is_open, allows_guests;
  const char *solo_secret; /* nullable: the one password, which lets in any name */
} CytServerOptions;

typedef struct
{
  CytServerOptions options;
  GMainLoop *loop; /* it is quit if the store fails */
  int folder_lock;

  CytStore *store;
  CytRealm *realm;
  GTlsCertificate *certificate; /* NULL when plain */
  CytListener *listener;
  CytAssetServer *assets;

  GHashTable *clients;
  guint save_source;
} CytServer;

/* What @options points to must outlive it. */
CytServer *cyt_server_new (const CytServerOptions *options, GMainLoop *loop, GError **error);
/* Says goodbye to the clients. Returns: whether everything was stored */
gboolean cyt_server_free (CytServer *self);

G_END_DECLS
