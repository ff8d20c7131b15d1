#include "server/net/cyt-listener.h"

#include <sys/resource.h>

#include "server/cyt-tally.h"
#include "server/net/cyt-handshake.h"
#include "wire/cyt-connection.h"

/* A whole class may connect at once. */
#define BACKLOG 1024
/* On both ports together. A whole school may be behind one address. */
#define MAX_SOCKETS_PER_ADDRESS 4000
/* For the database, the world's files and the script workers. */
#define SPARE_DESCRIPTORS 100

struct _CytListener
{
  GSocketService *service;
  GTlsCertificate *certificate;
  CytAcceptFunc accept;
  gpointer user_data;
  guint16 port;
  GCancellable *cancellable;
};

/* Descriptors are given out from the lowest, so a high one shows that few are left. Were the last
 * used, GSocketService would spin on the failure. */
static gboolean
has_descriptors_left (GSocket *socket)
{
  struct rlimit limit;

  return getrlimit (RLIMIT_NOFILE, &limit) != 0
         || (rlim_t) g_socket_get_fd (socket) + SPARE_DESCRIPTORS < limit.rlim_cur;
}

/* Returns: whether its address has room for it */
static gboolean
count_in (GSocketConnection *socket, GInetAddress *address, const char *name)
{
  static CytTally *sockets;

  sockets = sockets ?: cyt_tally_new ();
  return cyt_tally_hold (sockets, name, socket) <= MAX_SOCKETS_PER_ADDRESS
         || g_inet_address_get_is_loopback (address);
}

static void
hand_over (const CytListener *self, GSocketConnection *socket, GIOStream *stream)
{
  g_autoptr (GSocketAddress) local = g_socket_connection_get_local_address (socket, NULL);
  g_autoptr (GSocketAddress) remote = g_socket_connection_get_remote_address (socket, NULL);

  if (local != NULL && remote != NULL)
    self->accept (stream, local, remote, self->user_data);
}

static void
on_handshake (GObject *socket, GAsyncResult *result, gpointer self)
{
  g_autoptr (GIOStream) stream = cyt_handshake_finish (result);

  if (stream != NULL)
    hand_over (self, G_SOCKET_CONNECTION (socket), stream);
}

static gboolean
on_incoming (CytListener *self, GSocketConnection *socket)
{
  g_autoptr (GSocketAddress) remote = g_socket_connection_get_remote_address (socket, NULL);

  if (remote == NULL || !has_descriptors_left (g_socket_connection_get_socket (socket)))
    return TRUE;

  GInetAddress *address = g_inet_socket_address_get_address (G_INET_SOCKET_ADDRESS (remote));
  g_autofree char *name = g_inet_address_to_string (address);

  if (!count_in (socket, address, name))
    return TRUE;

  cyt_socket_tune_for_lines (g_socket_connection_get_socket (socket));
  if (self->certificate != NULL)
    cyt_handshake_async (socket, name, self->certificate, self->cancellable, on_handshake, self);
  else
    hand_over (self, socket, G_IO_STREAM (socket));
  return TRUE;
}

CytListener *
cyt_listener_new (GInetAddress *address,
                  guint16 port,
                  GTlsCertificate *certificate,
                  CytAcceptFunc accept,
                  gpointer user_data,
                  GError **error)
{
  g_autoptr (GSocketService) service = g_socket_service_new ();
  g_autoptr (GSocketAddress) wanted = g_inet_socket_address_new (address, port);
  g_autoptr (GSocketAddress) bound = NULL;

  g_socket_listener_set_backlog (G_SOCKET_LISTENER (service), BACKLOG);
  if (!g_socket_listener_add_address (G_SOCKET_LISTENER (service), wanted, G_SOCKET_TYPE_STREAM,
                                      G_SOCKET_PROTOCOL_TCP, NULL, &bound, error))
    return NULL;

  CytListener *self = g_new (CytListener, 1);

  *self = (CytListener){ g_steal_pointer (&service),
                         certificate,
                         accept,
                         user_data,
                         g_inet_socket_address_get_port (G_INET_SOCKET_ADDRESS (bound)),
                         g_cancellable_new () };
  g_signal_connect_swapped (self->service, "incoming", G_CALLBACK (on_incoming), self);
  return self;
}

void
cyt_listener_free (CytListener *self)
{
  g_cancellable_cancel (self->cancellable);
  g_object_unref (self->cancellable);
  g_socket_service_stop (self->service);
  g_signal_handlers_disconnect_by_data (self->service, self);
  g_socket_listener_close (G_SOCKET_LISTENER (self->service));
  g_object_unref (self->service);
  g_free (self);
}

guint16
cyt_listener_get_port (const CytListener *self)
{
  return self->port;
}
