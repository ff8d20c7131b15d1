#include "config.h"

#include "server/cyt-server.h"

#include <glib/gi18n.h>
#include <unistd.h>

#include "server/building/cyt-blueprint.h"
#include "server/cyt-log.h"
#include "server/links/cyt-peers.h"
#include "server/net/cyt-client.h"
#include "server/net/cyt-private-files.h"
#include "server/store/cyt-certificate.h"
#include "server/store/cyt-data-folder.h"
#include "server/web/cyt-web.h"
#include "server/worldfile/cyt-review.h"

#define POSE_SAVING_DELAY_US ((gint64) 30 * G_USEC_PER_SEC)
/* Few enough that no commit is held up for long. */
#define POSES_SAVED_AT_ONCE 50
#define HOSTING_PORT_TRIES 10
#define MAX_IDLERS_PER_ADDRESS 500

static void
cut_off_all (CytServer *self, const char *reason)
{
  g_autoptr (GList) clients = g_hash_table_get_keys (self->clients);

  for (const GList *link = clients; link != NULL; link = link->next)
    cyt_client_cut_off (link->data, reason);
}

static CytRealm *
open_realm (const CytServer *self, CytStore *store, GError **error)
{
  return cyt_realm_new (
    store,
    &(CytRealmOptions){ self->options.world_folder, self->options.data_folder,
                        self->options.owner_secret != NULL && !self->options.is_hosting },
    error);
}

/* The realm is read afresh from the world's files and the store. That is how a failed commit is
 * undone, so nothing else needs a way back. */
static gboolean
on_restart_due (gpointer user_data)
{
  CytServer *self = user_data;
  g_autoptr (GError) error = NULL;

  cyt_store_finish (self->store, NULL);
  cut_off_all (self, _ ("The server is starting its world again."));
  cyt_store_finish (self->store, NULL);
  cyt_realm_free (self->realm);
  if (self->next_peers != NULL)
    {
      g_ptr_array_unref (self->peers);
      self->peers = g_steal_pointer (&self->next_peers);
    }
  if (self->has_recovered)
    cyt_store_resume (self->store);
  self->has_recovered = FALSE;
  self->restart_source = 0;

  self->realm = open_realm (self, self->store, &error);
  if (self->realm == NULL)
    {
      cyt_log ("%s", error->message);
      g_main_loop_quit (self->loop);
    }
  return G_SOURCE_REMOVE;
}

static void
queue_restart (CytServer *self)
{
  if (self->restart_source == 0)
    self->restart_source = g_idle_add_full (G_PRIORITY_HIGH, on_restart_due, self, NULL);
}

gboolean
cyt_server_reload (CytServer *self, GError **error)
{
  CytStore *trial = cyt_store_open (NULL, NULL, NULL, error);
  CytRealm *realm = trial != NULL ? open_realm (self, trial, error) : NULL;
  GPtrArray *peers = realm != NULL ? cyt_peers_read (self->options.data_folder, error) : NULL;
  gboolean is_sound = peers != NULL;

  if (is_sound)
    {
      cyt_log (_ ("Reading the world again."));
      cyt_review_world (realm, self->assets);
      g_clear_pointer (&self->next_peers, g_ptr_array_unref);
      self->next_peers = peers;
      queue_restart (self);
    }
  g_clear_pointer (&realm, cyt_realm_free);
  g_clear_pointer (&trial, cyt_store_close);
  return is_sound;
}

/* The store */

static void
on_committed (gpointer user_data)
{
  CytServer *self = user_data;
  GHashTableIter iter;
  CytClient *client;

  for (g_hash_table_iter_init (&iter, self->clients);
       g_hash_table_iter_next (&iter, (gpointer *) &client, NULL);)
    cyt_client_release (client);
  if (self->files != NULL)
    cyt_private_files_release (self->files);
}

