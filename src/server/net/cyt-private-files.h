/* A player's own pictures and uploads, sent and fetched by HTTP under an address that is made for
 * one login. */

#pragma once

#include "server/cyt-server.h"

G_BEGIN_DECLS

#define CYT_PRIVATE_PATH "private"

CytPrivateFiles *cyt_private_files_new (CytServer *server);
/* After the asset server. */
void cyt_private_files_free (CytPrivateFiles *self);

/* Answers the uploads that have been committed or, if the store has failed, that never will be. */
void cyt_private_files_release (CytPrivateFiles *self);

G_END_DECLS
