#include "geometry/mesh/cyt-simplify.h"

#include <meshoptimizer.h>

/* The simplifier needs over 100 bytes a triangle, so a large mesh goes through it in patches. */
#define PATCH_INDICES (256 * CYT_MESH_CHUNK_INDICES)
/* The errors that are tried, as shares of the mesh's diagonal. */
#define FIRST_ERROR (1.0f / 8192)
#define LAST_ERROR (1.0f / 24)
/* A level must do without this share of the triangles to be worth its memory. */
#define LEAST_SAVING 0.25f
/* The simplifier gives a mean distance, and this allows for the worst. */
#define ERROR_MARGIN 1.5f

/* Numbers the vertices that @indices use from 0, in order of use. Returns: their old numbers */
static GArray *
renumber (guint32 *indices, guint count, guint32 *zeros)
{
  GArray *used = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint i = 0; i < count; i++)
    {
      if (zeros[indices[i]] == 0)
        zeros[indices[i]] = g_array_append_val (used, indices[i])->len;
      indices[i] = zeros[indices[i]] - 1;
    }
  for (guint i = 0; i < used->len; i++)
    zeros[g_array_index (used, guint32, i)] = 0;
  return used;
}

static CytVec3 *
pick_vectors (const CytVec3 *all, const GArray *used)
{
  CytVec3 *picked = g_new (CytVec3, used->len);

  for (guint i = 0; i < used->len; i++)
    picked[i] = all[g_array_index (used, guint32, i)];
  return picked;
}

/* Appends to @output. Returns: the error that it came to */
static float
simplify_patch (const CytMesh *mesh, guint first, float error, guint32 *zeros, GArray *output)
{
  guint count = MIN (PATCH_INDICES, mesh->n_indices - first);
  g_autofree guint32 *indices = g_memdup2 (mesh->indices + first, count * sizeof (guint32));
  g_autoptr (GArray) used = renumber (indices, count, zeros);
  g_autofree CytVec3 *positions = pick_vectors (mesh->positions, used);
  float scale = meshopt_simplifyScale (&positions->x, used->len, sizeof (CytVec3)), share = 0;

  count = meshopt_simplify (
    indices, indices, count, &positions->x, used->len, sizeof (CytVec3), 0, error / scale,
    mesh->n_indices > PATCH_INDICES ? meshopt_SimplifyLockBorder : 0, &share);
  for (guint i = 0; i < count; i++)
    indices[i] = g_array_index (used, guint32, indices[i]);
  g_array_append_vals (output, indices, count);
  return share * scale;
}

/* Returns: (nullable) */
static CytMesh *
make_level (const CytMesh *mesh, float error, GCancellable *cancellable)
{
  g_autofree guint32 *zeros = g_new0 (guint32, mesh->n_vertices);
  g_autoptr (GArray) indices = g_array_new (FALSE, FALSE, sizeof (guint32));
  float worst = 0;

  for (guint first = 0; first < mesh->n_indices; first += PATCH_INDICES)
    {
      if (g_cancellable_is_cancelled (cancellable))
        return NULL;
      worst = fmaxf (worst, simplify_patch (mesh, first, error, zeros, indices));
    }
  if (indices->len == 0 || indices->len > (1 - LEAST_SAVING) * mesh->n_indices)
    return NULL;

  g_autoptr (GArray) used = renumber ((guint32 *) indices->data, indices->len, zeros);
  CytMesh *level = cyt_mesh_new (CYT_MESH_TRIANGLES);

  level->is_two_sided = mesh->is_two_sided;
  level->n_vertices = used->len;
  level->positions = pick_vectors (mesh->positions, used);
  level->normals = pick_vectors (mesh->normals, used);
  level->n_indices = indices->len;
  level->indices = g_new (guint32, indices->len);
  /* So that each chunk, and each patch of the next level, is a compact piece of the surface. */
  meshopt_spatialSortTriangles (level->indices, (guint32 *) indices->data, indices->len,
                                &level->positions->x, used->len, sizeof (CytVec3));
  cyt_mesh_finish (level);

  /* The default texture mapping follows from the bounds. */
  level->bounds = mesh->bounds;
  level->error = hypotf (mesh->error, ERROR_MARGIN * worst);
  level->has_asked_for_levels = TRUE;
  return level;
}

void
cyt_mesh_add_levels (CytMesh *self, GCancellable *cancellable)
{
  float diagonal = cyt_vec3_distance (self->bounds.min, self->bounds.max);

  for (guint step = 0; ldexpf (FIRST_ERROR, step) <= LAST_ERROR; step++)
    {
      CytMesh *level = make_level (self, ldexpf (FIRST_ERROR, step) * diagonal, cancellable);

      if (level == NULL)
        continue;
      g_atomic_pointer_set (&self->coarser, level);
      self = level;
    }
}