static void
on_store_failed (const GError *error, gpointer user_data)
{
  CytServer *self = user_data;
  GHashTableIter iter;
  CytClient *client;

  cyt_log (_ ("Cannot save, so nothing can be changed until there is room: %s"), error->message);
  for (g_hash_table_iter_init (&iter, self->clients);
       g_hash_table_iter_next (&iter, (gpointer *) &client, NULL);)
    cyt_client_fail_held (client);
  cut_off_all (self, CYT_CANNOT_SAVE);
  if (self->files != NULL)
    cyt_private_files_release (self->files);
  queue_restart (self);
}

static void
on_store_recovered (gpointer user_data)
{
  CytServer *self = user_data;

  cyt_log (_ ("Saving works again."));
  self->has_recovered = TRUE;
  queue_restart (self);
}

/* A class is announced once it has a name and has been started. */
static void
update_beacon (CytServer *self)
{
  const CytClass *class = self->realm->class;
  const char *title =
    self->certificate != NULL && !cyt_class_is_at_stage (class, CYT_STAGE_PREPARING)
      ? cyt_object_get_name (class->record)
      : "";

  if (g_strcmp0 (title, self->announced_title) == 0)
    return;

  g_free (self->announced_title);
  self->announced_title = g_strdup (title);
  g_clear_pointer (&self->beacon, cyt_beacon_free);
  if (title[0] != '\0')
    self->beacon = cyt_beacon_new (g_inet_socket_address_get_address (self->options.address),
                                   cyt_listener_get_port (self->listener), title);
}

static int
compare_newest_first (gconstpointer a, gconstpointer b)
{
  gint64 first = (*(CytClient *const *) a)->heard_at, second = (*(CytClient *const *) b)->heard_at;

  return (first < second) - (first > second);
}

/* Those who connect and do not log in must leave room for others at the same address. */
static void
thin_out_idlers (const GList *clients)
{
  g_autoptr (GPtrArray) idlers = g_ptr_array_new ();
  g_autoptr (GHashTable) counts = g_hash_table_new (g_str_hash, g_str_equal);

  for (const GList *link = clients; link != NULL; link = link->next)
    {
      CytClient *client = link->data;

      if (client->player == NULL && !cyt_connection_is_paused (client->connection)
          && !g_cancellable_is_cancelled (client->cancellable))
        g_ptr_array_add (idlers, client);
    }

  g_ptr_array_sort (idlers, compare_newest_first);
  for (guint i = 0; i < idlers->len; i++)
    {
      CytClient *client = idlers->pdata[i];
      const char *peer = cyt_connection_get_peer (client->connection);
      guint count = GPOINTER_TO_UINT (g_hash_table_lookup (counts, peer)) + 1;

      g_hash_table_insert (counts, (gpointer) peer, GUINT_TO_POINTER (count));
      if (count > MAX_IDLERS_PER_ADDRESS)
        cyt_client_cut_off (client,
                            _ ("Too many connections from your address have not logged in."));
    }
}

static gboolean
sweep (gpointer user_data)
{
  CytServer *self = user_data;
  g_autoptr (GList) clients = g_hash_table_get_keys (self->clients);
  gint64 now = g_get_monotonic_time ();
  guint n_saved = 0;

  if (self->realm != NULL)
    update_beacon (self);
  thin_out_idlers (clients);

  for (const GList *link = clients; link != NULL; link = link->next)
    {
      CytClient *client = link->data;
      CytPlayer *player = client->player;

      if (now - client->heard_at > (gint64) self->options.patience * G_USEC_PER_SEC)
        cyt_client_cut_off (client, _ ("Nothing has come from you for too long."));
      else if (player != NULL && player->unsaved_since != 0
               && now - player->unsaved_since > POSE_SAVING_DELAY_US
               && n_saved++ < POSES_SAVED_AT_ONCE)
        cyt_player_save_pose (player);
    }
  return G_SOURCE_CONTINUE;
}

/* Starting and stopping */

static gboolean
find_certificate (CytServer *self, GError **error)
{
  const CytServerOptions *options = &self->options;

  if (options->certificate_file != NULL)
    self->certificate = cyt_certificate_read (options->certificate_file, options->key_file, error);
  else if (!options->is_plain)
    self->certificate = cyt_certificate_ensure (options->data_folder, error);
  return options->is_plain || self->certificate != NULL;
}

