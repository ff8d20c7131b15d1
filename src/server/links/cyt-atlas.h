/* The world's named places and the ways between them, as they stand just now.
 *
 * A stop is a Place, a room that has no Place, or a portal to another server, which stands for
 * what is beyond it. A way is a Portal, or a Path in one direction.
 */

#pragma once

#include "server/objects/cyt-verbs.h"

G_BEGIN_DECLS

typedef struct
{
  CytObject *from, *to, *via;
} CytWay;

typedef struct
{
  CytRealm *realm;
  CytPlayer *player; /* nullable: whose personal values and objects count */
  GPtrArray *stops;  /* in the order in which they were made */
  GArray *ways;
} CytAtlas;

CytAtlas *cyt_atlas_new (CytRealm *realm, CytPlayer *player);
void cyt_atlas_free (CytAtlas *self);

/* Refuses a Place, Path or Portal that names what the world does not have. */
gboolean cyt_atlas_check (CytRealm *realm, GError **error);

/* Returns: (nullable): the stop that @key names. For a room with Places, it is the first. */
CytObject *cyt_atlas_find (const CytAtlas *self, const char *key);
/* Returns: (nullable): the nearest Place in the object's room, or else that room */
CytObject *cyt_atlas_locate (const CytAtlas *self, const CytObject *object);
/* Returns: (nullable) */
CytObject *cyt_atlas_get_room (const CytAtlas *self, CytObject *stop);
/* Returns: {position, orientation} for the eye of one who comes to @stop */
CytValue *cyt_atlas_get_pose (const CytAtlas *self, const CytObject *stop);

gboolean cyt_atlas_is_open (const CytAtlas *self, const CytWay *way);
/* Returns: (nullable): the fewest CytWays that @is_usable takes. NULL takes all. */
GArray *cyt_atlas_find_route (const CytAtlas *self,
                              CytObject *from,
                              CytObject *to,
                              gboolean (*is_usable) (const CytAtlas *self, const CytWay *way));

/* Returns: (nullable): the link that it leads through, if it leads to another server */
const char *cyt_portal_get_server (const CytObject *portal);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CytAtlas, cyt_atlas_free)

G_END_DECLS
