#include "config.h"

#include "server/net/cyt-client.h"

#include <glib/gi18n.h>
#include <string.h>

/* Long enough for a student to compare a class code. */
#define LOGIN_TIMEOUT_SECONDS 300
#define CONGESTED_BYTES ((gsize) 64 * 1024)
#define MAX_BACKLOG_BYTES ((gsize) 64 * 1024 * 1024)

/* A client that goes faster is made to wait, so none of its commands is lost. */
#define COMMANDS_PER_SECOND 1000
#define COMMAND_BURST 2000
#define PAUSE_MS 50

typedef struct
{
  guint64 ticket;
  char line[];
} HeldLine;

static gsize
get_backlog (const CytClient *self)
{
  return self->held_bytes + cyt_connection_get_backlog (self->connection);
}

static void
send_line (CytClient *self, const char *line, gsize length)
{
  guint64 ticket = cyt_store_get_ticket (self->server->store);

  /* It is freed from the main loop, and not from under whoever is going through the watchers. */
  if (get_backlog (self) > MAX_BACKLOG_BYTES)
    cyt_connection_close (self->connection);
  else if (self->held.length == 0 && cyt_store_is_committed (self->server->store, ticket))
    cyt_connection_send (self->connection, line, length);
  else
    {
      HeldLine *held = g_malloc (sizeof *held + length + 1);

      held->ticket = ticket;
      memcpy (held->line, line, length + 1);
      self->held_bytes += length;
      g_queue_push_tail (&self->held, held);
    }
}

void
cyt_client_release (CytClient *self)
{
  while (self->held.length > 0
         && cyt_store_is_committed (self->server->store,
                                    ((HeldLine *) g_queue_peek_head (&self->held))->ticket))
    {
      g_autofree HeldLine *held = g_queue_pop_head (&self->held);

      self->held_bytes -= strlen (held->line);
      cyt_connection_send (self->connection, held->line, -1);
    }
}

void
cyt_client_send_text (CytClient *self, const char *text)
{
  send_line (self, text, strlen (text));
}

void
cyt_client_send_unkeyed (CytClient *self, const char *directive, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  g_autoptr (CytValue) values = cyt_value_pack_va (format, &args);
  va_end (args);

  cyt_message_write_directive (g_string_truncate (self->scratch, 0), directive, NULL, values);
  send_line (self, self->scratch->str, self->scratch->len);
}

static void
outlet_send (CytOutlet *outlet, const char *directive, const char *values)
{
  CytClient *self = (CytClient *) outlet;

  if (self->key == NULL)
    return;

  cyt_message_write_directive (g_string_truncate (self->scratch, 0), directive, self->key, NULL);
  g_string_append (self->scratch, values);
  send_line (self, self->scratch->str, self->scratch->len);
}

static gboolean
outlet_is_congested (CytOutlet *outlet)
{
  return get_backlog ((CytClient *) outlet) > CONGESTED_BYTES;
}

static void
on_drained (CytClient *self)
{
  if (self->player != NULL)
    cyt_player_flush_poses (self->player);
}

static gboolean
on_pause_over (gpointer user_data)
{
  CytClient *self = user_data;

  self->resume_source = 0;
  cyt_connection_resume (self->connection);
  return G_SOURCE_REMOVE;
}

static void
spend_allowance (CytClient *self)
{
  gint64 now = g_get_monotonic_time ();

  self->allowance =
    MIN (self->allowance
           + (double) (now - self->allowance_time) * COMMANDS_PER_SECOND / G_USEC_PER_SEC,
         COMMAND_BURST)
    - 1;
  self->allowance_time = now;
  if (self->allowance < 0 && self->resume_source == 0)
    {
      cyt_connection_pause (self->connection);
      self->resume_source = g_timeout_add (PAUSE_MS, on_pause_over, self);
    }
}

static void
on_line (CytClient *self, const char *line, gboolean too_long)
{
  g_auto (CytMessage) command = { 0 };
  g_autoptr (GError) error = NULL;

  if (too_long)
    cyt_client_send_text (self, _ ("That line is too long, and was ignored."));
  else if (self->player == NULL)
    {
      cyt_client_read_login (self, line);
      return;
    }
  else if (!g_str_has_prefix (line, CYT_COMMAND_PREFIX))
    cyt_client_send_text (
      self, _ ("This is a Cytosol server. To play as text, use “cytosol-tool play”."));
  else if (cyt_message_parse (&command, line + strlen (CYT_COMMAND_PREFIX), &error))
    cyt_client_run_command (self, &command);
  else
    {
      g_autofree char *text = g_strdup_printf (_ ("A command was ignored: %s"), error->message);

      cyt_client_send_text (self, text);
    }
  spend_allowance (self);
}

static void
leave (CytClient *self)
{
  g_cancellable_cancel (self->cancellable);
  g_clear_pointer (&self->player, cyt_player_leave);
}

void
cyt_client_dismiss (CytClient *self, const char *reason)
{
  leave (self);
  cyt_connection_send (self->connection, reason, -1);
  cyt_connection_close (self->connection);
}

static void
on_closed (CytClient *self)
{
  leave (self);
  g_hash_table_remove (self->server->clients, self);
  g_signal_handlers_disconnect_by_data (self->connection, self);
  g_clear_handle_id (&self->login_source, g_source_remove);
  g_clear_handle_id (&self->resume_source, g_source_remove);
  g_object_unref (self->connection);
  g_object_unref (self->cancellable);
  g_queue_clear_full (&self->held, g_free);
  g_string_free (self->scratch, TRUE);
  g_free (self->asset_base);
  g_free (self->key);
  g_free (self->id);
  g_free (self);
}

static gboolean
on_login_timeout (gpointer user_data)
{
  CytClient *self = user_data;

  self->login_source = 0;
  cyt_client_dismiss (self, _ ("You did not log in in time."));
  return G_SOURCE_REMOVE;
}

void
cyt_client_accept (GIOStream *stream,
                   GSocketAddress *local,
                   GSocketAddress *remote,
                   gpointer user_data)
{
  CytServer *server = user_data;
  CytClient *self = g_new (CytClient, 1);
  /* The address that this client reached us at, since we may listen on several. */
  g_autofree char *host =
    g_inet_address_to_string (g_inet_socket_address_get_address (G_INET_SOCKET_ADDRESS (local)));

  *self = (CytClient){
    .outlet = { outlet_send, outlet_is_congested },
    .server = server,
    .connection = cyt_connection_new (stream, CYT_MAX_COMMAND_LENGTH),
    .cancellable = g_cancellable_new (),
    .asset_base = cyt_asset_server_get_base (
      server->assets, g_str_has_prefix (host, "::ffff:") ? host + strlen ("::ffff:") : host),
    .login_source = g_timeout_add_seconds (LOGIN_TIMEOUT_SECONDS, on_login_timeout, self),
    .scratch = g_string_new (NULL),
  };
  g_hash_table_add (server->clients, self);
  g_signal_connect_swapped (self->connection, "line", G_CALLBACK (on_line), self);
  g_signal_connect_swapped (self->connection, "drained", G_CALLBACK (on_drained), self);
  g_signal_connect_swapped (self->connection, "closed", G_CALLBACK (on_closed), self);
}
