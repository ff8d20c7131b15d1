/* The same surface in more triangles, for light that is worked out at the vertices. */

#include "geometry/mesh/cyt-mesh.h"

static guint32
append_between (CytMesh *self, const CytMesh *from, guint32 a, guint32 b)
{
  guint32 at = self->n_vertices++;

  self->positions[at] = cyt_vec3_lerp (from->positions[a], from->positions[b], 0.5f);
  self->normals[at] = cyt_vec3_lerp (from->normals[a], from->normals[b], 0.5f);
  if (from->colors != NULL)
    self->colors[at] = cyt_vec3_lerp (from->colors[a], from->colors[b], 0.5f);
  if (from->tex_coords != NULL)
    self->tex_coords[at] = (CytVec2){ (from->tex_coords[a].x + from->tex_coords[b].x) / 2,
                                      (from->tex_coords[a].y + from->tex_coords[b].y) / 2 };
  return at;
}

/* A vertex is what lies between itself and itself. */
static guint32
ensure_between (CytMesh *self, const CytMesh *from, GHashTable *made, guint32 a, guint32 b)
{
  guint64 pair = (guint64) MIN (a, b) * from->n_vertices + MAX (a, b);
  gpointer index;

  if (!g_hash_table_lookup_extended (made, &pair, NULL, &index))
    {
      index = GUINT_TO_POINTER (append_between (self, from, MIN (a, b), MAX (a, b)));
      g_hash_table_insert (made, g_memdup2 (&pair, sizeof pair), index);
    }
  return GPOINTER_TO_UINT (index);
}

CytMesh *
cyt_mesh_get_finer (CytMesh *self)
{
  /* Each new corner lies between two of the old triangle's. */
  static const guint8 corners[][2] = { { 0, 0 }, { 0, 1 }, { 0, 2 }, { 0, 1 }, { 1, 1 }, { 1, 2 },
                                       { 0, 2 }, { 1, 2 }, { 2, 2 }, { 0, 1 }, { 1, 2 }, { 0, 2 } };

  if (self->finer != NULL)
    return self->finer;

  g_autoptr (GHashTable) made = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  CytMesh *finer = cyt_mesh_new (CYT_MESH_TRIANGLES);
  gsize room = MIN (self->n_vertices, self->n_indices) + self->n_indices;

  finer->is_two_sided = self->is_two_sided;
  finer->positions = g_new (CytVec3, room);
  finer->normals = g_new (CytVec3, room);
  finer->colors = self->colors != NULL ? g_new (CytVec3, room) : NULL;
  finer->tex_coords = self->tex_coords != NULL ? g_new (CytVec2, room) : NULL;
  finer->indices = g_new (guint32, (gsize) 4 * self->n_indices);

  for (const guint32 *old = self->indices; old < self->indices + self->n_indices; old += 3)
    for (guint i = 0; i < G_N_ELEMENTS (corners); i++)
      finer->indices[finer->n_indices++] =
        ensure_between (finer, self, made, old[corners[i][0]], old[corners[i][1]]);
  return self->finer = cyt_mesh_finish (finer);
}

float
cyt_mesh_get_longest_edge (CytMesh *self)
{
  if (self->longest_edge > 0)
    return self->longest_edge;

  for (guint i = 0; i < self->n_indices; i++)
    self->longest_edge =
      fmaxf (self->longest_edge,
             cyt_vec3_distance (self->positions[self->indices[i]],
                                self->positions[self->indices[i % 3 == 2 ? i - 2 : i + 1]]));
  return self->longest_edge;
}
