/* How a player looks, and what they say of themselves: the verb "dress". */

#pragma once

#include "server/objects/cyt-verbs.h"

G_BEGIN_DECLS

void cyt_avatars_define (CytObject *player_class);

/* @upload is one of their files, or "" for none. */
void cyt_avatar_set_model (CytPlayer *player, const char *upload);
/* Returns: (nullable): a player who is wearing @upload, which anyone who is logged in may fetch */
const CytPlayer *cyt_avatar_find_wearer (const CytRealm *realm, const char *upload);

/* For another server. Finish with cyt_store_read_bytes_finish(). Returns: FALSE if they
 * wear none */
gboolean cyt_avatar_read_model_async (const CytPlayer *player,
                                      GCancellable *cancellable,
                                      GAsyncReadyCallback callback,
                                      gpointer user_data);
CytValue *cyt_avatar_pack (const CytPlayer *player);
/* @model is in base 64, and is worn only if this class takes uploads. */
void cyt_avatar_unpack (CytPlayer *player, const CytValue *fields, const char *model);

G_END_DECLS
