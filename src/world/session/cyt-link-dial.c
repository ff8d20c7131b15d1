/* Connecting, and making sure of the server before a password is sent. */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "wire/cyt-class-code.h"
#include "wire/cyt-dial.h"
#include "wire/cyt-login-line.h"
#include "wire/cyt-message.h"
#include "world/session/cyt-known-servers.h"
#include "world/session/cyt-link-private.h"

#define JOIN_TIMEOUT_SECONDS 15

static gboolean
on_timeout (gpointer user_data)
{
  CytLink *self = user_data;

  self->timeout_source = 0;
  cyt_link_fail (
    self, self->socket == NULL ? CYT_LINK_ERROR_NO_ANSWER : CYT_LINK_ERROR_UNREACHABLE,
    _ (
      "%s did not answer as a Cytosol server. Check the address, and that you are on the same network."),
    cyt_link_get_present_address (self)->host);
  return G_SOURCE_REMOVE;
}

static void
restart_timeout (CytLink *self)
{
  g_clear_handle_id (&self->timeout_source, g_source_remove);
  self->timeout_source = g_timeout_add_seconds (JOIN_TIMEOUT_SECONDS, on_timeout, self);
}

static void
log_in (CytLink *self)
{
  g_autofree char *line = self->ticket != NULL
                            ? cyt_token_to_line ("arrive", self->ticket)
                            : cyt_login_to_line (self->name, self->password, self->is_new);

  self->connection = cyt_connection_new (G_IO_STREAM (self->socket), CYT_MAX_DIRECTIVE_LENGTH);
  g_signal_connect_swapped (self->connection, "line", G_CALLBACK (cyt_link_read_line), self);
  g_signal_connect_swapped (self->connection, "closed", G_CALLBACK (cyt_link_read_end), self);
  cyt_connection_send (self->connection, line, -1);
  restart_timeout (self);
}

void
cyt_link_confirm_code (CytLink *self, gboolean is_right)
{
  if (self->socket == NULL || self->connection != NULL)
    return;

  g_autofree char *code = cyt_class_code_for_certificate (self->certificate);

  if (!is_right)
    {
      cyt_link_fail (
        self, CYT_LINK_ERROR_CODE,
        _ (
          "This server’s class code is %s, which was not confirmed, so no password was sent. Ask your teacher for the address and code."),
        code);
      return;
    }
  cyt_known_servers_add_code (self->address, code);
  log_in (self);
}

static void
check_code (CytLink *self, GTlsConnection *tls)
{
  g_autofree char *before =
    self->certificate != NULL ? cyt_class_code_for_certificate (self->certificate) : NULL;
  g_autofree char *code = cyt_dial_get_class_code (self->socket);
  g_auto (GStrv) known = cyt_known_servers_list_codes (self->address);
  gboolean is_vouched_for = g_tls_connection_get_peer_certificate_errors (tls) == 0;

  g_set_object (&self->certificate, g_tls_connection_get_peer_certificate (tls));
  if (self->address->code != NULL)
    cyt_link_confirm_code (self, TRUE);
  else if (is_vouched_for
           || (before != NULL
                 ? g_str_equal (code, before)
                 : self->name == NULL || g_strv_contains ((const char **) known, code)))
    log_in (self);
  else if (before != NULL)
    cyt_link_fail (
      self, CYT_LINK_ERROR_CODE,
      _ (
        "This server’s class code has changed, so no password was sent. Ask your teacher for the address and code."));
  else
    {
      g_clear_handle_id (&self->timeout_source, g_source_remove);
      g_signal_emit_by_name (self, "confirm-code", code, known[0] != NULL);
    }
}

static CytLinkError
classify (const GError *error)
{
  return g_error_matches (error, CYT_WIRE_ERROR, CYT_WIRE_ERROR_CERTIFICATE) ? CYT_LINK_ERROR_CODE
         : g_error_matches (error, G_IO_ERROR, G_IO_ERROR_NETWORK_UNREACHABLE)
           ? CYT_LINK_ERROR_NO_NETWORK
         : error->domain == G_RESOLVER_ERROR ? CYT_LINK_ERROR_NO_NAME
         : g_error_matches (error, G_IO_ERROR, G_IO_ERROR_HOST_UNREACHABLE)
             || g_error_matches (error, G_IO_ERROR, G_IO_ERROR_TIMED_OUT)
           ? CYT_LINK_ERROR_NO_ANSWER
         : g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CONNECTION_REFUSED)
           ? CYT_LINK_ERROR_NO_SERVER
           : CYT_LINK_ERROR_UNREACHABLE;
}

static void
on_dialled (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GError) error = NULL;
  GSocketConnection *socket = cyt_dial_finish (result, &error);

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  g_autoptr (CytLink) self = g_object_ref (user_data);

  if (socket == NULL && self->onward != NULL)
    g_prefix_error_literal (&error,
                            _ ("You are in a part of this world that is on another server. "));
  if (socket == NULL)
    {
      cyt_link_fail (self, classify (error), "%s", error->message);
      return;
    }

  self->socket = socket;
  if (self->onward == NULL && self->address->tls)
    check_code (self, G_TLS_CONNECTION (cyt_dial_get_stream (socket)));
  else
    log_in (self);
}

gboolean
cyt_link_dial (gpointer user_data)
{
  CytLink *self = user_data;

  self->retry_source = 0;
  self->cancellable = g_cancellable_new ();
  cyt_dial_async (cyt_link_get_present_address (self), 0, self->cancellable, on_dialled, self);
  restart_timeout (self);
  return G_SOURCE_REMOVE;
}
