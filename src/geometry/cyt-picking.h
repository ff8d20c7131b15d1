/* What a ray meets. */

#pragma once

#include "geometry/cyt-stage.h"

G_BEGIN_DECLS

/* In world coordinates. */
typedef struct
{
  CytPlacement *placement; /* of the Shape */
  float distance;
  CytVec3 point;
  CytVec3 normal;
  CytVec2 tex_coord;
} CytHit;

/* Finds the nearest triangle within @reach, passing through instances with any of @ignored, and
 * through the backs of solid ones, which are not drawn. */
gboolean cyt_stage_pick (
  const CytStage *self, CytRay ray, float reach, CytPlacementFlags ignored, CytHit *hit);

G_END_DECLS
