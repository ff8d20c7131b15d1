#include "geometry/cyt-triangle.h"

static CytVec3
nearest_on_edge (CytVec3 from, CytVec3 to, CytVec3 point)
{
  CytVec3 edge = cyt_vec3_sub (to, from);
  float along = cyt_vec3_dot (cyt_vec3_sub (point, from), edge), whole = cyt_vec3_dot (edge, edge);

  return along <= 0 ? from : along >= whole ? to : cyt_vec3_add_scaled (from, edge, along / whole);
}

CytVec3
cyt_triangle_find_nearest (const CytVec3 corners[3], CytVec3 point)
{
  CytVec3 normal = cyt_vec3_normalize (
    cyt_vec3_cross (cyt_vec3_sub (corners[1], corners[0]), cyt_vec3_sub (corners[2], corners[0])));
  CytVec3 nearest =
    cyt_vec3_add_scaled (point, normal, cyt_vec3_dot (cyt_vec3_sub (corners[0], point), normal));
  float least = INFINITY;

  /* The foot of the perpendicular stands, unless it is outside an edge. */
  for (guint i = 0; i < 3; i++)
    {
      CytVec3 from = corners[i], to = corners[(i + 1) % 3];

      if (cyt_vec3_dot (cyt_vec3_cross (cyt_vec3_sub (to, from), cyt_vec3_sub (point, from)),
                        normal)
          > 0)
        continue;

      CytVec3 candidate = nearest_on_edge (from, to, point);

      if (cyt_vec3_distance (candidate, point) < least)
        {
          least = cyt_vec3_distance (candidate, point);
          nearest = candidate;
        }
    }
  return nearest;
}
