/* Verbs that are to be called later. Timers are stored, so one that falls due while the server is
 * stopped fires when it starts again. There is one for each object, verb and player. */

#pragma once

#include "server/objects/cyt-realm.h"

G_BEGIN_DECLS

CytTimers *cyt_timers_new (CytRealm *realm);
void cyt_timers_free (CytTimers *self);

/* Replaces any like it. @player may be NULL, and @arguments is a list. */
void cyt_timers_set (CytTimers *self,
                     CytObject *object,
                     const char *verb,
                     CytPlayer *player,
                     double seconds,
                     CytValue *arguments);
void cyt_timers_cancel (CytTimers *self, CytObject *object, const char *verb, CytPlayer *player);
/* Those of the object and, if it is a player's body, those for the player. */
void cyt_timers_cancel_all (CytTimers *self, const CytObject *object);

/* @due is in microseconds since 1970. */
void cyt_timers_restore (CytTimers *self,
                         CytObject *object,
                         const char *verb,
                         CytPlayer *player,
                         gint64 due,
                         CytValue *arguments);

G_END_DECLS
