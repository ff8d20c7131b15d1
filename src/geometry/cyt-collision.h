/* Keeps a body out of the scene's triangles. */

#pragma once

#include "geometry/cyt-stage.h"

G_BEGIN_DECLS

/* A ball about the eye, and when walking, a column of them hanging from it. */
typedef struct
{
  float radius;
  float drop; /* from the eye to the centre of the lowest ball */
  gboolean keeps_height;
} CytBody;

/* Moves the eye from @from by @motion, sliding along whatever is in the way.
 * *@obstacle is set to the placement of a Shape that it met, or NULL.
 * Returns: where the eye ends */
CytVec3 cyt_stage_slide (
  const CytStage *self, const CytBody *body, CytVec3 from, CytVec3 motion, CytPlacement **obstacle);

G_END_DECLS
