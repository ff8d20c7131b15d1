#include "geometry/cyt-collision.h"

#include "geometry/cyt-triangle.h"

#define MAX_STEPS 64
#define MAX_BALLS 8
#define SETTLING_PASSES 3

typedef struct
{
  CytVec3 corners[3];
  CytPlacement *placement;
} Triangle;

static void
gather_from (const CytInstance *instance, CytBox region, GArray *triangles)
{
  const CytMesh *mesh = instance->mesh;

  for (guint first = 0; first < mesh->n_indices; first += CYT_MESH_CHUNK_INDICES)
    {
      if (!cyt_box_overlaps (
            region,
            cyt_box_transform (mesh->chunks[first / CYT_MESH_CHUNK_INDICES], &instance->matrix)))
        continue;

      for (guint i = first; i < MIN (first + CYT_MESH_CHUNK_INDICES, mesh->n_indices); i += 3)
        {
          Triangle triangle = { .placement = instance->placement };
          CytBox bounds = CYT_BOX_EMPTY;

          for (guint j = 0; j < 3; j++)
            {
              triangle.corners[j] =
                cyt_matrix_apply (&instance->matrix, mesh->positions[mesh->indices[i + j]]);
              bounds = cyt_box_add_point (bounds, triangle.corners[j]);
            }
          if (cyt_box_overlaps (region, bounds))
            g_array_append_val (triangles, triangle);
        }
    }
}

static GArray *
gather_triangles (const CytStage *self, CytBox region)
{
  GArray *triangles = g_array_new (FALSE, FALSE, sizeof (Triangle));

  for (guint i = 0; i < self->instances->len; i++)
    {
      const CytInstance *instance = &g_array_index (self->instances, CytInstance, i);

      if (!(instance->flags & CYT_PLACEMENT_INTANGIBLE)
          && cyt_box_overlaps (region, instance->bounds)
          && instance->mesh->kind == CYT_MESH_TRIANGLES)
        gather_from (instance, region, triangles);
    }
  return triangles;
}

/* Returns: whether it had to move *@eye */
static gboolean
push_out (const CytBody *body, const GArray *triangles, CytVec3 *eye, CytPlacement **obstacle)
{
  guint gaps = MIN (ceilf (body->drop / body->radius), MAX_BALLS);
  gboolean pushed = FALSE;

  for (guint ball = 0; ball <= gaps; ball++)
    for (guint i = 0; i < triangles->len; i++)
      {
        const Triangle *triangle = &g_array_index (triangles, Triangle, i);
        CytVec3 center =
          cyt_vec3_add_scaled (*eye, CYT_VEC3_UP, ball > 0 ? -body->drop * ball / gaps : 0);
        CytVec3 away = cyt_vec3_sub (center, cyt_triangle_find_nearest (triangle->corners, center));
        float depth = body->radius - cyt_vec3_length (away);

        if (depth <= body->radius * 1e-3f)
          continue;

        away = cyt_vec3_normalize (away);
        if (body->keeps_height)
          away.y = 0;
        *eye = cyt_vec3_add_scaled (*eye, away, depth);
        *obstacle = triangle->placement;
        pushed = TRUE;
      }
  return pushed;
}

CytVec3
cyt_stage_slide (
  const CytStage *self, const CytBody *body, CytVec3 from, CytVec3 motion, CytPlacement **obstacle)
{
  float distance = cyt_vec3_length (motion);

  *obstacle = NULL;
  if (!(body->radius > 0))
    return cyt_vec3_add (from, motion);

  /* No step is longer than half the radius, so that none can pass through a wall. */
  guint steps = MIN (ceilf (2 * distance / body->radius), MAX_STEPS);
  float reach = MIN (distance, steps * body->radius / 2), margin = reach + 2 * body->radius;
  CytBox region = cyt_box_around (from, CYT_VEC3 (margin, margin, margin));

  region.min.y -= body->drop;

  g_autoptr (GArray) triangles = gather_triangles (self, region);

  for (guint step = 0; step < steps; step++)
    {
      from = cyt_vec3_add_scaled (from, motion, reach / distance / steps);
      for (guint pass = 0; pass < SETTLING_PASSES; pass++)
        if (!push_out (body, triangles, &from, obstacle))
          break;
    }
  return from;
}
