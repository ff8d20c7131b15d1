/* Objects that find their own way: the verb "walk_to" {place}, which ends by calling the object's
 * "arrived" or "blocked" with the same. */

#pragma once

#include "server/links/cyt-atlas.h"

G_BEGIN_DECLS

void cyt_walking_define (CytObject *class);

/* Returns: the stops after the present one on the way to @place, or CYT_NOTHING if none is open */
CytValue *cyt_walking_list_route (CytRealm *realm, const CytObject *walker, const CytObject *place);

G_END_DECLS
