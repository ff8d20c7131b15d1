/* Keeps a space's time at the server's, so that everyone sees the same animation. */

#pragma once

#include "world/session/cyt-link.h"
#include "world/space/cyt-space.h"

G_BEGIN_DECLS

typedef struct _CytServerClock CytServerClock;

CytServerClock *cyt_server_clock_new (CytLink *link, CytSpace *space);
void cyt_server_clock_free (CytServerClock *self);

/* Pings now, and from then on at intervals. */
void cyt_server_clock_ping (CytServerClock *self);
/* Whether the last ping is answered, and with it all that was sent before. */
gboolean cyt_server_clock_is_answered (const CytServerClock *self);
/* Returns: FALSE if the values are not those of #Time */
gboolean cyt_server_clock_read_time (CytServerClock *self, const CytValue *values);

G_END_DECLS
