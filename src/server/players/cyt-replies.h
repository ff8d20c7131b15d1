/* The answers to a player's latest calls, from which a repeated call is answered. */

#pragma once

#include "server/players/cyt-player.h"

G_BEGIN_DECLS

CytReplies *cyt_replies_new (CytPlayer *player);
void cyt_replies_free (CytReplies *self);

/* @call names a client and a call number. Returns: (transfer none) (nullable) */
CytValue *cyt_replies_get (const CytReplies *self, const char *call);
/* Call it in the same turn of the main loop as the call's effects, so that they share a commit. */
void cyt_replies_keep (CytReplies *self, const char *call, CytValue *reply);
void cyt_replies_restore (CytReplies *self, const char *call, CytValue *reply);

G_END_DECLS
