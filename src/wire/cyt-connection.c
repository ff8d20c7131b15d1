#include "wire/cyt-connection.h"

#include <netinet/in.h>
#include <netinet/tcp.h>

#include "wire/cyt-line-reader.h"

#define LINGER_SECONDS 3
#define KEEPALIVE_IDLE_SECONDS 20
#define KEEPALIVE_INTERVAL_SECONDS 5
#define UNACKNOWLEDGED_LIMIT_MS 60000

struct _CytConnection
{
  GObject parent_instance;

  GIOStream *stream;
  GCancellable *cancellable;

  CytLineReader *reader;
  guint8 input[16384];
  const guint8 *unread, *input_end;
  gboolean reading;
  gboolean paused;

  /* Lines gather in one buffer while the other is being written. */
  GString *queued, *in_flight;

  guint deliver_source, flush_source, linger_source;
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

static void deliver_lines (CytConnection *self);
static void flush (CytConnection *self);

/* A stream refuses to close while an operation is pending, so the last one to end does it. */
static void
close_stream_when_idle (CytConnection *self)
{
  if (!self->reading && self->in_flight->len == 0)
    g_io_stream_close_async (self->stream, G_PRIORITY_DEFAULT, NULL, NULL, NULL);
}

static void
finish (CytConnection *self, const GError *error)
{
  if (self->closed)
    return;

  g_autoptr (CytConnection) held = g_object_ref (self);

  self->closing = self->closed = TRUE;
  g_clear_handle_id (&self->deliver_source, g_source_remove);
  g_clear_handle_id (&self->flush_source, g_source_remove);
  g_clear_handle_id (&self->linger_source, g_source_remove);
  close_stream_when_idle (self);
  g_cancellable_cancel (self->cancellable);
  g_signal_emit (self, signals[CLOSED], 0, error);
}

static void
on_read (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (CytConnection) self = user_data;
  g_autoptr (GError) error = NULL;
  gssize length = g_input_stream_read_finish (G_INPUT_STREAM (source), result, &error);

  self->reading = FALSE;
  if (self->closed)
    close_stream_when_idle (self);
  else if (length < 0)
    finish (self, error);
  else if (length == 0)
    cyt_connection_close (self);
  else
    {
      self->unread = self->input;
      self->input_end = self->input + length;
      deliver_lines (self);
    }
}

static void
deliver_lines (CytConnection *self)
{
  while (!self->paused && !self->closing && !self->reading)
    {
      gboolean too_long;
      const char *line =
        cyt_line_reader_next (self->reader, &self->unread, self->input_end, &too_long);

      if (line != NULL)
        {
          g_signal_emit (self, signals[LINE], 0, line, too_long);
          continue;
        }

      self->reading = TRUE;
      g_input_stream_read_async (g_io_stream_get_input_stream (self->stream), self->input,
                                 sizeof self->input, G_PRIORITY_DEFAULT, self->cancellable, on_read,
                                 g_object_ref (self));
    }
}

static void
on_written (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (CytConnection) self = user_data;
  g_autoptr (GError) error = NULL;

  g_output_stream_write_all_finish (G_OUTPUT_STREAM (source), result, NULL, &error);
  g_string_truncate (self->in_flight, 0);

  if (self->closed)
    close_stream_when_idle (self);
  else if (error != NULL)
    finish (self, error);
  else if (self->queued->len > 0)
    flush (self);
  else if (self->closing)
    finish (self, NULL);
  else
    g_signal_emit (self, signals[DRAINED], 0);
}

static void
flush (CytConnection *self)
{
  GString *spare = self->in_flight;

  self->in_flight = self->queued;
  self->queued = spare;
  g_output_stream_write_all_async (g_io_stream_get_output_stream (self->stream),
                                   self->in_flight->str, self->in_flight->len, G_PRIORITY_DEFAULT,
                                   self->cancellable, on_written, g_object_ref (self));
}

static gboolean
on_flush_due (gpointer user_data)
{
  CytConnection *self = user_data;

  self->flush_source = 0;
  flush (self);
  return G_SOURCE_REMOVE;
}

static gboolean
on_resumed (gpointer user_data)
{
  CytConnection *self = user_data;

  self->deliver_source = 0;
  deliver_lines (self);
  return G_SOURCE_REMOVE;
}

static gboolean
on_linger_over (gpointer user_data)
{
  CytConnection *self = user_data;

  self->linger_source = 0;
  finish (self, NULL);
  return G_SOURCE_REMOVE;
}

static guint
call_soon (CytConnection *self, GSourceFunc callback)
{
  return g_idle_add_full (G_PRIORITY_DEFAULT, callback, g_object_ref (self), g_object_unref);
}

static void
cyt_connection_finalize (GObject *object)
{
  CytConnection *self = CYT_CONNECTION (object);

  g_clear_object (&self->stream);
  g_clear_object (&self->cancellable);
  cyt_line_reader_free (self->reader);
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
  self->cancellable = g_cancellable_new ();
  self->queued = g_string_new (NULL);
  self->in_flight = g_string_new (NULL);
  self->unread = self->input_end = self->input;
}

CytConnection *
cyt_connection_new (GIOStream *stream, gsize max_line_length)
{
  g_return_val_if_fail (G_IS_IO_STREAM (stream), NULL);

  CytConnection *self = g_object_new (CYT_TYPE_CONNECTION, NULL);

  self->stream = g_object_ref (stream);
  self->reader = cyt_line_reader_new (max_line_length);
  deliver_lines (self);
  return self;
}

void
cyt_connection_send (CytConnection *self, const char *line, gssize length)
{
  g_return_if_fail (CYT_IS_CONNECTION (self));

  if (self->closing)
    return;

  g_string_append_len (self->queued, line, length);
  g_string_append_len (self->queued, "\r\n", 2);
  if (self->flush_source == 0 && self->in_flight->len == 0)
    self->flush_source = call_soon (self, on_flush_due);
}

gsize
cyt_connection_get_backlog (CytConnection *self)
{
  return self->queued->len + self->in_flight->len;
}

void
cyt_connection_pause (CytConnection *self)
{
  self->paused = TRUE;
}

void
cyt_connection_resume (CytConnection *self)
{
  self->paused = FALSE;
  if (self->deliver_source == 0 && !self->closing)
    self->deliver_source = call_soon (self, on_resumed);
}

void
cyt_connection_close (CytConnection *self)
{
  g_return_if_fail (CYT_IS_CONNECTION (self));

  if (self->closing)
    return;

  guint linger_ms = cyt_connection_get_backlog (self) > 0 ? LINGER_SECONDS * 1000 : 0;

  self->closing = TRUE;
  self->linger_source = g_timeout_add_full (G_PRIORITY_DEFAULT, linger_ms, on_linger_over,
                                            g_object_ref (self), g_object_unref);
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
