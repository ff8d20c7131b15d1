/* Read-only queries of the SQLite files in a world's folder, whose answers fill properties. They
 * run one at a time, on another thread. */

#pragma once

#include "server/objects/cyt-realm.h"

G_BEGIN_DECLS

CytQueries *cyt_queries_new (CytRealm *realm);
void cyt_queries_free (CytQueries *self);

/* Whether @file, within the world's @folder, is one that may be asked of. */
gboolean cyt_queries_check_file (const char *folder, const char *file, GError **error);
/* Likewise, and it is neither under private/ nor a class's store. This reads the file. */
gboolean cyt_queries_may_share (const char *folder, const char *file);

/* @request is {property, file, SQL, {parameters}}. It replaces any for the same property that has
 * not begun. The property becomes {{column, ...}, {value, ...}, ...}, and a fault is logged. */
void cyt_queries_ask (CytQueries *self,
                      const CytObject *object,
                      const CytPlayer *player,
                      const CytValue *request);

G_END_DECLS
