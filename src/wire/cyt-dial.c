#include "config.h"

#include "wire/cyt-dial.h"

#include <glib/gi18n-lib.h>
#include <stdlib.h>

#include "wire/cyt-class-code.h"
#include "wire/cyt-connection.h"
#include "wire/cyt-program.h"
#include "wire/cyt-value-text.h"

GIOStream *
cyt_dial_get_stream (GSocketConnection *connection)
{
  return G_IS_TCP_WRAPPER_CONNECTION (connection)
           ? g_tcp_wrapper_connection_get_base_io_stream (G_TCP_WRAPPER_CONNECTION (connection))
           : G_IO_STREAM (connection);
}

GTlsCertificate *
cyt_dial_get_certificate (GSocketConnection *connection)
{
  GIOStream *stream = cyt_dial_get_stream (connection);

  return G_IS_TLS_CONNECTION (stream)
           ? g_tls_connection_get_peer_certificate (G_TLS_CONNECTION (stream))
           : NULL;
}

char *
cyt_dial_get_class_code (GSocketConnection *connection)
{
  GTlsCertificate *certificate = cyt_dial_get_certificate (connection);

  return certificate != NULL ? cyt_class_code_for_certificate (certificate) : NULL;
}

static gboolean
accept_any_certificate (void)
{
  return TRUE;
}

static void
on_client_event (GSocketClient *client,
                 GSocketClientEvent event,
                 GSocketConnectable *connectable,
                 GIOStream *stream)
{
  if (event == G_SOCKET_CLIENT_CONNECTED)
    cyt_socket_tune_for_lines (g_socket_connection_get_socket (G_SOCKET_CONNECTION (stream)));
  else if (event == G_SOCKET_CLIENT_TLS_HANDSHAKING)
    g_signal_connect (stream, "accept-certificate", G_CALLBACK (accept_any_certificate), NULL);
}

static char *
explain (const CytAddress *address, const GError *error)
{
  if (error->domain == G_RESOLVER_ERROR)
    return g_strdup_printf (
      _ ("No computer called “%s” was found. Check the address for typing mistakes."),
      address->host);
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CONNECTION_REFUSED))
    return g_strdup_printf (
      _ (
        "No server is running on %s at port %u. Check the address, and ask whether the class has started."),
      address->host, address->port);
  if (error->domain == G_TLS_ERROR)
    return g_strdup_printf (
      _ (
        "%s would not make a secure connection. If it is a plain server, begin the address with moo://."),
      address->host);
  return g_strdup_printf (
    _ ("%s could not be reached (%s). Check that you are on the same network."), address->host,
    error->message);
}

static void
on_connected (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  const CytAddress *address = g_task_get_task_data (task);
  g_autoptr (GError) error = NULL;
  g_autoptr (GSocketConnection) connection =
    g_socket_client_connect_finish (G_SOCKET_CLIENT (source), result, &error);
  g_autofree char *words = connection == NULL ? explain (address, error) : NULL;
  g_autofree char *code = connection != NULL ? cyt_dial_get_class_code (connection) : NULL;

  if (connection == NULL)
    g_task_return_new_error (task, error->domain, error->code, "%s", words);
  else if (address->code != NULL ? g_strcmp0 (code, address->code) != 0
                                 : address->tls && code == NULL)
    g_task_return_new_error (
      task, CYT_WIRE_ERROR, CYT_WIRE_ERROR_CERTIFICATE,
      _ (
        "This server does not have the class code that you gave, so no password was sent. Ask your teacher for the address and code."));
  else
    g_task_return_pointer (task, g_steal_pointer (&connection), g_object_unref);
}

void
cyt_dial_async (const CytAddress *address,
                guint timeout_seconds,
                GCancellable *cancellable,
                GAsyncReadyCallback callback,
                gpointer user_data)
{
  g_autoptr (GSocketClient) client = g_socket_client_new ();
  g_autoptr (GSocketConnectable) server = g_network_address_new (address->host, address->port);
  GTask *task = g_task_new (NULL, cancellable, callback, user_data);

  g_task_set_task_data (task, cyt_address_copy (address), (GDestroyNotify) cyt_address_free);
  /* A class is on the local network, where a school's web proxy cannot reach. */
  g_socket_client_set_enable_proxy (client, FALSE);
  g_socket_client_set_tls (client, address->tls);
  g_socket_client_set_timeout (client, timeout_seconds);
  g_signal_connect (client, "event", G_CALLBACK (on_client_event), NULL);
  g_socket_client_connect_async (client, server, cancellable, on_connected, task);
}

GSocketConnection *
cyt_dial_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}

const char *
cyt_dial_get_password (const CytAddress *address)
{
  if (address->tls && address->code == NULL)
    exit (cyt_program_misuse (_ ("add ?code= and the class code to the address")));
  if (cyt_address_is_exposed (address))
    g_printerr (_ ("moo:// is not encrypted: anyone on the network can read your password.\n"));

  const char *password = cyt_program_get_password ();

  if (password == NULL)
    exit (cyt_program_misuse (_ ("set CYTOSOL_PASSWORD")));
  return password;
}
