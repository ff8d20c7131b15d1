/* cytosol-tool status. It sends no password, so it can go to any server unconfirmed. */

#include "config.h"

#include <glib/gi18n.h>
#include <stdlib.h>
#include <string.h>

#include "tool/cyt-tool.h"
#include "wire/cyt-address.h"
#include "wire/cyt-class-code.h"
#include "wire/cyt-connection.h"
#include "wire/cyt-message.h"

#define TIMEOUT_SECONDS 5

typedef struct
{
  JsonObject *result;
  gboolean is_up, is_over;
} Query;

static gboolean
accept_any_certificate (void)
{
  return TRUE;
}

static void
on_client_event (GSocketClient *client,
                 GSocketClientEvent event,
                 GSocketConnectable *connectable,
                 GIOStream *stream,
                 JsonObject *result)
{
  if (event == G_SOCKET_CLIENT_TLS_HANDSHAKING)
    g_signal_connect (stream, "accept-certificate", G_CALLBACK (accept_any_certificate), NULL);

  if (event == G_SOCKET_CLIENT_TLS_HANDSHAKED)
    {
      g_autofree char *code = cyt_class_code_for_certificate (
        g_tls_connection_get_peer_certificate (G_TLS_CONNECTION (stream)));

      json_object_set_string_member (result, "code", code);
    }
}

/* A MOO knows no "status", but its banner shows that it is up. */
static void
on_line (Query *self, const char *line)
{
  g_auto (CytMessage) message = { 0 };

  if (self->is_over)
    return;

  self->is_over = TRUE;
  self->is_up = !g_str_has_prefix (line, "HTTP/") && line[0] != '<';
  if (!g_str_has_prefix (line, "#Status|") || !cyt_message_parse (&message, line + 1, NULL))
    return;

  const CytValue *fields = cyt_value_get_item (message.values, 0);

  json_object_set_string_member (self->result, "version",
                                 cyt_value_lookup_string (fields, "version"));
  json_object_set_string_member (self->result, "world", cyt_value_lookup_string (fields, "world"));
  json_object_set_int_member (self->result, "players",
                              cyt_value_get_int (cyt_value_lookup (fields, "players")));
}

static void
on_closed (Query *self)
{
  self->is_over = TRUE;
}

static gboolean
ask (const CytAddress *address, JsonObject *result, GError **error)
{
  g_autoptr (GSocketClient) client = g_socket_client_new ();
  g_autoptr (GSocketConnectable) server = g_network_address_new (address->host, address->port);
  Query query = { result };

  g_socket_client_set_enable_proxy (client, FALSE);
  g_socket_client_set_tls (client, address->tls);
  g_socket_client_set_timeout (client, TIMEOUT_SECONDS);
  g_signal_connect (client, "event", G_CALLBACK (on_client_event), result);

  g_autoptr (GSocketConnection) socket = g_socket_client_connect (client, server, NULL, error);

  if (socket == NULL)
    return FALSE;

  g_autoptr (CytConnection) connection =
    cyt_connection_new (G_IO_STREAM (socket), CYT_MAX_DIRECTIVE_LENGTH);

  g_signal_connect_swapped (connection, "line", G_CALLBACK (on_line), &query);
  g_signal_connect_swapped (connection, "closed", G_CALLBACK (on_closed), &query);
  cyt_connection_send (connection, CYT_COMMAND_PREFIX "status|", -1);
  while (!query.is_over)
    g_main_context_iteration (NULL, TRUE);
  cyt_connection_abort (connection);

  if (!query.is_up)
    g_set_error_literal (
      error, G_IO_ERROR, G_IO_ERROR_FAILED,
      _ ("something listens there, but it did not answer as a Cytosol server or a MOO"));
  else if (address->code != NULL
           && g_strcmp0 (address->code,
                         json_object_get_string_member_with_default (result, "code", NULL))
                != 0)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED,
                         _ ("the server there has another class code"));
  else
    return TRUE;
  return FALSE;
}

int
cyt_tool_status (int argc, char **argv)
{
  cyt_program_parse (&argc, &argv, _ ("URL"),
                     _ ("Prints a line of JSON if the server is up, and fails if it is not."),
                     NULL);
  if (argc != 2)
    return cyt_program_misuse (_ ("give one server address"));

  g_autoptr (GError) error = NULL;
  g_autoptr (CytAddress) address = cyt_address_parse (argv[1], &error);
  g_autoptr (JsonObject) result = json_object_new ();

  if (address == NULL)
    return cyt_program_misuse ("%s", error->message);

  json_object_set_boolean_member (result, "up", TRUE);
  if (!ask (address, result, &error))
    {
      if (error->domain == G_TLS_ERROR)
        g_prefix_error (
          &error, _ ("no secure connection; for a plain server, begin the address with moo://. "));
      return cyt_program_fail (error);
    }
  cyt_tool_print_json (result);
  return EXIT_SUCCESS;
}
