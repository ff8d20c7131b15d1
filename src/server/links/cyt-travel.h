/* The classes Place, Path and Portal, and a player's verbs "map", "go" and "back". */

#pragma once

#include "server/links/cyt-atlas.h"

G_BEGIN_DECLS

void cyt_travel_define (GHashTable *classes);
/* Call it once the world's file has been read. */
gboolean cyt_travel_start (CytRealm *realm, GError **error);

/* Offers "map" and "back", if the world has ways. */
void cyt_travel_tell (CytPlayer *player);
/* Puts one who has come through the link @server at the stop @key, or else at the start. */
void cyt_travel_arrive (CytPlayer *player, const char *server, const char *key);

G_END_DECLS
