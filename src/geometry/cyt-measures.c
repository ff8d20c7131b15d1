#include "geometry/cyt-stage.h"

/* Returns: (nullable): the next visible instance from *@index on */
static const CytInstance *
next_visible (const CytStage *self, guint *index)
{
  while (*index < self->instances->len)
    {
      const CytInstance *instance = &g_array_index (self->instances, CytInstance, (*index)++);

      if (!(instance->flags & CYT_PLACEMENT_INVISIBLE))
        return instance;
    }
  return NULL;
}

CytBox
cyt_stage_get_bounds (const CytStage *self)
{
  CytBox bounds = CYT_BOX_EMPTY;
  guint index = 0;

  for (const CytInstance *instance; (instance = next_visible (self, &index)) != NULL;)
    bounds = cyt_box_union (bounds, instance->bounds);
  return bounds;
}

static gboolean
contains (CytBox outer, CytBox inner)
{
  CytBox both = cyt_box_union (outer, inner);

  return cyt_box_equal (both, outer);
}

CytBox
cyt_stage_measure (const CytStage *self)
{
  CytBox tight = CYT_BOX_EMPTY;
  guint index = 0;

  for (const CytInstance *instance; (instance = next_visible (self, &index)) != NULL;)
    {
      const CytMesh *mesh = instance->mesh;

      if (contains (tight, instance->bounds))
        continue;
      for (guint i = 0; i < mesh->n_indices; i++)
        tight = cyt_box_add_point (
          tight, cyt_matrix_apply (&instance->matrix, mesh->positions[mesh->indices[i]]));
    }
  return tight;
}

guint64
cyt_stage_count_triangles (const CytStage *self)
{
  guint64 count = 0;
  guint index = 0;

  for (const CytInstance *instance; (instance = next_visible (self, &index)) != NULL;)
    if (instance->mesh->kind == CYT_MESH_TRIANGLES)
      count += instance->mesh->n_indices / 3;
  return count;
}
