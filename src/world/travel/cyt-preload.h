/* Models and pictures that are loaded before they are wanted. While one is held, what was made of
 * its file is shared with whatever asks for the same. */

#pragma once

#include "wire/cyt-address.h"
#include "world/space/cyt-space.h"

G_BEGIN_DECLS

typedef struct _CytPreload CytPreload;

CytPreload *cyt_preload_new (CytSpace *space);
void cyt_preload_free (CytPreload *self);

/* Holds the model, with its Inlines and textures. Past a limit, the file longest unasked
 * for goes. */
void cyt_preload_add (CytPreload *self, const char *uri, const char *referrer);
/* Likewise for each model of a place on a linked server. @url is its ADDRESS#PASS, and @home the
 * server that the user chose. */
void cyt_preload_add_place (CytPreload *self, const char *url, const CytAddress *home);

G_END_DECLS
