/* A Background as meshes around the eye (6.5), drawn by the same programs as any shape. */

#pragma once

#include "geometry/cyt-environment.h"
#include "geometry/mesh/cyt-mesh.h"

G_BEGIN_DECLS

/* Ready for use when zeroed. */
typedef struct
{
  CytArray *made_from[4];
  CytMesh *dome;
  CytMesh *faces[CYT_PANORAMA_FACES];
} CytSky;

void cyt_sky_clear (CytSky *self);

CytVec3 cyt_sky_get_clear_color (const CytEnvironment *environment);
/* Returns: (transfer none) (nullable): NULL where the clear colour is the whole sky */
CytMesh *cyt_sky_get_dome (CytSky *self, const CytEnvironment *environment);
/* Returns: (transfer none) */
CytMesh *cyt_sky_get_face (CytSky *self, guint face);

G_END_DECLS
