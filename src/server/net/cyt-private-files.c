#include "config.h"

#include "server/net/cyt-private-files.h"

#include <string.h>

#include "server/building/cyt-export.h"
#include "server/items/cyt-avatars.h"
#include "server/items/cyt-uploads.h"
#include "server/net/cyt-client.h"
#include "server/players/cyt-player-files.h"
#include "server/store/cyt-passwords.h"

#define MAX_FILE_BYTES ((goffset) 4 * 1000 * 1000)

typedef struct
{
  SoupServerMessage *message;
  guint64 ticket;
} Upload;

struct _CytPrivateFiles
{
  CytServer *server;
  GQueue uploads;
  GCancellable *cancellable;
};

/* Reads "/private/SECRET/NAME". Returns: (nullable) */
static CytPlayer *
find_player (const CytPrivateFiles *self, const char *path, const char **name)
{
  g_auto (GStrv) parts = g_strsplit (path, "/", 4);
  GHashTableIter iter;
  const CytClient *client;

  if (g_strv_length (parts) != 4)
    return NULL;

  *name = path + strlen (path) - strlen (parts[3]);
  for (g_hash_table_iter_init (&iter, self->server->clients);
       g_hash_table_iter_next (&iter, (gpointer *) &client, NULL);)
    if (cyt_secrets_equal (client->secret, parts[2]))
      return client->player;
  return NULL;
}

/* Returns: (nullable): the ending for a picture, going by its first bytes */
static const char *
find_ending (GBytes *content)
{
  gsize size;
  const char *bytes = g_bytes_get_data (content, &size);

  if (size > 8 && memcmp (bytes, "\x89PNG\r\n\x1a\n", 8) == 0)
    return "png";
  return size > 3 && memcmp (bytes, "\xff\xd8\xff", 3) == 0 ? "jpeg" : NULL;
}

/* @kind is empty for a snapshot. Returns: the status */
static guint
store (CytPrivateFiles *self, SoupServerMessage *message, CytPlayer *player, const char *kind)
{
  g_autoptr (GBytes) content =
    soup_message_body_flatten (soup_server_message_get_request_body (message));
  const char *ending = kind[0] == '\0' ? find_ending (content) : cyt_uploads_judge (kind, content);

  if (kind[0] != '\0' && !cyt_uploads_check (player, NULL))
    return SOUP_STATUS_FORBIDDEN;
  if (ending == NULL)
    return SOUP_STATUS_UNSUPPORTED_MEDIA_TYPE;

  g_autofree char *name = cyt_player_add_file (player, content, ending);

  if (name == NULL)
    return SOUP_STATUS_INSUFFICIENT_STORAGE;

  Upload *upload = g_new (Upload, 1);
  soup_server_message_set_response (message, "text/plain", SOUP_MEMORY_COPY, name, strlen (name));
  *upload = (Upload){ cyt_http_hold (message), cyt_store_get_ticket (self->server->store) };
  g_queue_push_tail (&self->uploads, upload);
  return SOUP_STATUS_CREATED;
}

void
cyt_private_files_release (CytPrivateFiles *self)
{
  gboolean can_save = cyt_store_can_save (self->server->store);

  while (self->uploads.length > 0
         && (!can_save
             || cyt_store_is_committed (self->server->store,
                                        ((Upload *) g_queue_peek_head (&self->uploads))->ticket)))
    {
      g_autofree Upload *upload = g_queue_pop_head (&self->uploads);

      cyt_http_answer (upload->message,
                       can_save ? SOUP_STATUS_CREATED : SOUP_STATUS_INSUFFICIENT_STORAGE, NULL);
    }
}

static void
on_read (GObject *source, GAsyncResult *result, gpointer message)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) content = cyt_store_read_bytes_finish (result, &error);

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    g_object_unref (message);
  else
    cyt_http_answer (message, content != NULL ? SOUP_STATUS_OK : SOUP_STATUS_NOT_FOUND, content);
}

