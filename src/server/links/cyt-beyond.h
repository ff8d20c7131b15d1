/* The files of the place beyond a portal, so that a client can load them ahead of time. */

#pragma once

#include "server/net/cyt-client.h"

G_BEGIN_DECLS

/* A Portal's "beyond": the models' URLs or, if they are on another server, ADDRESS#PASS. */
CytValue *cyt_beyond_compute (const CytObject *portal, const CytPlayer *player);
/* The command "glimpse", from a client to which a linked server has given @pass. */
void cyt_beyond_read_glimpse (CytClient *client, const char *pass);

G_END_DECLS
