#include "server/players/cyt-player-files.h"

#define MAX_PLAYER_BYTES ((gsize) 64 * 1000 * 1000)
#define MAX_PLAYER_FILES 1000
#define NAME_DIGITS 32

static gboolean
has_room (const CytPlayer *self, gsize size)
{
  GHashTableIter iter;
  gpointer other;

  for (g_hash_table_iter_init (&iter, self->files); g_hash_table_iter_next (&iter, NULL, &other);)
    size += GPOINTER_TO_SIZE (other);
  return size <= MAX_PLAYER_BYTES && g_hash_table_size (self->files) < MAX_PLAYER_FILES;
}

char *
cyt_player_add_file (CytPlayer *self, GBytes *content, const char *ending)
{
  g_autofree char *digest = g_compute_checksum_for_bytes (G_CHECKSUM_SHA256, content);
  g_autofree char *name = g_strdup_printf ("%.*s.%s", NAME_DIGITS, digest, ending);

  if (!cyt_store_can_save (self->realm->store)
      || (!g_hash_table_contains (self->files, name)
          && !has_room (self, g_bytes_get_size (content))))
    return NULL;

  g_hash_table_insert (self->files, g_strdup (name), GSIZE_TO_POINTER (g_bytes_get_size (content)));
  cyt_store_write_bytes (self->realm->store, "INSERT OR IGNORE INTO files VALUES (?, ?, ?)",
                         content, "os", self->body->id, name);
  return g_steal_pointer (&name);
}

void
cyt_player_read_file_async (const CytPlayer *self,
                            const char *name,
                            GCancellable *cancellable,
                            GAsyncReadyCallback callback,
                            gpointer user_data)
{
  g_autoptr (CytValue) parameters = cyt_value_pack ("os", self->body->id, name);

  cyt_store_read_bytes_async (self->realm->store,
                              "SELECT content FROM files WHERE player = ? AND name = ?", parameters,
                              cancellable, callback, user_data);
}
