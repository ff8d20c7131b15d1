/* Brings a running realm into line with its blueprint, and tells those who are watching. */

#pragma once

#include "server/building/cyt-blueprint.h"

G_BEGIN_DECLS

/* Stores @edits, which must have been tried, and makes whatever changes with them. */
void cyt_rebuild (CytRealm *realm, CytValue *edits);
/* Puts back a property's built value, in place of any that it has come to have in play. */
void cyt_rebuild_property (CytRealm *realm, CytObject *object, const char *name, CytValue *value);
/* @key is that of its place, or NULL. */
void cyt_rebuild_location (CytRealm *realm, CytObject *object, const char *key);
/* Reads every behaviour's file again. If one has a fault, the old ones stay. */
gboolean cyt_rebuild_behaviours (CytRealm *realm, GError **error);

/* Returns: (nullable): the object's fields, as an exported world.json would have them */
CytValue *cyt_get_built_fields (const CytRealm *realm, const CytObject *object);

G_END_DECLS
