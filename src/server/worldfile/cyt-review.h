/* Slips in a world that are not faults for certain, and that only a student would otherwise see. */

#pragma once

#include "server/net/cyt-asset-server.h"
#include "server/objects/cyt-realm.h"

G_BEGIN_DECLS

/* Writes each to standard error. */
void cyt_review_world (const CytRealm *realm, const CytAssetServer *assets);

G_END_DECLS
