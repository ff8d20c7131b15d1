/* A VRML file on this computer, in a space of its own.
 *
 * Signals:
 *   loaded ()   the file is showing or has failed. Its Inlines and textures may follow.
 */

#pragma once

#include "world/space/cyt-space.h"

G_BEGIN_DECLS

#define CYT_TYPE_LOCAL_WORLD (cyt_local_world_get_type ())
G_DECLARE_FINAL_TYPE (CytLocalWorld, cyt_local_world, CYT, LOCAL_WORLD, GObject)

CytLocalWorld *cyt_local_world_new (GFile *file);

CytSpace *cyt_local_world_get_space (CytLocalWorld *self);
const char *cyt_local_world_get_name (CytLocalWorld *self);
/* Returns: (nullable): NULL until it has loaded, and if it could not */
CytModel *cyt_local_world_get_model (CytLocalWorld *self);
const GError *cyt_local_world_get_error (CytLocalWorld *self);

/* Has it loaded again whenever one of its files is saved. The camera stays where it is, and a
 * file that no longer parses leaves the last good world showing. Call it straight after making it.
 */
void cyt_local_world_watch (CytLocalWorld *self);
/* Has it open at the Viewpoint with that DEF name, if there is one. */
void cyt_local_world_start_at (CytLocalWorld *self, const char *name);
/* Returns: (transfer container): the Viewpoints that the user may choose */
GPtrArray *cyt_local_world_list_viewpoints (CytLocalWorld *self);

/* Has a world with no Viewpoint framed as it comes in, until the user moves. */
void cyt_local_world_frame_when_loaded (CytLocalWorld *self);
/* Goes back to the bound Viewpoint or, if there is none, to where the whole world can be seen. */
void cyt_local_world_reset_view (CytLocalWorld *self);

G_END_DECLS
