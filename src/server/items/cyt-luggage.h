/* Items on their way between servers. Each gets a random "tag" when it first travels. One that has
 * left is kept, nowhere, so that it is itself again when its tag comes back. */

#pragma once

#include "server/objects/cyt-verbs.h"

G_BEGIN_DECLS

/* Call it before the store is read. */
void cyt_luggage_start (CytRealm *realm);

/* Returns: a record of each item that would travel with them. A player's own objects do not. */
CytValue *cyt_luggage_pack (CytPlayer *player);
void cyt_luggage_give_up (CytPlayer *player);
void cyt_luggage_unpack (CytPlayer *player, const CytValue *records);

G_END_DECLS
