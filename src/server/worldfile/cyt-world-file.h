/* Reads a world's world.json, whose format is in docs/worlds.md. */

#pragma once

#include "server/objects/cyt-realm.h"

G_BEGIN_DECLS

/* An error names the file, the place in it and the cause. */
gboolean cyt_world_file_read (CytRealm *realm, GError **error);

/* Returns: the folder of the built-in world of that name, of the default one for NULL, or else the
 * folder itself, which "./name" always means */
char *cyt_world_find (const char *world, GError **error);

G_END_DECLS
