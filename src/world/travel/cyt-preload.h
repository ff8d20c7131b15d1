/* Models that are loaded before they are wanted. While one is held, its parsed files and its meshes
 * are shared with whatever asks for the same. */

#pragma once

#include "world/space/cyt-loader.h"

G_BEGIN_DECLS

typedef struct _CytPreload CytPreload;

CytPreload *cyt_preload_new (CytLoader *loader);
void cyt_preload_free (CytPreload *self);

/* Holds the model, and those of its Inlines. Past a limit, the one longest unasked for goes. */
void cyt_preload_add (CytPreload *self, const char *uri, const char *referrer);

G_END_DECLS
