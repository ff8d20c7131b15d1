/* The Nearby list: the scene in words, with all that a click in it could do. */

#pragma once

#include "world/panels/cyt-items.h"
#include "world/session/cyt-graph.h"

G_BEGIN_DECLS

/* Brings @list up to date, and leaves alone the rows that have not changed. */
void cyt_nearby_refresh (GListStore *list, CytGraph *graph);

G_END_DECLS
