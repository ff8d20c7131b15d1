/* The GL copies of meshes. Small ones share buffers, so that going from one to the next changes no
 * state. Each is uploaded when it is first drawn. */

#pragma once

#include "render/cyt-runs.h"

G_BEGIN_DECLS

typedef struct _CytMeshPages CytMeshPages;

CytMeshPages *cyt_mesh_pages_new (void);
void cyt_mesh_pages_free (CytMeshPages *self);

/* Call it before drawing any of @runs. */
void cyt_mesh_pages_begin (CytMeshPages *self, const CytRuns *runs);
void cyt_mesh_pages_draw (CytMeshPages *self, const CytRun *run);

/* Whether anything has been uploaded since the last sweep. */
gboolean cyt_mesh_pages_have_grown (const CytMeshPages *self);
/* Deletes what the scene has let go of. */
void cyt_mesh_pages_sweep (CytMeshPages *self);

G_END_DECLS