static GBytes *
find_dropped (const char *path, gpointer user_data)
{
  const CytServer *self = user_data;

  return self->realm != NULL ? g_hash_table_lookup (self->realm->blueprint->dropped, path) : NULL;
}

static gboolean
start_listening (CytServer *self, GError **error)
{
  GInetAddress *address = g_inet_socket_address_get_address (self->options.address);

  guint16 port = g_inet_socket_address_get_port (self->options.address);

  /* A teacher may have two classes open, and cannot be asked to pick a port. */
  for (int left = self->options.is_hosting ? HOSTING_PORT_TRIES : 1;
       left > 0 && self->listener == NULL; left--, port += 2)
    self->listener = cyt_listener_new (address, port, self->certificate, cyt_client_accept, self,
                                       left == 1 ? error : NULL);
  if (self->listener == NULL)
    return FALSE;

  /* A fixed port lets a firewall and the clients' caches know the assets again. */
  self->assets =
    cyt_asset_server_new (self->options.world_folder, address,
                          cyt_listener_get_port (self->listener) + 1, self->certificate, error);
  return self->assets != NULL;
}

CytServer *
cyt_server_new (const CytServerOptions *options, GMainLoop *loop, GError **error)
{
  static const CytStoreHandlers handlers = { on_committed, on_store_failed, on_store_recovered };
  CytServer *self = g_new (CytServer, 1);

  *self = (CytServer){ *options,
                       loop,
                       cyt_data_folder_lock (options->data_folder, error),
                       g_get_monotonic_time (),
                       .throttle = cyt_throttle_new (),
                       .clients = g_hash_table_new (NULL, NULL) };
  self->store =
    self->folder_lock >= 0 ? cyt_store_open (options->data_folder, &handlers, self, error) : NULL;
  self->realm = self->store != NULL ? open_realm (self, self->store, error) : NULL;
  self->peers = self->realm != NULL ? cyt_peers_read (options->data_folder, error) : NULL;
  if (self->peers == NULL || !find_certificate (self, error) || !start_listening (self, error))
    {
      cyt_server_free (self);
      return NULL;
    }

  cyt_asset_server_set_lookup (self->assets, find_dropped, self);
  self->files = cyt_private_files_new (self);
  cyt_web_serve (self);
  self->sweep_source = g_timeout_add_seconds (1, sweep, self);
  cyt_review_world (self->realm, self->assets);
  return self;
}

gboolean
cyt_server_free (CytServer *self)
{
  g_clear_handle_id (&self->sweep_source, g_source_remove);
  g_clear_pointer (&self->beacon, cyt_beacon_free);
  g_free (self->announced_title);
  g_clear_pointer (&self->listener, cyt_listener_free);

  /* First, so that the answers that are waiting on the disk go out. */
  gboolean is_whole = self->realm != NULL && cyt_store_finish (self->store, NULL);

  cut_off_all (self, _ ("The server is shutting down."));
  is_whole = is_whole && cyt_store_finish (self->store, NULL);

  g_clear_handle_id (&self->restart_source, g_source_remove);
  g_clear_pointer (&self->assets, cyt_asset_server_free);
  g_clear_pointer (&self->files, cyt_private_files_free);
  g_clear_pointer (&self->realm, cyt_realm_free);
  g_clear_pointer (&self->store, cyt_store_close);
  while (g_hash_table_size (self->clients) > 0)
    g_main_context_iteration (NULL, TRUE);

  g_clear_object (&self->certificate);
  g_clear_pointer (&self->peers, g_ptr_array_unref);
  g_clear_pointer (&self->next_peers, g_ptr_array_unref);
  cyt_throttle_free (self->throttle);
  g_hash_table_unref (self->clients);
  if (self->folder_lock >= 0)
    close (self->folder_lock);
  g_free (self);
  return is_whole;
}
