#include "config.h"

#include "world/session/cyt-link.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "wire/cyt-class-code.h"
#include "wire/cyt-connection.h"
#include "wire/cyt-dial.h"
#include "wire/cyt-login-line.h"
#include "wire/cyt-message.h"
#include "world/session/cyt-known-servers.h"

#define JOIN_TIMEOUT_SECONDS 15
#define FIRST_RESYNC_DELAY_MS 250
#define LONGEST_RESYNC_DELAY_MS 30000
#define FIRST_RETRY_DELAY_MS 100
#define LONGEST_RETRY_DELAY_MS 3000
#define DEFAULT_PERSISTENCE_SECONDS 600
/* A network that has gone says nothing, so a quiet server is pinged, and then given up on. */
#define PULSE_SECONDS 3
#define QUIET_PULSES_TO_PING 2
#define QUIET_PULSES_TO_GIVE_UP 4
#define MAX_REDIRECTS 16

struct _CytLink
{
  GObject parent_instance;

  CytAddress *address;
  char *name, *password; /* NULL for a guest */
  gboolean is_new;
  char *client_id;
  GTlsCertificate *certificate;
  char *peer; /* its numeric address */

  /* While it has been sent on to another server, which gets a ticket and never the password. */
  CytAddress *onward;
  GTlsCertificate *onward_certificate;
  char *ticket;
  guint n_redirects;
  gboolean is_departing;
  char *greeted; /* nullable: the address of the server last greeted */

  /* For one connection. */
  GCancellable *cancellable; /* NULL between connections */
  GSocketConnection *socket;
  CytConnection *connection;
  char *key;       /* NULL before "hello" */
  char *last_text; /* a server's last words say why it hung up */
  guint timeout_source, resync_source, pulse_source;
  guint resync_delay_ms, n_quiet_pulses;
  gint64 resynced_at;

  gboolean has_joined;
  guint persistence;
  gint64 interrupted_at;             /* or 0 */
  gboolean has_told_of_interruption; /* a redirect is one too, but needs no word */
  guint retry_source, retry_delay_ms;
};

G_DEFINE_QUARK (cyt_link_error_quark, cyt_link_error)
G_DEFINE_FINAL_TYPE (CytLink, cyt_link, G_TYPE_OBJECT)

enum
{
  CONFIRM_CODE,
  CROSSED,
  GREETED,
  DIRECTIVE,
  TEXT,
  GARBLED,
  INTERRUPTED,
  RESUMED,
  ENDED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

/* Ending */

static void
hang_up (CytLink *self)
{
  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
  g_clear_handle_id (&self->timeout_source, g_source_remove);
  g_clear_handle_id (&self->resync_source, g_source_remove);
  g_clear_handle_id (&self->pulse_source, g_source_remove);
  g_clear_handle_id (&self->retry_source, g_source_remove);
  if (self->connection != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->connection, self);
      cyt_connection_close (self->connection);
    }
  g_clear_object (&self->connection);
  g_clear_object (&self->socket);
  g_clear_pointer (&self->key, g_free);

  /* A ticket serves once, so the way back in is always by the first server. */
  g_clear_pointer (&self->onward, cyt_address_free);
  g_clear_object (&self->onward_certificate);
  g_clear_pointer (&self->ticket, g_free);
  self->is_departing = FALSE;
}

static const CytAddress *
get_present_address (CytLink *self)
{
  return self->onward ?: self->address;
}

void
cyt_link_close (CytLink *self)
{
  hang_up (self);
  self->interrupted_at = 0;
}

static gboolean dial (gpointer user_data);

static void
try_again (CytLink *self, const GError *error)
{
  gboolean is_first = !self->has_told_of_interruption;

  hang_up (self);
  self->n_redirects = 0;
  self->retry_delay_ms =
    is_first ? FIRST_RETRY_DELAY_MS : MIN (2 * self->retry_delay_ms, LONGEST_RETRY_DELAY_MS);
  /* Spread out, or a whole class would come back in the same instant. */
  self->retry_source =
    g_timeout_add (self->retry_delay_ms * g_random_double_range (0.5, 1), dial, self);
  if (is_first)
    {
      self->interrupted_at = g_get_monotonic_time ();
      self->has_told_of_interruption = TRUE;
      g_signal_emit (self, signals[INTERRUPTED], 0, error);
    }
}

