/* A wizard's way to the world's files, under "world/" at their private address: out as an export,
 * and in as a drop. An export has only what a server needs to load the world again. */

#pragma once

#include "server/cyt-server.h"

G_BEGIN_DECLS

#define CYT_EXPORT_PATH "world/"

/* Answers the request. @path is what follows CYT_EXPORT_PATH. */
void cyt_export_serve (CytServer *server,
                       SoupServerMessage *message,
                       const CytPlayer *player,
                       const char *path);

G_END_DECLS
