#include "server/net/cyt-handshake.h"

#define PATIENCE_SECONDS 10
/* GTask has ten threads before it starts to add them, ever more slowly. */
#define MAX_AT_ONCE_PER_ADDRESS 8

typedef struct
{
  char *address;
  GTlsCertificate *certificate;
} Handshake;

typedef struct
{
  guint running;
  GQueue waiting; /* of GTask */
} Line;

static GHashTable *lines; /* by address */

static void
free_handshake (gpointer data)
{
  Handshake *handshake = data;

  g_free (handshake->address);
  g_object_unref (handshake->certificate);
  g_free (handshake);
}

static GSocket *
socket_of (GTask *task)
{
  return g_socket_connection_get_socket (g_task_get_source_object (task));
}

static void serve_line (const char *address);

static void
on_done (GObject *stream, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  const Handshake *handshake = g_task_get_task_data (task);
  gboolean is_done = g_tls_connection_handshake_finish (G_TLS_CONNECTION (stream), result, NULL);

  ((Line *) g_hash_table_lookup (lines, handshake->address))->running--;
  serve_line (handshake->address);
  g_socket_set_timeout (socket_of (task), 0);
  g_task_return_pointer (task, is_done ? g_object_ref (stream) : NULL,
                         is_done ? g_object_unref : NULL);
}

static void
serve_line (const char *address)
{
  Line *line = g_hash_table_lookup (lines, address);

  while (line->running < MAX_AT_ONCE_PER_ADDRESS && line->waiting.length > 0)
    {
      g_autoptr (GTask) task = g_queue_pop_head (&line->waiting);
      g_autoptr (GIOStream) stream = g_tls_server_connection_new (
        g_task_get_source_object (task), ((Handshake *) g_task_get_task_data (task))->certificate,
        NULL);

      if (stream == NULL)
        {
          g_task_return_pointer (task, NULL, NULL);
          continue;
        }
      line->running++;
      g_tls_connection_handshake_async (G_TLS_CONNECTION (stream), G_PRIORITY_DEFAULT,
                                        g_task_get_cancellable (task), on_done,
                                        g_object_ref (task));
    }
  if (line->running == 0)
    g_hash_table_remove (lines, address);
}

static gboolean
on_readable (GSocket *socket, GIOCondition condition, gpointer task)
{
  const Handshake *handshake = g_task_get_task_data (task);

  if (g_socket_get_available_bytes (socket) <= 0)
    {
      g_task_return_pointer (task, NULL, NULL);
      return G_SOURCE_REMOVE;
    }

  lines = lines ?: g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  if (!g_hash_table_contains (lines, handshake->address))
    g_hash_table_insert (lines, g_strdup (handshake->address), g_new0 (Line, 1));
  g_queue_push_tail (&((Line *) g_hash_table_lookup (lines, handshake->address))->waiting,
                     g_object_ref (task));
  serve_line (handshake->address);
  return G_SOURCE_REMOVE;
}

void
cyt_handshake_async (GSocketConnection *socket,
                     const char *address,
                     GTlsCertificate *certificate,
                     GCancellable *cancellable,
                     GAsyncReadyCallback callback,
                     gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (socket, cancellable, callback, user_data);
  Handshake *handshake = g_new (Handshake, 1);

  *handshake = (Handshake){ g_strdup (address), g_object_ref (certificate) };
  g_task_set_task_data (task, handshake, free_handshake);
  g_socket_set_timeout (socket_of (task), PATIENCE_SECONDS);

  g_autoptr (GSource) source = g_socket_create_source (socket_of (task), G_IO_IN, cancellable);

  g_task_attach_source (task, source, G_SOURCE_FUNC (on_readable));
}

GIOStream *
cyt_handshake_finish (GAsyncResult *result)
{
  return g_task_propagate_pointer (G_TASK (result), NULL);
}
