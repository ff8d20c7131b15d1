#include "server/net/cyt-listener.h"

#include "wire/cyt-connection.h"

/* A whole class may connect at once. */
#define BACKLOG 1024

struct _CytListener
{
  GSocketService *service;
  GTlsCertificate *certificate;
  CytAcceptFunc accept;
  gpointer user_data;
  guint16 port;
};

static gboolean
on_incoming (CytListener *self, GSocketConnection *socket)
{
  g_autoptr (GSocketAddress) local = g_socket_connection_get_local_address (socket, NULL);
  g_autoptr (GSocketAddress) remote = g_socket_connection_get_remote_address (socket, NULL);
  g_autoptr (GIOStream) stream =
    self->certificate != NULL
      ? g_tls_server_connection_new (G_IO_STREAM (socket), self->certificate, NULL)
      : g_object_ref (G_IO_STREAM (socket));

  cyt_socket_tune_for_lines (g_socket_connection_get_socket (socket));
  if (local != NULL && remote != NULL && stream != NULL)
    self->accept (stream, local, remote, self->user_data);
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

  *self = (CytListener){ g_steal_pointer (&service), certificate, accept, user_data,
                         g_inet_socket_address_get_port (G_INET_SOCKET_ADDRESS (bound)) };
  g_signal_connect_swapped (self->service, "incoming", G_CALLBACK (on_incoming), self);
  return self;
}

void
cyt_listener_free (CytListener *self)
{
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
