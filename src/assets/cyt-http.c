#include "config.h"

#include "assets/cyt-http.h"

#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <libsoup/soup.h>
#include <sys/file.h>
#include <unistd.h>

#include "assets/cyt-origins.h"

#define CONNECTIONS_PER_HOST 6
#define STALL_SECONDS 30
#define READ_SIZE 65536
#define CACHE_BYTES (512 * 1024 * 1024)
#define CACHE_FOLDERS 8

struct _CytHttp
{
  GObject parent_instance;

  SoupSession *session;
  SoupCache *cache; /* nullable */
  int cache_lock;
  GHashTable *pins;
};

typedef struct
{
  SoupMessage *message;
  GByteArray *body;
  gsize max_size;
  gboolean may_retry;
} Request;

G_DEFINE_FINAL_TYPE (CytHttp, cyt_http, G_TYPE_OBJECT)

/* A SoupCache deletes files that it does not know, so two programs must not share a folder. */
static void
open_cache (CytHttp *self)
{
  for (guint i = 0; self->cache == NULL && i < CACHE_FOLDERS; i++)
    {
      g_autofree char *folder =
        g_strdup_printf ("%s/cytosol/assets-%u", g_get_user_cache_dir (), i);

      g_mkdir_with_parents (folder, 0700);
      self->cache_lock = open (folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
      if (self->cache_lock < 0)
        return;

      if (flock (self->cache_lock, LOCK_EX | LOCK_NB) == 0)
        self->cache = soup_cache_new (folder, SOUP_CACHE_SINGLE_USER);
      else
        close (self->cache_lock);
    }
}

static void
cyt_http_finalize (GObject *object)
{
  CytHttp *self = CYT_HTTP (object);

  if (self->cache != NULL)
    {
      soup_cache_dump (self->cache);
      close (self->cache_lock);
    }
  g_clear_object (&self->session);
  g_clear_object (&self->cache);
  g_hash_table_unref (self->pins);

  G_OBJECT_CLASS (cyt_http_parent_class)->finalize (object);
}

static void
cyt_http_class_init (CytHttpClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = cyt_http_finalize;
}

static void
cyt_http_init (CytHttp *self)
{
  self->session =
    soup_session_new_with_options ("user-agent", "Cytosol/" CYT_VERSION, "max-conns-per-host",
                                   CONNECTIONS_PER_HOST, "timeout", STALL_SECONDS, NULL);

  open_cache (self);
  if (self->cache != NULL)
    {
      soup_cache_set_max_size (self->cache, CACHE_BYTES);
      soup_cache_load (self->cache);
      soup_session_add_feature (self->session, SOUP_SESSION_FEATURE (self->cache));
    }
}

static gboolean
on_accept_certificate (SoupMessage *message,
                       GTlsCertificate *certificate,
                       GTlsCertificateFlags faults,
                       CytHttp *self)
{
  g_autofree char *uri = g_uri_to_string (soup_message_get_uri (message));
  g_autofree char *origin = cyt_origin_of (uri);
  GTlsCertificate *pinned = g_hash_table_lookup (self->pins, origin);

  return pinned != NULL && g_tls_certificate_is_same (pinned, certificate);
}

/* The cache revalidates with messages of its own, and they need the pin as well. */
static void
on_request_queued (CytHttp *self, SoupMessage *message)
{
  g_signal_connect_object (message, "accept-certificate", G_CALLBACK (on_accept_certificate), self,
                           0);
}

CytHttp *
cyt_http_new (gboolean may_use_proxy, GHashTable *pins)
{
  CytHttp *self = g_object_new (CYT_TYPE_HTTP, NULL);

  self->pins = g_hash_table_ref (pins);
  g_signal_connect_object (self->session, "request-queued", G_CALLBACK (on_request_queued), self,
                           G_CONNECT_SWAPPED);
  if (!may_use_proxy)
    soup_session_set_proxy_resolver (self->session, NULL);
  return self;
}

static void
free_request (gpointer data)
{
  Request *request = data;

  g_clear_object (&request->message);
  g_clear_pointer (&request->body, g_byte_array_unref);
  g_free (request);
}

static void read_more (GInputStream *stream, GTask *task);
static void send_request (GTask *task, const char *cache_control);

/* SoupCache does not notice that a file of its own was cut short, as by a power cut. */
static void
retry_without_cache (GTask *task)
{
  Request *request = g_task_get_task_data (task);
  g_autoptr (SoupMessage) failed = request->message;

  request->message = soup_message_new_from_uri (SOUP_METHOD_GET, soup_message_get_uri (failed));
  request->may_retry = FALSE;
  g_byte_array_set_size (request->body, 0);
  send_request (task, "no-cache");
}

static void
on_read (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  Request *request = g_task_get_task_data (task);
  GError *error = NULL;
  gssize length = g_input_stream_read_finish (G_INPUT_STREAM (source), result, &error);

  g_byte_array_set_size (request->body, request->body->len - READ_SIZE + MAX (length, 0));
  if (request->may_retry && g_error_matches (error, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT))
    {
      g_error_free (error);
      retry_without_cache (g_steal_pointer (&task));
    }
  else if (length < 0)
    g_task_return_error (task, error);
  else if (request->body->len > request->max_size)
    g_task_return_new_error (task, G_IO_ERROR, G_IO_ERROR_MESSAGE_TOO_LARGE,
                             _ ("the file is too large"));
  else if (length == 0)
    g_task_return_pointer (task, g_byte_array_free_to_bytes (g_steal_pointer (&request->body)),
                           (GDestroyNotify) g_bytes_unref);
  else
    read_more (G_INPUT_STREAM (source), g_steal_pointer (&task));
}

static void
read_more (GInputStream *stream, GTask *task)
{
  GByteArray *body = ((Request *) g_task_get_task_data (task))->body;

  g_byte_array_set_size (body, body->len + READ_SIZE);
  g_input_stream_read_async (stream, body->data + body->len - READ_SIZE, READ_SIZE,
                             G_PRIORITY_DEFAULT, g_task_get_cancellable (task), on_read, task);
}

static const char *
redirect_of (SoupMessage *message)
{
  return SOUP_STATUS_IS_REDIRECTION (soup_message_get_status (message))
           ? soup_message_headers_get_one (soup_message_get_response_headers (message), "Location")
           : NULL;
}

static void
on_sent (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  Request *request = g_task_get_task_data (task);
  GError *error = NULL;
  g_autoptr (GInputStream) stream =
    soup_session_send_finish (SOUP_SESSION (source), result, &error);
  SoupStatus status = soup_message_get_status (request->message);

  if (stream == NULL)
    g_task_return_error (task, error);
  else if (redirect_of (request->message) != NULL)
    g_task_return_pointer (task, NULL, NULL);
  else if (status != SOUP_STATUS_OK && status != SOUP_STATUS_CREATED)
    g_task_return_new_error (task, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                             _ ("the server answered %u %s"), status,
                             soup_status_get_phrase (status));
  else if (soup_message_headers_get_content_length (
             soup_message_get_response_headers (request->message))
           > (goffset) request->max_size)
    g_task_return_new_error (task, G_IO_ERROR, G_IO_ERROR_MESSAGE_TOO_LARGE,
                             _ ("the file is too large"));
  else
    read_more (stream, g_steal_pointer (&task));
}

static void
send_request (GTask *task, const char *cache_control)
{
  const CytHttp *self = g_task_get_source_object (task);
  SoupMessage *message = ((Request *) g_task_get_task_data (task))->message;

  soup_message_add_flags (message, SOUP_MESSAGE_NO_REDIRECT);
  soup_message_headers_append (soup_message_get_request_headers (message), "Cache-Control",
                               cache_control);
  soup_session_send_async (self->session, message, G_PRIORITY_DEFAULT,
                           g_task_get_cancellable (task), on_sent, task);
}

void
cyt_http_send_async (CytHttp *self,
                     const char *uri,
                     GBytes *body,
                     gsize max_size,
                     GCancellable *cancellable,
                     GAsyncReadyCallback callback,
                     gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (self, cancellable, callback, user_data);
  Request *request = g_new (Request, 1);

  *request = (Request){ soup_message_new (body != NULL ? SOUP_METHOD_POST : SOUP_METHOD_GET, uri),
                        g_byte_array_new (), max_size, .may_retry = body == NULL };
  g_task_set_task_data (task, request, free_request);
  if (request->message == NULL)
    {
      g_task_return_new_error (task, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                               _ ("this is not a valid address"));
      return;
    }

  if (body != NULL)
    soup_message_set_request_body_from_bytes (request->message, "application/octet-stream", body);
  send_request (g_steal_pointer (&task), "max-age=0");
}

GBytes *
cyt_http_send_finish (CytHttp *self, GAsyncResult *result, char **redirect, GError **error)
{
  const Request *request = g_task_get_task_data (G_TASK (result));

  if (!g_task_had_error (G_TASK (result)))
    *redirect = g_strdup (redirect_of (request->message));
  return g_task_propagate_pointer (G_TASK (result), error);
}