static guint
fetch (CytPrivateFiles *self, SoupServerMessage *message, const CytPlayer *player, const char *name)
{
  /* A teacher asks for a student's as "NUMBER/NAME". */
  if (player->is_wizard && strchr (name, '/') != NULL)
    {
      player = cyt_realm_lookup_player (player->realm, g_ascii_strtoll (name, NULL, 10));
      name = strchr (name, '/') + 1;
    }

  const CytPlayer *holder = player == NULL ? NULL
                            : g_hash_table_contains (player->files, name)
                              ? player
                              : cyt_avatar_find_wearer (player->realm, name);

  if (holder == NULL)
    return SOUP_STATUS_NOT_FOUND;

  SoupMessageHeaders *headers = soup_server_message_get_response_headers (message);

  soup_message_headers_set_content_type (headers,
                                         g_str_has_suffix (name, ".png") ? "image/png"
                                         : g_str_has_suffix (name, ".jpeg")
                                           ? "image/jpeg"
                                           : "application/octet-stream",
                                         NULL);
  soup_message_headers_append (headers, "Cache-Control", "no-store");
  cyt_player_read_file_async (holder, name, self->cancellable, on_read, cyt_http_hold (message));
  return SOUP_STATUS_OK;
}

/* Before the body is read. */
static void
on_headers (
  SoupServer *soup, SoupServerMessage *message, const char *path, GHashTable *query, gpointer self)
{
  SoupMessageHeaders *headers = soup_server_message_get_request_headers (message);
  const char *name;

  if (find_player (self, path, &name) == NULL)
    soup_server_message_set_status (message, SOUP_STATUS_NOT_FOUND, NULL);
  else if (soup_message_headers_get_encoding (headers) == SOUP_ENCODING_CHUNKED)
    soup_server_message_set_status (message, SOUP_STATUS_LENGTH_REQUIRED, NULL);
  else if (soup_message_headers_get_content_length (headers) > MAX_FILE_BYTES)
    soup_server_message_set_status (message, SOUP_STATUS_REQUEST_ENTITY_TOO_LARGE, NULL);
  else
    soup_message_body_set_accumulate (soup_server_message_get_request_body (message), TRUE);
}

static void
on_request (
  SoupServer *soup, SoupServerMessage *message, const char *path, GHashTable *query, gpointer self)
{
  const char *name, *method = soup_server_message_get_method (message);
  CytPlayer *player = find_player (self, path, &name);
  guint status = player == NULL ? SOUP_STATUS_NOT_FOUND : SOUP_STATUS_METHOD_NOT_ALLOWED;

  if (player != NULL && g_str_has_prefix (name, CYT_EXPORT_PATH))
    {
      cyt_export_serve (((CytPrivateFiles *) self)->server, message, player,
                        name + strlen (CYT_EXPORT_PATH));
      return;
    }
  if (player != NULL && method == SOUP_METHOD_GET)
    status = fetch (self, message, player, name);
  if (player != NULL && method == SOUP_METHOD_POST && strchr (name, '.') == NULL)
    status = store (self, message, player, name);
  soup_server_message_set_status (message, status, NULL);
}

CytPrivateFiles *
cyt_private_files_new (CytServer *server)
{
  CytPrivateFiles *self = g_new (CytPrivateFiles, 1);
  SoupServer *soup = cyt_asset_server_get_soup (server->assets);

  *self = (CytPrivateFiles){ server, .cancellable = g_cancellable_new () };
  soup_server_add_early_handler (soup, "/" CYT_PRIVATE_PATH, on_headers, self, NULL);
  soup_server_add_handler (soup, "/" CYT_PRIVATE_PATH, on_request, self, NULL);

  /* Guests', if the server last ended without warning. */
  cyt_store_write (server->store,
                   "DELETE FROM files WHERE player NOT IN (SELECT player FROM accounts)", "");
  return self;
}

void
cyt_private_files_free (CytPrivateFiles *self)
{
  g_cancellable_cancel (self->cancellable);
  g_object_unref (self->cancellable);
  g_free (self);
}
