/* Tells the server where the camera takes the player, no more often than the protocol allows. */

#pragma once

#include "world/session/cyt-graph.h"
#include "world/session/cyt-link.h"

G_BEGIN_DECLS

typedef struct _CytMover CytMover;

CytMover *cyt_mover_new (CytLink *link, CytGraph *graph, CytSpace *space);
/* Sends a move that was held back. */
void cyt_mover_free (CytMover *self);

/* Sends a move that was held back or, with @even_if_sent, the present pose in any case. */
void cyt_mover_flush (CytMover *self, gboolean even_if_sent);

G_END_DECLS
