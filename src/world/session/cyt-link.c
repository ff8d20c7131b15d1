#include "config.h"

#include "world/session/cyt-link.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "wire/cyt-class-code.h"
#include "wire/cyt-connection.h"
#include "wire/cyt-message.h"
#include "world/session/cyt-known-servers.h"

#define JOIN_TIMEOUT_SECONDS 15
#define FIRST_RESYNC_DELAY_MS 250
#define LONGEST_RESYNC_DELAY_MS 30000

struct _CytLink
{
  GObject parent_instance;

  CytAddress *address;
  char *login_line; /* until it is sent */
  gboolean is_guest;

  GCancellable *cancellable; /* fired once the link has ended */
  GIOStream *stream;
  char *peer; /* its numeric address */
  GTlsCertificate *certificate;
  gboolean is_vouched_for;
  CytConnection *connection;

  char *key; /* NULL before "hello" */
  char *client_id;
  char *last_text; /* a server's last words say why it hung up */

  guint timeout_source, resync_source;
  guint resync_delay_ms;
  gint64 resynced_at;
};

G_DEFINE_QUARK (cyt_link_error_quark, cyt_link_error)
G_DEFINE_FINAL_TYPE (CytLink, cyt_link, G_TYPE_OBJECT)

enum
{
  CONFIRM_CODE,
  GREETED,
  DIRECTIVE,
  TEXT,
  GARBLED,
  ENDED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

void
cyt_link_close (CytLink *self)
{
  g_cancellable_cancel (self->cancellable);
  g_clear_handle_id (&self->timeout_source, g_source_remove);
  g_clear_handle_id (&self->resync_source, g_source_remove);
  if (self->connection != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->connection, self);
      cyt_connection_close (self->connection);
    }
  g_clear_object (&self->connection);
  g_clear_object (&self->stream);
}

G_GNUC_PRINTF (3, 4)
static void
fail (CytLink *self, CytLinkError code, const char *format, ...)
{
  va_list args;

  if (g_cancellable_is_cancelled (self->cancellable))
    return;

  va_start (args, format);
  g_autoptr (GError) error = g_error_new_valist (CYT_LINK_ERROR, code, format, args);
  va_end (args);

  cyt_link_close (self);
  g_signal_emit (self, signals[ENDED], 0, error);
}

gboolean
cyt_link_send_values (CytLink *self, const char *command, const CytValue *values, GError **error)
{
  g_autoptr (GString) line = g_string_new (NULL);

  cyt_message_write_command (line, command, values);
  if (self->connection == NULL || self->key == NULL)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_CONNECTED,
                         _ ("You are not connected to the server."));
  else if (line->len > CYT_MAX_COMMAND_LENGTH)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_MESSAGE_TOO_LARGE,
                         _ ("That is too long to send."));
  else
    {
      cyt_connection_send (self->connection, line->str, line->len);
      return TRUE;
    }
  return FALSE;
}

gboolean
cyt_link_send (CytLink *self, GError **error, const char *command, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  g_autoptr (CytValue) values = cyt_value_pack_va (format, &args);
  va_end (args);

  return cyt_link_send_values (self, command, values, error);
}

/* Lines from the server */

static void
greet (CytLink *self)
{
  cyt_link_send (self, NULL, "hello", "is{{ss}{ss}}", CYT_PROTOCOL_VERSION, self->key, "client",
                 self->client_id, "locale", g_get_language_names ()[0]);
  g_signal_emit (self, signals[GREETED], 0);
}

static gboolean
on_resync_due (gpointer user_data)
{
  CytLink *self = user_data;

  self->resync_source = 0;
  self->resynced_at = g_get_monotonic_time ();
  greet (self);
  return G_SOURCE_REMOVE;
}

static void
resynchronize (CytLink *self, const char *detail)
{
  if (self->resync_source == 0)
    {
      gboolean was_calm =
        self->resynced_at == 0
        || g_get_monotonic_time () - self->resynced_at > (gint64) LONGEST_RESYNC_DELAY_MS * 1000;

      self->resync_delay_ms =
        was_calm ? FIRST_RESYNC_DELAY_MS : MIN (2 * self->resync_delay_ms, LONGEST_RESYNC_DELAY_MS);
      self->resync_source = g_timeout_add (self->resync_delay_ms, on_resync_due, self);
    }
  g_signal_emit (self, signals[GARBLED], 0, detail);
}

