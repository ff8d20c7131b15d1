#include "wire/cyt-connection.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <string.h>

#include "wire/cyt-frames.h"
#include "wire/cyt-line-reader.h"
#include "wire/cyt-watch.h"

#define LINGER_SECONDS 3
#define KEEPALIVE_IDLE_SECONDS 20
#define KEEPALIVE_INTERVAL_SECONDS 5
#define UNACKNOWLEDGED_LIMIT_MS 60000
/* A whole TLS record, so that no part of one is left in the library, where no wait would see it. */
#define INPUT_BYTES 16384
#define KEPT_OUTPUT_BYTES 65536
/* With this much to write, to wait for more would save little. */
#define LAZY_BYTES 24576

struct _CytConnection
{
  GObject parent_instance;

  GIOStream *stream;
  GSocket *socket;
  char *peer;      /* NULL until it is asked for */
  CytWatch *watch; /* NULL once closed */

  CytFrames *frames; /* NULL but for a WebSocket */
  CytLineReader *reader;
  guint8 input[INPUT_BYTES];
  const guint8 *unread, *input_end;
  guint n_pauses;

  /* TLS must be given the same bytes again after it would have blocked, so lines gather in one
   * buffer while the other is being written. */
  GString *queued, *in_flight;
  gsize n_written;

  guint linger_source;
  gboolean closing, closed;
};

G_DEFINE_FINAL_TYPE (CytConnection, cyt_connection, G_TYPE_OBJECT)

enum
{
  LINE,
  DRAINED,
  CLOSED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

static void on_ready (gpointer user_data, GIOCondition ready);

/* A TLS stream's close waits in a thread to say goodbye. A line end marks each message's end, so
 * nothing is lost by closing the socket from under it. */
static void
finish (CytConnection *self, const GError *error)
{
  if (self->closed)
    return;

  self->closing = self->closed = TRUE;
  g_clear_pointer (&self->watch, cyt_watch_free);
  g_clear_handle_id (&self->linger_source, g_source_remove);
  g_socket_close (self->socket, NULL);
  g_signal_emit (self, signals[CLOSED], 0, error);
  g_object_unref (self);
}

static void
wake (CytConnection *self, gboolean can_wait)
{
  if (self->watch != NULL)
    cyt_watch_wake (self->watch, can_wait);
}

static gboolean
is_listening (const CytConnection *self)
{
  return self->n_pauses == 0 && !self->closing;
}

static void
deliver_lines (CytConnection *self)
{
  const char *line;
  gboolean too_long;

  while (is_listening (self)
         && (line = cyt_line_reader_next (self->reader, &self->unread, self->input_end, &too_long))
              != NULL)
    g_signal_emit (self, signals[LINE], 0, line, too_long);

  if (is_listening (self) && self->frames != NULL && cyt_frames_have_ended (self->frames))
    cyt_connection_close (self);
}

/* Once for each turn, so that no peer can keep the others waiting. */
static void
read_some (CytConnection *self)
{
  g_autoptr (GError) error = NULL;
  gssize length = g_pollable_input_stream_read_nonblocking (
    G_POLLABLE_INPUT_STREAM (g_io_stream_get_input_stream (self->stream)), self->input,
    sizeof self->input, NULL, &error);

  self->unread = self->input;
  self->input_end = self->input + MAX (length, 0);
  if (length > 0 && self->frames != NULL)
    {
      self->input_end = self->input + cyt_frames_unwrap (self->frames, self->input, length);
      if (cyt_frames_get_owed (self->frames) > 0)
        wake (self, FALSE);
    }
  if (length > 0)
    deliver_lines (self);
  else if (length == 0 || g_error_matches (error, G_TLS_ERROR, G_TLS_ERROR_EOF))
    cyt_connection_close (self);
  else if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_WOULD_BLOCK))
    finish (self, error);
}

