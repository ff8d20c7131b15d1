/* The verbs that every player has, in any world. docs/panels.md describes them. */

#pragma once

#include "server/players/cyt-player.h"

G_BEGIN_DECLS

void cyt_player_verbs_define (CytObject *class);
/* Tells the client which of them it can use, since a MOO has few. */
void cyt_player_verbs_offer (CytPlayer *player);

/* Whether a call on a player's body is that player's own. */
gboolean cyt_player_verbs_check_caller (const CytCall *call, GError **error);

G_END_DECLS