static void
read_directive (CytLink *self, const char *line, gboolean too_long)
{
  g_auto (CytMessage) message = { 0 };
  g_autoptr (GError) error = NULL;

  if (!too_long && cyt_message_parse_directive (&message, line, &error))
    {
      if (g_str_equal (message.name, "Self"))
        g_clear_handle_id (&self->timeout_source, g_source_remove);
      g_signal_emit (self, signals[DIRECTIVE], 0, message.name, message.values);
      return;
    }

  /* The key is a secret, so it stays out of the log. */
  const char *values = strchr (line, '|') + CYT_KEY_LENGTH + 3;
  g_autofree char *detail =
    g_strdup_printf ("%.*s%.80s: %s", (int) MIN (strcspn (line, "|"), 40), line, values,
                     too_long ? _ ("the line is too long") : error->message);

  resynchronize (self, detail);
}

/* A MOO refuses in its own words. These are LambdaCore's and ToastCore's. */
static gboolean
is_moo_refusal (const char *line)
{
  return g_str_has_prefix (line, "Either that player does not exist")
         || g_str_has_prefix (line, "Sorry, ") || g_str_has_prefix (line, "Usage:  c");
}

/* Returns: whether @line was the answer to the login */
static gboolean
read_login_answer (CytLink *self, const char *line)
{
  g_auto (CytMessage) message = { 0 };
  const char *reason;
  gint64 version;
  const char *name =
    line[0] == '#' && cyt_message_parse (&message, line + 1, NULL) ? message.name : "";

  if (is_moo_refusal (line))
    fail (self, CYT_LINK_ERROR_REFUSED, _ ("The server refused: %s Check your name and password."),
          self->last_text);
  else if (g_str_equal (name, "Refused") && cyt_value_unpack (message.values, "s", &reason))
    fail (self, CYT_LINK_ERROR_REFUSED, "%s", reason);
  else if (!g_str_equal (name, "Ready") || !cyt_value_unpack (message.values, "x", &version))
    return FALSE;
  else if (version < CYT_PROTOCOL_VERSION)
    fail (
      self, CYT_LINK_ERROR_REFUSED,
      _ ("This server is too old for this version of Cytosol. Ask whoever runs it to update it."));
  else
    {
      self->key = cyt_random_hex (CYT_KEY_LENGTH);
      greet (self);
    }
  return TRUE;
}

static void
on_line (CytLink *self, const char *line, gboolean too_long)
{
  g_autoptr (CytLink) held = g_object_ref (self);
  CytLineKind kind = cyt_line_classify (line, self->key);

  g_clear_pointer (&self->last_text, g_free);
  if (kind == CYT_LINE_DIRECTIVE)
    read_directive (self, line, too_long);
  else if (kind == CYT_LINE_OVERFLOW && self->key != NULL)
    resynchronize (self, line);
  else if (kind == CYT_LINE_TEXT && line[0] != '\0')
    {
      self->last_text = g_utf8_make_valid (line, -1);
      if (self->key != NULL || !read_login_answer (self, line))
        g_signal_emit (self, signals[TEXT], 0, self->last_text);
    }
}

static void
on_closed (CytLink *self)
{
  if (self->key == NULL)
    fail (
      self, CYT_LINK_ERROR_UNREACHABLE,
      _ (
        "The server hung up before you were in. Check the address, and whether it should begin with cytosol:// or moo://."));
  else if (self->last_text != NULL)
    fail (self, CYT_LINK_ERROR_LOST, _ ("The server closed the connection, saying: %.200s"),
          self->last_text);
  else
    fail (self, CYT_LINK_ERROR_LOST,
          _ ("The connection to the server was lost. Check your network, and join again."));
}

/* Connecting */