static void
write_all (CytConnection *self)
{
  GPollableOutputStream *output =
    G_POLLABLE_OUTPUT_STREAM (g_io_stream_get_output_stream (self->stream));

  while (cyt_connection_get_backlog (self) > 0)
    {
      g_autoptr (GError) error = NULL;

      if (self->in_flight->len == 0)
        {
          GString *spare = self->in_flight;

          self->in_flight = self->queued;
          self->queued = spare;
          if (self->frames != NULL)
            cyt_frames_wrap (self->frames, self->in_flight);
        }

      gssize length = g_pollable_output_stream_write_nonblocking (
        output, self->in_flight->str + self->n_written, self->in_flight->len - self->n_written,
        NULL, &error);

      if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_WOULD_BLOCK))
        return;

      /* Any other fault shows on reading too, but after the peer's last words. */
      self->n_written = length < 0 ? self->in_flight->len : self->n_written + length;
      if (self->n_written < self->in_flight->len)
        continue;

      self->n_written = 0;
      g_string_truncate (self->in_flight, 0);
      if (self->in_flight->allocated_len > KEPT_OUTPUT_BYTES)
        {
          g_string_free (self->in_flight, TRUE);
          self->in_flight = g_string_new (NULL);
        }
    }
  g_signal_emit (self, signals[DRAINED], 0);
}

static void
start_watching (CytConnection *self)
{
  self->watch = cyt_watch_new (g_socket_get_fd (self->socket), on_ready, self);
  cyt_watch_set_wanted (self->watch, G_IO_IN);
  cyt_watch_wake (self->watch, FALSE);
}

static void
exchange (CytConnection *self, GIOCondition ready)
{
  deliver_lines (self);
  if ((ready & (G_IO_IN | G_IO_ERR)) != 0 && is_listening (self))
    read_some (self);
  else if ((ready & G_IO_ERR) != 0)
    finish (self, NULL);

  /* What a read has led to is written by the call that it asked for. */
  if (!self->closed && cyt_connection_get_backlog (self) > 0
      && (ready & G_IO_OUT || (ready == 0 && self->in_flight->len == 0)))
    write_all (self);
}

static void
on_ready (gpointer user_data, GIOCondition ready)
{
  g_autoptr (CytConnection) self = g_object_ref (user_data);

  exchange (self, ready);
  if (self->closing && cyt_connection_get_backlog (self) == 0)
    finish (self, NULL);
  if (self->watch != NULL)
    cyt_watch_set_wanted (self->watch, (is_listening (self) ? G_IO_IN : 0)
                                         | (self->in_flight->len > 0 ? G_IO_OUT : 0));
}

static gboolean
on_linger_over (gpointer user_data)
{
  CytConnection *self = user_data;

  self->linger_source = 0;
  finish (self, NULL);
  return G_SOURCE_REMOVE;
}

static void
cyt_connection_finalize (GObject *object)
{
  CytConnection *self = CYT_CONNECTION (object);

  g_clear_object (&self->stream);
  g_clear_object (&self->socket);
  g_clear_pointer (&self->frames, cyt_frames_free);
  cyt_line_reader_free (self->reader);
  g_free (self->peer);
  g_string_free (self->queued, TRUE);
  g_string_free (self->in_flight, TRUE);

  G_OBJECT_CLASS (cyt_connection_parent_class)->finalize (object);
}

static void
cyt_connection_class_init (CytConnectionClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = cyt_connection_finalize;

  signals[LINE] =
    g_signal_new ("line", CYT_TYPE_CONNECTION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                  2, G_TYPE_STRING | G_SIGNAL_TYPE_STATIC_SCOPE, G_TYPE_BOOLEAN);
  signals[DRAINED] = g_signal_new ("drained", CYT_TYPE_CONNECTION, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                   NULL, G_TYPE_NONE, 0);
  signals[CLOSED] = g_signal_new ("closed", CYT_TYPE_CONNECTION, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 1, G_TYPE_ERROR | G_SIGNAL_TYPE_STATIC_SCOPE);
}

static void
cyt_connection_init (CytConnection *self)
{
  self->queued = g_string_new (NULL);
  self->in_flight = g_string_new (NULL);
  self->unread = self->input_end = self->input;
}

