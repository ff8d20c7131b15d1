/* One running server: its store, realm, listening sockets and clients. */

#pragma once

#include <gio/gio.h>

#include "discovery/cyt-beacon.h"
#include "server/net/cyt-asset-server.h"
#include "server/net/cyt-listener.h"
#include "server/net/cyt-throttle.h"
#include "server/players/cyt-player.h"

G_BEGIN_DECLS

typedef struct _CytPrivateFiles CytPrivateFiles;

typedef struct
{
  const char *data_folder;
  const char *world_folder;
  GInetSocketAddress *address;
  gboolean is_plain, is_open, allows_guests;
  /* Nullable: the password of the program that started this one. It is the teacher's if hosting,
   * and otherwise the only one, which lets in any name. */
  const char *owner_secret;
  gboolean is_hosting;
  const char *certificate_file, *key_file; /* nullable: the school's own */
  int patience;                            /* the seconds for which a client may be silent */
} CytServerOptions;

typedef struct
{
  CytServerOptions options;
  GMainLoop *loop; /* it is quit to stop the server */
  int folder_lock;
  gint64 started_at;

  CytStore *store;
  CytRealm *realm; /* NULL only if it could not be started again, and the server is stopping */
  GTlsCertificate *certificate; /* NULL when plain */
  CytListener *listener;
  CytAssetServer *assets;
  CytPrivateFiles *files;
  CytThrottle *throttle;
  CytBeacon *beacon; /* nullable */
  char *announced_title;
  GPtrArray *peers; /* of CytPeer: the servers that it is linked to */

  GHashTable *clients;
  guint sweep_source, restart_source;
  gboolean has_recovered;
  GPtrArray *next_peers; /* nullable: as a reload has read them */
} CytServer;

/* What @options points to must outlive it. */
CytServer *cyt_server_new (const CytServerOptions *options, GMainLoop *loop, GError **error);
/* Says goodbye to the clients. Returns: whether it ran to the end, and everything was stored */
gboolean cyt_server_free (CytServer *self);

/* Reads the world's files again, unless they have a fault. Clients are cut off, and come back. */
gboolean cyt_server_reload (CytServer *self, GError **error);

G_END_DECLS
