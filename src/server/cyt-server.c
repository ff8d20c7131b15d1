#include "config.h"

#include "server/cyt-server.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <sys/file.h>
#include <unistd.h>

#include "server/cyt-review.h"
#include "server/net/cyt-certificate.h"
#include "server/net/cyt-client.h"

#define SAVE_INTERVAL_SECONDS 30

static gboolean
lock_data_folder (CytServer *self, GError **error)
{
  const char *folder = self->options.data_folder;

  if (g_mkdir_with_parents (folder, 0700) == 0)
    self->folder_lock = open (folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (self->folder_lock >= 0 && flock (self->folder_lock, LOCK_EX | LOCK_NB) == 0)
    return TRUE;

  int cause = errno;

  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (cause), "%s: %s", folder,
               cause == EWOULDBLOCK ? _ ("another Cytosol server is using this data folder")
                                    : g_strerror (cause));
  return FALSE;
}

static void
on_committed (const GError *error, gpointer user_data)
{
  CytServer *self = user_data;
  g_autoptr (GList) clients = g_hash_table_get_keys (self->clients);

  for (const GList *link = clients; link != NULL; link = link->next)
    if (error == NULL)
      cyt_client_release (link->data);
    else
      cyt_client_dismiss (
        link->data,
        _ ("The server cannot save, so it has stopped. Your last action was not kept."));

  /* Going on would mean showing results that a restart would take back. */
  if (error != NULL)
    {
      g_printerr (_ ("cytosol-server: cannot save, so stopping: %s\n"), error->message);
      g_main_loop_quit (self->loop);
    }
}

static gboolean
save_poses (gpointer user_data)
{
  CytServer *self = user_data;
  g_autoptr (GList) players = g_hash_table_get_values (self->realm->accounts);

  for (const GList *link = players; link != NULL; link = link->next)
    cyt_player_save_pose (link->data);
  return G_SOURCE_CONTINUE;
}

static gboolean
start (CytServer *self, GError **error)
{
  const CytServerOptions *options = &self->options;
  g_autofree char *database = g_build_filename (options->data_folder, "class.sqlite", NULL);

  if (!lock_data_folder (self, error))
    return FALSE;

  self->store = cyt_store_open (database, on_committed, self, error);
  self->realm =
    self->store != NULL ? cyt_realm_new (self->store, options->world_folder, error) : NULL;
  if (self->realm == NULL)
    return FALSE;

  self->certificate =
    options->is_plain ? NULL : cyt_certificate_ensure (options->data_folder, error);
  if (!options->is_plain && self->certificate == NULL)
    return FALSE;

  GInetAddress *address = g_inet_socket_address_get_address (options->address);
  guint16 port = g_inet_socket_address_get_port (options->address);

  self->listener =
    cyt_listener_new (address, port, self->certificate, cyt_client_accept, self, error);
  if (self->listener == NULL)
    return FALSE;

  /* A fixed port lets a firewall and the clients' caches know the assets again. */
  self->assets = cyt_asset_server_new (options->world_folder, address, port != 0 ? port + 1 : 0,
                                       self->certificate, error);
  self->save_source = g_timeout_add_seconds (SAVE_INTERVAL_SECONDS, save_poses, self);
  if (self->assets != NULL)
    cyt_review_world (self->realm, self->assets);
  return self->assets != NULL;
}

CytServer *
cyt_server_new (const CytServerOptions *options, GMainLoop *loop, GError **error)
{
  CytServer *self = g_new (CytServer, 1);

  *self = (CytServer){ *options, loop, -1, .clients = g_hash_table_new (NULL, NULL) };
  if (start (self, error))
    return self;

  cyt_server_free (self);
  return NULL;
}

gboolean
cyt_server_free (CytServer *self)
{
  g_autoptr (GList) clients = g_hash_table_get_keys (self->clients);

  g_clear_handle_id (&self->save_source, g_source_remove);
  g_clear_pointer (&self->listener, cyt_listener_free);
  for (const GList *link = clients; link != NULL; link = link->next)
    cyt_client_dismiss (link->data, _ ("The server is shutting down."));
  while (g_hash_table_size (self->clients) > 0)
    g_main_context_iteration (NULL, TRUE);

  gboolean is_stored = self->store == NULL || cyt_store_close (self->store);

  g_clear_pointer (&self->assets, cyt_asset_server_free);
  g_clear_pointer (&self->realm, cyt_realm_free);

  g_clear_object (&self->certificate);
  g_hash_table_unref (self->clients);
  if (self->folder_lock >= 0)
    close (self->folder_lock);
  g_free (self);
  return is_stored;
}