CytConnection *
cyt_connection_new (GIOStream *stream, gsize max_line_length)
{
  g_return_val_if_fail (G_IS_SOCKET_CONNECTION (stream) || G_IS_TLS_SERVER_CONNECTION (stream),
                        NULL);

  CytConnection *self = g_object_new (CYT_TYPE_CONNECTION, NULL);
  g_autoptr (GIOStream) base = NULL;

  if (G_IS_TLS_SERVER_CONNECTION (stream))
    g_object_get (stream, "base-io-stream", &base, NULL);
  self->stream = g_object_ref (stream);
  self->socket =
    g_object_ref (g_socket_connection_get_socket (G_SOCKET_CONNECTION (base ?: stream)));
  self->reader = cyt_line_reader_new (max_line_length);
  start_watching (self);

  /* The second reference is dropped when it has closed. */
  return g_object_ref (self);
}

CytConnection *
cyt_connection_new_websocket (GIOStream *stream, gsize max_line_length)
{
  CytConnection *self = cyt_connection_new (stream, max_line_length);

  self->frames = cyt_frames_new ();
  return self;
}

void
cyt_connection_send (CytConnection *self, const char *line, gssize length)
{
  if (self->closing)
    return;

  g_string_append_len (self->queued, line, length);
  g_string_append_len (self->queued, "\r\n", 2);
  wake (self, FALSE);
}

/* A server comes here millions of times a second, which is too often for GString's own calls. */
void
cyt_connection_send_lazily (CytConnection *self, const GString *head, const GString *tail)
{
  GString *queued = self->queued;
  gsize start = queued->len, end = start + head->len + tail->len + 2;

  if (self->closing)
    return;
  if (end >= queued->allocated_len)
    g_string_set_size (queued, end);

  memcpy (mempcpy (mempcpy (queued->str + start, head->str, head->len), tail->str, tail->len),
          "\r\n", 3);
  queued->len = end;
  if (start == 0 || (start < LAZY_BYTES && end >= LAZY_BYTES))
    wake (self, end < LAZY_BYTES);
}

gsize
cyt_connection_get_backlog (CytConnection *self)
{
  return self->queued->len + self->in_flight->len - self->n_written
         + (self->frames != NULL ? cyt_frames_get_owed (self->frames) : 0);
}

const char *
cyt_connection_get_peer (CytConnection *self)
{
  g_autoptr (GSocketAddress) peer =
    self->peer == NULL ? g_socket_get_remote_address (self->socket, NULL) : NULL;

  if (G_IS_INET_SOCKET_ADDRESS (peer))
    self->peer =
      g_inet_address_to_string (g_inet_socket_address_get_address (G_INET_SOCKET_ADDRESS (peer)));
  return self->peer ?: "?";
}

gboolean
cyt_connection_is_paused (CytConnection *self)
{
  return self->n_pauses > 0;
}

void
cyt_connection_pause (CytConnection *self)
{
  self->n_pauses++;
}

void
cyt_connection_resume (CytConnection *self)
{
  g_return_if_fail (self->n_pauses > 0);

  if (--self->n_pauses == 0)
    wake (self, FALSE);
}

void
cyt_connection_close (CytConnection *self)
{
  g_return_if_fail (CYT_IS_CONNECTION (self));

  if (self->closing)
    return;

  self->closing = TRUE;
  if (self->frames != NULL)
    cyt_frames_owe_goodbye (self->frames);
  self->linger_source = g_timeout_add (LINGER_SECONDS * 1000, on_linger_over, self);
  wake (self, FALSE);
}

void
cyt_connection_abort (CytConnection *self)
{
  g_return_if_fail (CYT_IS_CONNECTION (self));

  finish (self, NULL);
}

void
cyt_socket_tune_for_lines (GSocket *socket)
{
  g_socket_set_keepalive (socket, TRUE);
  g_socket_set_option (socket, IPPROTO_TCP, TCP_NODELAY, TRUE, NULL);
  g_socket_set_option (socket, IPPROTO_TCP, TCP_KEEPIDLE, KEEPALIVE_IDLE_SECONDS, NULL);
  g_socket_set_option (socket, IPPROTO_TCP, TCP_KEEPINTVL, KEEPALIVE_INTERVAL_SECONDS, NULL);
  g_socket_set_option (socket, IPPROTO_TCP, TCP_USER_TIMEOUT, UNACKNOWLEDGED_LIMIT_MS, NULL);
}
