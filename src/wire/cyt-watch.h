/* Waits on sockets in the default main context, at a cost that does not grow with their number. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef struct _CytWatch CytWatch;

/* @ready is 0 for a call that cyt_watch_wake() asked for. G_IO_ERR comes unasked. */
typedef void (*CytWatchFunc) (gpointer user_data, GIOCondition ready);

CytWatch *cyt_watch_new (int fd, CytWatchFunc callback, gpointer user_data);
/* Before the descriptor is closed. It may be called from any callback. */
void cyt_watch_free (CytWatch *self);

/* Of G_IO_IN and G_IO_OUT. It is neither at first. */
void cyt_watch_set_wanted (CytWatch *self, GIOCondition wanted);
/* Asks for a call at the end of this turn of the main loop or, if @can_wait, within some tens of
 * milliseconds: the more sockets there are, the later. */
void cyt_watch_wake (CytWatch *self, gboolean can_wait);

G_END_DECLS
