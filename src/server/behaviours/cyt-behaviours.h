/* A world's JavaScript files, and the runs of their functions. docs/behaviours.md has the API.
 *
 * Runs wait in one queue and go one at a time, so they keep their order. One that is slow is left
 * to finish in its own worker while the rest go on in another.
 */

#pragma once

#include "server/objects/cyt-realm.h"

G_BEGIN_DECLS

/* Called in the same turn of the main loop as the run's changes. One of the two is NULL. */
typedef void (*CytRunDoneFunc) (CytValue *result, const GError *error, gpointer user_data);

CytBehaviours *cyt_behaviours_new (CytRealm *realm);
void cyt_behaviours_free (CytBehaviours *self);

/* Gives @object a verb for each function in @file, which is relative to the world's folder. */
gboolean
cyt_behaviours_attach (CytBehaviours *self, CytObject *object, const char *file, GError **error);

/* Takes those verbs away again. */
void cyt_behaviours_detach (CytObject *object);
/* Has each file read afresh when it is next attached. Runs that are under way start again. */
void cyt_behaviours_forget_files (CytBehaviours *self);

/* Queues a run. Once @cancellable has fired, the run changes nothing and @done is not called. */
void cyt_behaviours_run (const CytCall *call,
                         GCancellable *cancellable,
                         CytRunDoneFunc done,
                         gpointer user_data,
                         GDestroyNotify destroy);

G_END_DECLS