static gboolean
on_timeout (gpointer user_data)
{
  CytLink *self = user_data;

  self->timeout_source = 0;
  fail (
    self, CYT_LINK_ERROR_UNREACHABLE,
    _ (
      "%s did not answer as a Cytosol server. Check the address, and that you are on the same network."),
    self->address->host);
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
  self->connection = cyt_connection_new (self->stream, CYT_MAX_DIRECTIVE_LENGTH);
  g_signal_connect_swapped (self->connection, "line", G_CALLBACK (on_line), self);
  g_signal_connect_swapped (self->connection, "closed", G_CALLBACK (on_closed), self);
  cyt_connection_send (self->connection, self->login_line, -1);
  g_clear_pointer (&self->login_line, g_free);
  restart_timeout (self);
}

void
cyt_link_confirm_code (CytLink *self, gboolean is_right)
{
  if (self->stream == NULL || self->connection != NULL)
    return;

  g_autofree char *code = cyt_class_code_for_certificate (self->certificate);

  if (!is_right)
    {
      fail (
        self, CYT_LINK_ERROR_CODE,
        _ (
          "This server’s class code is %s, which was not confirmed, so no password was sent. Ask your teacher for the address and code."),
        code);
      return;
    }
  cyt_known_servers_set_code (self->address, code);
  log_in (self);
}

static void
check_code (CytLink *self)
{
  g_autofree char *code = cyt_class_code_for_certificate (self->certificate);
  g_autofree char *known = cyt_known_servers_get_code (self->address);

  if (code == NULL || (self->address->code != NULL && !g_str_equal (code, self->address->code)))
    fail (
      self, CYT_LINK_ERROR_CODE,
      _ (
        "This server does not have the class code that you gave, so no password was sent. Ask your teacher for the address and code."));
  else if (self->address->code != NULL)
    cyt_link_confirm_code (self, TRUE);
  else if (self->is_vouched_for || self->is_guest || g_strcmp0 (code, known) == 0)
    log_in (self);
  else
    {
      g_clear_handle_id (&self->timeout_source, g_source_remove);
      g_signal_emit (self, signals[CONFIRM_CODE], 0, code, known != NULL);
    }
}

/* The class code is checked after the handshake, which proves that the server has the key. */
static gboolean
on_accept_certificate (CytLink *self)
{
  self->is_vouched_for = FALSE;
  return TRUE;
}

static void
note_socket (CytLink *self, GSocket *socket)
{
  g_autoptr (GSocketAddress) peer = g_socket_get_remote_address (socket, NULL);

  cyt_socket_tune_for_lines (socket);
  g_free (self->peer);
  self->peer =
    peer != NULL
      ? g_inet_address_to_string (g_inet_socket_address_get_address (G_INET_SOCKET_ADDRESS (peer)))
      : NULL;
}

static void
on_client_event (CytLink *self,
                 GSocketClientEvent event,
                 GSocketConnectable *connectable,
                 GIOStream *stream)
{
  if (event == G_SOCKET_CLIENT_CONNECTED)
    note_socket (self, g_socket_connection_get_socket (G_SOCKET_CONNECTION (stream)));
  else if (event == G_SOCKET_CLIENT_TLS_HANDSHAKING)
    g_signal_connect_object (stream, "accept-certificate", G_CALLBACK (on_accept_certificate), self,
                             G_CONNECT_SWAPPED);
  else if (event == G_SOCKET_CLIENT_TLS_HANDSHAKED)
    g_set_object (&self->certificate,
                  g_tls_connection_get_peer_certificate (G_TLS_CONNECTION (stream)));
}

static void
explain_failure (CytLink *self, const GError *error)
{
  const char *host = self->address->host;

  if (error->domain == G_RESOLVER_ERROR)
    fail (self, CYT_LINK_ERROR_UNREACHABLE,
          _ ("No computer called “%s” was found. Check the address for typing mistakes."), host);
  else if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CONNECTION_REFUSED))
    fail (
      self, CYT_LINK_ERROR_UNREACHABLE,
      _ (
        "No server is running on %s at port %u. Check the address, and ask whether the class has started."),
      host, self->address->port);
  else if (error->domain == G_TLS_ERROR)
    fail (
      self, CYT_LINK_ERROR_UNREACHABLE,
      _ (
        "%s would not make a secure connection. If it is a plain server, begin the address with moo://."),
      host);
  else
    fail (self, CYT_LINK_ERROR_UNREACHABLE,
          _ ("%s could not be reached (%s). Check that you are on the same network."), host,
          error->message);
}

