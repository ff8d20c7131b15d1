/* Sending a player to another server. Nothing changes here until that one holds their parcel, and
 * then one commit decides it. So no crash leaves a doubt about who has them. */

#pragma once

#include "server/players/cyt-player.h"

G_BEGIN_DECLS

/* The player is later sent on, or told why not. */
gboolean cyt_departure_begin (CytPlayer *player, const CytObject *portal, GError **error);

G_END_DECLS
