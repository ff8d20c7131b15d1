/* Boxes along the axes. */

#pragma once

#include "vrml/cyt-math.h"

G_BEGIN_DECLS

typedef struct
{
  CytVec3 min, max;
} CytBox;

#define CYT_BOX_EMPTY                                                                              \
  ((CytBox) { { INFINITY, INFINITY, INFINITY }, { -INFINITY, -INFINITY, -INFINITY } })

static inline gboolean
cyt_box_is_empty (CytBox box)
{
  return !(box.min.x <= box.max.x);
}

static inline gboolean
cyt_box_equal (CytBox a, CytBox b)
{
  return cyt_vec3_equal (a.min, b.min) && cyt_vec3_equal (a.max, b.max);
}

static inline CytBox
cyt_box_around (CytVec3 center, CytVec3 half_size)
{
  return (CytBox) { cyt_vec3_sub (center, half_size), cyt_vec3_add (center, half_size) };
}

static inline CytBox
cyt_box_add_point (CytBox box, CytVec3 point)
{
  return (CytBox) { cyt_vec3_min (box.min, point), cyt_vec3_max (box.max, point) };
}

static inline CytBox
cyt_box_union (CytBox a, CytBox b)
{
  return (CytBox) { cyt_vec3_min (a.min, b.min), cyt_vec3_max (a.max, b.max) };
}

static inline CytVec3
cyt_box_center (CytBox box)
{
  return cyt_vec3_lerp (box.min, box.max, 0.5f);
}

static inline CytVec3
cyt_box_half_size (CytBox box)
{
  return cyt_vec3_scale (cyt_vec3_sub (box.max, box.min), 0.5f);
}

static inline gboolean
cyt_box_overlaps (CytBox a, CytBox b)
{
  return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y
         && a.min.z <= b.max.z && b.min.z <= a.max.z;
}

/* Returns: 0 for a point inside */
static inline float
cyt_box_distance (CytBox box, CytVec3 point)
{
  return cyt_vec3_distance (point, cyt_vec3_max (box.min, cyt_vec3_min (box.max, point)));
}

static inline CytBox
cyt_box_transform (CytBox box, const CytMatrix *m)
{
  const CytMatrix spread = { cyt_vec3_abs (m->x), cyt_vec3_abs (m->y), cyt_vec3_abs (m->z) };

  return cyt_box_around (cyt_matrix_apply (m, cyt_box_center (box)),
                         cyt_matrix_apply_vector (&spread, cyt_box_half_size (box)));
}

G_END_DECLS
