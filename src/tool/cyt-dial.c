#include "config.h"

#include "tool/cyt-dial.h"

#include <glib/gi18n.h>
#include <stdlib.h>
#include <unistd.h>

#include "wire/cyt-class-code.h"
#include "wire/cyt-connection.h"
#include "wire/cyt-program.h"

GIOStream *
cyt_dial_get_stream (GSocketConnection *connection)
{
  return G_IS_TCP_WRAPPER_CONNECTION (connection)
           ? g_tcp_wrapper_connection_get_base_io_stream (G_TCP_WRAPPER_CONNECTION (connection))
           : G_IO_STREAM (connection);
}

char *
cyt_dial_get_class_code (GSocketConnection *connection)
{
  GIOStream *stream = cyt_dial_get_stream (connection);

  return G_IS_TLS_CONNECTION (stream) ? cyt_class_code_for_certificate (
           g_tls_connection_get_peer_certificate (G_TLS_CONNECTION (stream)))
                                      : NULL;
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

static void
on_connected (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  const char *wanted_code = g_task_get_task_data (task);
  GError *error = NULL;
  g_autoptr (GSocketConnection) connection =
    g_socket_client_connect_finish (G_SOCKET_CLIENT (source), result, &error);

  if (connection == NULL)
    {
      if (error->domain == G_TLS_ERROR)
        g_prefix_error (
          &error, _ ("no secure connection; for a plain server, begin the address with moo://. "));
      g_task_return_error (task, error);
      return;
    }

  g_autofree char *code = cyt_dial_get_class_code (connection);

  if (wanted_code != NULL && g_strcmp0 (code, wanted_code) != 0)
    g_task_return_new_error (task, G_IO_ERROR, G_IO_ERROR_FAILED,
                             _ ("the server there has another class code"));
  else
    g_task_return_pointer (task, g_steal_pointer (&connection), g_object_unref);
}

void
cyt_dial_async (const CytAddress *address,
                guint timeout_seconds,
                GAsyncReadyCallback callback,
                gpointer user_data)
{
  g_autoptr (GSocketClient) client = g_socket_client_new ();
  g_autoptr (GSocketConnectable) server = g_network_address_new (address->host, address->port);
  GTask *task = g_task_new (NULL, NULL, callback, user_data);

  g_task_set_task_data (task, g_strdup (address->code), g_free);
  g_socket_client_set_enable_proxy (client, FALSE);
  g_socket_client_set_tls (client, address->tls);
  g_socket_client_set_timeout (client, timeout_seconds);
  g_signal_connect (client, "event", G_CALLBACK (on_client_event), NULL);
  g_socket_client_connect_async (client, server, NULL, on_connected, task);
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

  const char *password = g_getenv ("CYTOSOL_PASSWORD")
                           ?: isatty (STDIN_FILENO) ? getpass (_ ("Password: "))
                                                    : NULL;

  if (password == NULL)
    exit (cyt_program_misuse (_ ("set CYTOSOL_PASSWORD")));
  return password;
}
