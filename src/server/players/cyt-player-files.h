/* The snapshots and uploads that the store keeps for a player. */

#pragma once

#include "server/players/cyt-player.h"

G_BEGIN_DECLS

/* A file is named after its content, so adding it again does no harm.
 * Returns: (nullable): its name, or NULL if the player has no room */
char *cyt_player_add_file (CytPlayer *self, GBytes *content, const char *ending);
/* Finish with cyt_store_read_bytes_finish(). */
void cyt_player_read_file_async (const CytPlayer *self,
                                 const char *name,
                                 GCancellable *cancellable,
                                 GAsyncReadyCallback callback,
                                 gpointer user_data);

G_END_DECLS
