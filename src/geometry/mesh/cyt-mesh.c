#include "geometry/mesh/cyt-mesh.h"

#include <string.h>

#include "vrml/cyt-budget.h"

/* The table holds no references. The lock also covers the fall of a count to zero, so that a
 * mesh cannot be found while it is being freed. */
static GHashTable *shared_meshes;
static GMutex shared_lock;

CytMesh *
cyt_mesh_new (CytMeshKind kind)
{
  CytMesh *self = g_new0 (CytMesh, 1);

  self->kind = kind;
  self->error_axes = CYT_VEC3 (1, 1, 1);
  self->refs = 1;
  return self;
}

CytMesh *
cyt_mesh_finish (CytMesh *self)
{
  guint n_chunks = (self->n_indices + CYT_MESH_CHUNK_INDICES - 1) / CYT_MESH_CHUNK_INDICES;

  self->bounds = CYT_BOX_EMPTY;
  self->chunks = g_new (CytBox, n_chunks);
  for (guint chunk = 0; chunk < n_chunks; chunk++)
    {
      guint end = MIN ((chunk + 1) * CYT_MESH_CHUNK_INDICES, self->n_indices);
      CytBox box = CYT_BOX_EMPTY;

      for (guint i = chunk * CYT_MESH_CHUNK_INDICES; i < end; i++)
        box = cyt_box_add_point (box, self->positions[self->indices[i]]);
      self->chunks[chunk] = box;
      self->bounds = cyt_box_union (self->bounds, box);
    }
  return self;
}

CytMesh *
cyt_mesh_ref (CytMesh *self)
{
  g_atomic_int_inc (&self->refs);
  return self;
}

void
cyt_mesh_unref (CytMesh *self)
{
  g_mutex_lock (&shared_lock);

  gboolean is_last = g_atomic_int_dec_and_test (&self->refs);

  if (is_last && shared_meshes != NULL && g_hash_table_lookup (shared_meshes, &self->key) == self)
    g_hash_table_remove (shared_meshes, &self->key);
  g_mutex_unlock (&shared_lock);

  if (!is_last)
    return;

  g_clear_pointer (&self->coarser, cyt_mesh_unref);

  cyt_budget_give_back (CYT_BUDGET_POINTS, self->budgeted_points);
  g_free (self->positions);
  g_free (self->normals);
  g_free (self->colors);
  g_free (self->tex_coords);
  g_free (self->indices);
  g_free (self->chunks);
  g_free (self);
}

gboolean
cyt_mesh_has_one_owner (const CytMesh *self)
{
  return g_atomic_int_get (&self->refs) == 1;
}

static gboolean
equal_keys (gconstpointer a, gconstpointer b)
{
  return memcmp (a, b, sizeof (CytMeshKey)) == 0;
}

static CytMesh *
find_locked (CytMeshKey key)
{
  if (shared_meshes == NULL)
    shared_meshes = g_hash_table_new (g_int64_hash, equal_keys);

  CytMesh *mesh = g_hash_table_lookup (shared_meshes, &key);

  return mesh != NULL ? cyt_mesh_ref (mesh) : NULL;
}

CytMesh *
cyt_mesh_find_shared (CytMeshKey key)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&shared_lock);

  return find_locked (key);
}

CytMesh *
cyt_mesh_share (CytMesh *self, CytMeshKey key)
{
  g_mutex_lock (&shared_lock);

  CytMesh *twin = find_locked (key);

  self->key = key;
  if (twin == NULL)
    g_hash_table_insert (shared_meshes, &self->key, self);
  g_mutex_unlock (&shared_lock);

  if (twin != NULL)
    cyt_mesh_unref (self);
  return twin ?: self;
}

void
cyt_mesh_get_default_mapping (const CytMesh *self, CytVec3 axes[2], float offsets[2])
{
  static const CytVec3 units[] = { { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } };
  CytVec3 extent = cyt_vec3_sub (self->bounds.max, self->bounds.min);
  float size[] = { extent.x, extent.y, extent.z };
  float longest = fmaxf (fmaxf (size[0], size[1]), fmaxf (size[2], G_MINFLOAT));

  for (guint i = 0; i < 2; i++)
    {
      guint axis = size[0] >= size[1] && size[0] >= size[2] ? 0 : size[1] >= size[2] ? 1 : 2;

      axes[i] = cyt_vec3_scale (units[axis], 1 / longest);
      offsets[i] = -cyt_vec3_dot (axes[i], self->bounds.min);
      size[axis] = -1;
    }
}
