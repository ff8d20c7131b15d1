#pragma once

#include "vrml/cyt-math.h"

G_BEGIN_DECLS

/* Returns: the point of the triangle that is nearest to @point */
CytVec3 cyt_triangle_find_nearest (const CytVec3 corners[3], CytVec3 point);

G_END_DECLS