static void
on_connected (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (CytLink) self = user_data;
  g_autoptr (GError) error = NULL;

  self->stream =
    (GIOStream *) g_socket_client_connect_to_host_finish (G_SOCKET_CLIENT (source), result, &error);
  if (self->stream == NULL)
    explain_failure (self, error);
  else if (self->address->tls)
    check_code (self);
  else
    log_in (self);
}

static char *
write_login (const CytLogin *login)
{
  if (login->name == NULL)
    return g_strdup ("connect guest");

  g_autoptr (CytValue) values = cyt_value_pack ("ss", login->name, login->password);
  g_autofree char *name = cyt_value_to_text (cyt_value_get_item (values, 0));
  g_autofree char *password = cyt_value_to_text (cyt_value_get_item (values, 1));

  return g_strjoin (" ", login->is_new ? "create" : "connect", name, password, NULL);
}

CytLink *
cyt_link_new (const CytAddress *address, const CytLogin *login)
{
  CytLink *self = g_object_new (CYT_TYPE_LINK, NULL);
  g_autoptr (GSocketClient) client = g_socket_client_new ();
  g_autoptr (GSocketConnectable) server = g_network_address_new (address->host, address->port);

  self->address = cyt_address_copy (address);
  self->login_line = write_login (login);
  self->is_guest = login->name == NULL;

  /* A class is on the local network, where a school's web proxy cannot reach. */
  g_socket_client_set_enable_proxy (client, FALSE);
  g_socket_client_set_tls (client, address->tls);
  g_signal_connect_object (client, "event", G_CALLBACK (on_client_event), self, G_CONNECT_SWAPPED);
  g_socket_client_connect_async (client, server, self->cancellable, on_connected,
                                 g_object_ref (self));
  restart_timeout (self);
  return self;
}

const CytAddress *
cyt_link_get_address (CytLink *self)
{
  return self->address;
}

gboolean
cyt_link_is_with_host (CytLink *self, const char *host)
{
  return g_str_equal (host, self->address->host) || g_strcmp0 (host, self->peer) == 0;
}

GTlsCertificate *
cyt_link_get_certificate (CytLink *self)
{
  return self->certificate;
}

static void
cyt_link_finalize (GObject *object)
{
  CytLink *self = CYT_LINK (object);

  cyt_link_close (self);
  g_object_unref (self->cancellable);
  g_clear_object (&self->certificate);
  cyt_address_free (self->address);
  g_free (self->peer);
  g_free (self->login_line);
  g_free (self->key);
  g_free (self->client_id);
  g_free (self->last_text);

  G_OBJECT_CLASS (cyt_link_parent_class)->finalize (object);
}

static void
cyt_link_class_init (CytLinkClass *klass)
{
  const GType string = G_TYPE_STRING | G_SIGNAL_TYPE_STATIC_SCOPE;

  G_OBJECT_CLASS (klass)->finalize = cyt_link_finalize;

  signals[CONFIRM_CODE] = g_signal_new ("confirm-code", CYT_TYPE_LINK, G_SIGNAL_RUN_LAST, 0, NULL,
                                        NULL, NULL, G_TYPE_NONE, 2, string, G_TYPE_BOOLEAN);
  signals[GREETED] =
    g_signal_new ("greeted", CYT_TYPE_LINK, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  signals[DIRECTIVE] = g_signal_new ("directive", CYT_TYPE_LINK, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                     NULL, G_TYPE_NONE, 2, string, G_TYPE_POINTER);
  signals[TEXT] = g_signal_new ("text", CYT_TYPE_LINK, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 1, string);
  signals[GARBLED] = g_signal_new ("garbled", CYT_TYPE_LINK, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                   G_TYPE_NONE, 1, string);
  signals[ENDED] = g_signal_new ("ended", CYT_TYPE_LINK, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 1, G_TYPE_ERROR);
}

static void
cyt_link_init (CytLink *self)
{
  self->cancellable = g_cancellable_new ();
  self->client_id = cyt_random_hex (2 * CYT_KEY_LENGTH);
  self->is_vouched_for = TRUE;
}