G_GNUC_PRINTF (3, 4)
static void
fail (CytLink *self, CytLinkError code, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  g_autoptr (GError) error = g_error_new_valist (CYT_LINK_ERROR, code, format, args);
  va_end (args);

  gint64 waited = self->interrupted_at != 0 ? g_get_monotonic_time () - self->interrupted_at : 0;

  if (self->has_joined && code <= CYT_LINK_ERROR_LOST
      && waited < (gint64) self->persistence * G_USEC_PER_SEC)
    {
      try_again (self, error);
      return;
    }
  cyt_link_close (self);
  g_signal_emit (self, signals[ENDED], 0, error);
}

/* Sending */

gboolean
cyt_link_send_values (CytLink *self, const char *command, const CytValue *values, GError **error)
{
  g_autoptr (GString) line = g_string_new (NULL);

  cyt_message_write_command (line, command, values);
  if (line->len > CYT_MAX_COMMAND_LENGTH)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_MESSAGE_TOO_LARGE,
                         _ ("That is too long to send."));
  else if (self->key == NULL)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_CONNECTED,
                         _ ("You are not connected to the server."));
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

/* gettext may have passed over the user's first language, as with LANGUAGE=gl:es. */
static const char *
get_locale (void)
{
  /* Translators: your language's code, as in po/LINGUAS. The server is asked to speak it. */
  const char *code = C_ ("language code", "en");

  return g_str_equal (code, "en") ? g_get_language_names ()[0] : code;
}

static void
greet (CytLink *self)
{
  cyt_link_send (self, NULL, "hello", "is{{ss}{ss}{ss}}", CYT_PROTOCOL_VERSION, self->key, "client",
                 self->client_id, "host", get_present_address (self)->host, "locale",
                 get_locale ());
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
lose (CytLink *self)
{
  fail (self, CYT_LINK_ERROR_LOST,
        _ ("The connection to the server was lost. Check your network."));
}

static gboolean
on_pulse (gpointer user_data)
{
  CytLink *self = user_data;

  if (++self->n_quiet_pulses == QUIET_PULSES_TO_PING)
    cyt_link_send (self, NULL, "ping", "i", 0);
  if (self->n_quiet_pulses == QUIET_PULSES_TO_GIVE_UP)
    lose (self);
  return G_SOURCE_CONTINUE;
}

static void
redirect (CytLink *self, const CytValue *values)
{
  const char *url, *ticket;
  g_autoptr (CytAddress) next =
    cyt_value_unpack (values, "ss", &url, &ticket) ? cyt_address_parse (url, NULL) : NULL;

  if (next == NULL || !cyt_address_may_lead_to (self->address, next)
      || ++self->n_redirects > MAX_REDIRECTS)
    {
      fail (
        self, CYT_LINK_ERROR_REFUSED,
        _ (
          "The server sent you on to an address that is not safe to follow. Tell whoever runs it."));
      return;
    }

  hang_up (self);
  self->onward = g_steal_pointer (&next);
  self->ticket = g_strdup (ticket);
  if (self->has_joined && self->interrupted_at == 0)
    self->interrupted_at = g_get_monotonic_time ();
  dial (self);
}

static void
pass_on (CytLink *self, const CytMessage *directive)
{
  gboolean is_self = g_str_equal (directive->name, "Self"),
           resumes = is_self && self->has_told_of_interruption;
  const char *reason;

  if (g_str_equal (directive->name, "Redirect"))
    {
      redirect (self, directive->values);
      return;
    }
  if (g_str_equal (directive->name, "Departure"))
    self->is_departing = cyt_value_get_int (cyt_value_get_item (directive->values, 0)) != 0;

  if (g_str_equal (directive->name, "Bye") && cyt_value_unpack (directive->values, "s", &reason))
    {
      fail (self, CYT_LINK_ERROR_REFUSED, "%s", reason);
      return;
    }

  /* Only a server that answers pings can be judged by its silence. */
  if (self->pulse_source == 0 && g_str_equal (directive->name, "Time"))
    self->pulse_source = g_timeout_add_seconds (PULSE_SECONDS, on_pulse, self);
  if (is_self)
    {
      g_clear_handle_id (&self->timeout_source, g_source_remove);
      self->has_joined = TRUE;
      self->is_new = self->has_told_of_interruption = FALSE;
      self->n_redirects = 0;
      self->interrupted_at = 0;
    }
  g_signal_emit (self, signals[DIRECTIVE], 0, directive->name, directive->values);
  if (resumes)
    g_signal_emit (self, signals[RESUMED], 0);
}

static void
read_directive (CytLink *self, const char *line, gboolean too_long)
{
  g_auto (CytMessage) message = { 0 };
  g_autoptr (GError) error = NULL;

  if (!too_long && cyt_message_parse_directive (&message, line, &error))
    {
      pass_on (self, &message);
      return;
    }

  /* The key is a secret, so it stays out of the log. */
  const char *values = strchr (line, '|') + CYT_KEY_LENGTH + 3;
  g_autofree char *detail =
    g_strdup_printf ("%.*s%.80s: %s", (int) MIN (strcspn (line, "|"), 40), line, values,
                     too_long ? _ ("the line is too long") : error->message);

  resynchronize (self, detail);
}

static void
note_server (CytLink *self)
{
  g_autofree char *before = g_steal_pointer (&self->greeted);

  self->greeted = cyt_address_to_string (get_present_address (self));
  if (before != NULL && !g_str_equal (before, self->greeted))
    g_signal_emit (self, signals[CROSSED], 0);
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

  if (cyt_line_is_moo_refusal (line))
    fail (self, CYT_LINK_ERROR_REFUSED, _ ("The server refused: %s Check your name and password."),
          self->last_text);
  else if (g_str_equal (name, "Refused") && cyt_value_unpack (message.values, "s", &reason))
    /* The server does not know our language yet, but its sentences are in our catalogue too. */
    fail (self, CYT_LINK_ERROR_REFUSED, "%s", reason[0] != '\0' ? gettext (reason) : reason);
  else if (g_str_equal (name, "Redirect"))
    redirect (self, message.values);
  else if (!g_str_equal (name, "Ready") || !cyt_value_unpack (message.values, "x", &version))
    return FALSE;
  else if (version < CYT_PROTOCOL_VERSION)
    fail (
      self, CYT_LINK_ERROR_REFUSED,
      _ ("This server is too old for this version of Cytosol. Ask whoever runs it to update it."));
  else
    {
      note_server (self);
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

  self->n_quiet_pulses = 0;
  g_clear_pointer (&self->last_text, g_free);
  if (kind == CYT_LINE_DIRECTIVE)
    read_directive (self, line, too_long);
  else if (kind == CYT_LINE_OVERFLOW && self->key != NULL)
    resynchronize (self, line);
  else if (kind == CYT_LINE_TEXT && line[0] != '\0')
    {
      self->last_text = g_utf8_make_valid (line, -1);
      /* A MOO's banner has been shown once already. */
      if (self->key != NULL || (!read_login_answer (self, line) && !self->has_joined))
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
    fail (self,
          cyt_line_is_moo_dismissal (self->last_text) ? CYT_LINK_ERROR_REFUSED
                                                      : CYT_LINK_ERROR_LOST,
          _ ("The server closed the connection, saying: %.200s"), self->last_text);
  else
    lose (self);
}

/* Connecting */

static gboolean
on_timeout (gpointer user_data)
{
  CytLink *self = user_data;

  self->timeout_source = 0;
  fail (
    self, self->socket == NULL ? CYT_LINK_ERROR_NO_ANSWER : CYT_LINK_ERROR_UNREACHABLE,
    _ (
      "%s did not answer as a Cytosol server. Check the address, and that you are on the same network."),
    get_present_address (self)->host);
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
                            ? cyt_ticket_to_line (self->ticket)
                            : cyt_login_to_line (self->name, self->password, self->is_new);

  self->connection = cyt_connection_new (G_IO_STREAM (self->socket), CYT_MAX_DIRECTIVE_LENGTH);
  g_signal_connect_swapped (self->connection, "line", G_CALLBACK (on_line), self);
  g_signal_connect_swapped (self->connection, "closed", G_CALLBACK (on_closed), self);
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
      fail (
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
    fail (
      self, CYT_LINK_ERROR_CODE,
      _ (
        "This server’s class code has changed, so no password was sent. Ask your teacher for the address and code."));
  else
    {
      g_clear_handle_id (&self->timeout_source, g_source_remove);
      g_signal_emit (self, signals[CONFIRM_CODE], 0, code, known[0] != NULL);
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
      fail (self, classify (error), "%s", error->message);
      return;
    }

  g_autoptr (GSocketAddress) peer = g_socket_connection_get_remote_address (socket, NULL);

  self->socket = socket;
  g_free (self->peer);
  self->peer =
    peer != NULL
      ? g_inet_address_to_string (g_inet_socket_address_get_address (G_INET_SOCKET_ADDRESS (peer)))
      : NULL;
  if (self->onward != NULL && self->onward->tls)
    self->onward_certificate = g_object_ref (
      g_tls_connection_get_peer_certificate (G_TLS_CONNECTION (cyt_dial_get_stream (socket))));
  if (self->onward == NULL && self->address->tls)
    check_code (self, G_TLS_CONNECTION (cyt_dial_get_stream (socket)));
  else
    log_in (self);
}

static gboolean
dial (gpointer user_data)
{
  CytLink *self = user_data;

  self->retry_source = 0;
  self->cancellable = g_cancellable_new ();
  cyt_dial_async (get_present_address (self), 0, self->cancellable, on_dialled, self);
  restart_timeout (self);
  return G_SOURCE_REMOVE;
}

CytLink *
cyt_link_new (const CytAddress *address, const CytLogin *login)
{
  CytLink *self = g_object_new (CYT_TYPE_LINK, NULL);

  self->address = cyt_address_copy (address);
  self->name = g_strdup (login->name);
  self->password = g_strdup (login->password);
  self->is_new = login->is_new;
  dial (self);
  return self;
}

void
cyt_link_set_persistence (CytLink *self, guint seconds)
{
  self->persistence = seconds;
}

gboolean
cyt_link_is_interrupted (CytLink *self)
{
  return self->interrupted_at != 0;
}

gboolean
cyt_link_is_departing (CytLink *self)
{
  return self->is_departing;
}

gboolean
cyt_link_is_guest (CytLink *self)
{
  return self->name == NULL;
}

const CytAddress *
cyt_link_get_address (CytLink *self)
{
  return self->address;
}

gboolean
cyt_link_is_with_host (CytLink *self, const char *host)
{
  return g_str_equal (host, get_present_address (self)->host) || g_strcmp0 (host, self->peer) == 0;
}

GTlsCertificate *
cyt_link_get_certificate (CytLink *self)
{
  return self->onward != NULL ? self->onward_certificate : self->certificate;
}

static void
cyt_link_finalize (GObject *object)
{
  CytLink *self = CYT_LINK (object);

  cyt_link_close (self);

  g_clear_object (&self->certificate);
  cyt_address_free (self->address);
  g_free (self->peer);
  g_free (self->greeted);
  g_free (self->name);
  g_free (self->password);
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
  signals[CROSSED] =
    g_signal_new ("crossed", CYT_TYPE_LINK, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  signals[GREETED] =
    g_signal_new ("greeted", CYT_TYPE_LINK, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  signals[DIRECTIVE] = g_signal_new ("directive", CYT_TYPE_LINK, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                     NULL, G_TYPE_NONE, 2, string, G_TYPE_POINTER);
  signals[TEXT] = g_signal_new ("text", CYT_TYPE_LINK, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 1, string);
  signals[GARBLED] = g_signal_new ("garbled", CYT_TYPE_LINK, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                   G_TYPE_NONE, 1, string);
  signals[INTERRUPTED] = g_signal_new ("interrupted", CYT_TYPE_LINK, G_SIGNAL_RUN_LAST, 0, NULL,
                                       NULL, NULL, G_TYPE_NONE, 1, G_TYPE_ERROR);
  signals[RESUMED] =
    g_signal_new ("resumed", CYT_TYPE_LINK, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  signals[ENDED] = g_signal_new ("ended", CYT_TYPE_LINK, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 1, G_TYPE_ERROR);
}

static void
cyt_link_init (CytLink *self)
{
  self->client_id = cyt_random_hex (2 * CYT_KEY_LENGTH);
  self->persistence = DEFAULT_PERSISTENCE_SECONDS;
}
