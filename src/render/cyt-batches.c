#include "render/cyt-batches.h"

/* Matt light that is worked out at the ends of an edge is right to about 2% along it, if the edge
 * is this short beside the lamp's distance. */
#define SMOOTH_EDGE_PER_DISTANCE 0.3f
#define SHORTEST_CUT_PIXELS 8
#define MAX_CUTS 24

void
cyt_batches_clear (CytBatches *self)
{
  g_clear_pointer (&self->batches, g_ptr_array_unref);
  g_free (self->vertices);
  *self = (CytBatches){};
}

static int
compare_programs (gconstpointer a, gconstpointer b)
{
  return (int) (*(const CytBatch *const *) a)->state.shading
         - (int) (*(const CytBatch *const *) b)->state.shading;
}

/* Sorted, so that of two shapes in the very same place, the same one shows in every band. */
void
cyt_batcher_finish (CytBatcher *self)
{
  if (self->batch != NULL && !self->keeps_order)
    g_ptr_array_sort (self->output->batches, compare_programs);
  g_clear_pointer (&self->index, g_hash_table_unref);
}

/* Choosing a batch */

static void
free_batch (gpointer data)
{
  CytBatch *batch = data;

  g_array_unref (batch->indices);
  g_free (batch);
}

static void
choose_batch (CytBatcher *self, const CytDraw *draw)
{
  CytBatch wanted = { cyt_draw_get_state (draw) };

  wanted.state.shading =
    (draw->shading | CYT_SHADING_COLORED | CYT_SHADING_BATCHED) & ~CYT_SHADING_TWO_SIDED;
  if (self->batch != NULL && cyt_draw_state_equal (&self->batch->state, &wanted.state))
    return;
  if (self->batch == NULL)
    {
      self->index = g_hash_table_new (cyt_draw_state_hash, cyt_draw_state_equal);
      self->output->batches = g_ptr_array_new_with_free_func (free_batch);
    }

  self->batch = self->keeps_order ? NULL : g_hash_table_lookup (self->index, &wanted.state);
  if (self->batch == NULL)
    {
      wanted.indices = g_array_new (FALSE, FALSE, sizeof (guint32));
      self->batch = g_memdup2 (&wanted, sizeof wanted);
      g_hash_table_insert (self->index, &self->batch->state, self->batch);
      g_ptr_array_add (self->output->batches, self->batch);
    }
}

void
cyt_batcher_begin (CytBatcher *self, const CytDraw *draw, const CytMatrix *to_eye, float facing)
{
  CytMatrix normals = cyt_matrix_for_normals (to_eye);

  choose_batch (self, draw);
  self->draw = draw;
  self->first_vertex = self->output->n_vertices;
  self->to_eye = *to_eye;
  self->for_normals =
    (CytMatrix){ cyt_vec3_scale (normals.x, facing), cyt_vec3_scale (normals.y, facing),
                 cyt_vec3_scale (normals.z, facing) };
  self->color = cyt_surface_get_color (draw->instance->surface, draw->mesh->kind);
  if (draw->shading & CYT_SHADING_TEXTURED)
    self->mapping = cyt_surface_get_mapping (draw->instance->surface, draw->mesh);
}

/* Vertices */

static inline CytVertex *
append_vertex (CytBatches *self)
{
  if (self->n_vertices == self->vertex_capacity)
    {
      self->vertex_capacity = MAX (2 * self->vertex_capacity, 1024);
      self->vertices = g_renew (CytVertex, self->vertices, self->vertex_capacity);
    }
  return &self->vertices[self->n_vertices++];
}

static inline guint32
ensure_vertex (CytBatcher *self, guint32 index)
{
  /* Mixed, since the rows of a grid are often a power of two apart. */
  auto known = &self->remembered[(index + 61 * (index / 256)) % CYT_REMEMBERED_VERTICES];

  if (known->in_mesh == index && known->in_output > self->first_vertex)
    return known->in_output - 1;

  const CytMesh *mesh = self->draw->mesh;
  CytVertex *vertex = append_vertex (self->output);

  vertex->position = cyt_matrix_apply (&self->to_eye, mesh->positions[index]);
  vertex->normal =
    cyt_matrix_apply_vector (&self->for_normals, cyt_normal_unpack (mesh->normals[index]));
  vertex->color = self->draw->shading & CYT_SHADING_COLORED ? mesh->colors[index] : self->color;
  vertex->tex_coord = self->draw->shading & CYT_SHADING_TEXTURED
                        ? cyt_texture_mapping_apply (&self->mapping, mesh, index)
                        : (CytVec2){};
  known->in_mesh = index;
  known->in_output = self->output->n_vertices;
  return known->in_output - 1;
}

/* Cutting triangles near lamps, which costs far less than lighting each pixel of a wall */

static CytVec3
between (CytVec3 a, CytVec3 b)
{
  return cyt_vec3_scale (cyt_vec3_add (a, b), 0.5f);
}

/* It depends on the edge alone, so that the triangles on its two sides leave no crack.
 * Returns: the square of its length if it is to be cut, or 0 */
static float
measure_for_cut (const CytBatcher *self, CytVec3 a, CytVec3 b)
{
  const CytLightSet *set =
    &g_array_index (self->list->light_sets, CytLightSet, self->draw->light_set);
  CytVec3 middle = between (a, b), along = cyt_vec3_sub (b, a);
  float squared = cyt_vec3_dot (along, along),
        shortest = SHORTEST_CUT_PIXELS / self->list->screen.focal_length;

  if (squared <= shortest * shortest * cyt_vec3_dot (middle, middle))
    return 0;
  for (guint i = set->n_directional; i < set->count; i++)
    {
      CytVec3 to_lamp = cyt_vec3_sub (set->positions[i], middle);

      if (squared
          > SMOOTH_EDGE_PER_DISTANCE * SMOOTH_EDGE_PER_DISTANCE * cyt_vec3_dot (to_lamp, to_lamp))
        return squared;
    }
  return 0;
}

/* Returns: a bit for each side of our rows that @point lies beyond */
static guint
find_outside (const CytBatcher *self, CytVec3 point)
{
  const CytScreen *screen = &self->list->screen;
  float x = point.x * screen->focal_length,
        y = point.y * screen->focal_length - point.z * screen->height / 2;

  return (x < point.z * screen->width / 2) | (x > -point.z * screen->width / 2) << 1
         | (y < -point.z * self->bottom) << 2 | (y > -point.z * self->top) << 3;
}

static void
add_cut_triangle (CytBatcher *self, const guint32 corners[3], guint cuts_left)
{
  const CytVertex *vertices = self->output->vertices;
  guint outside = G_MAXUINT, edge = 0;
  float longest = 0;

  for (guint i = 0; i < 3; i++)
    outside &= find_outside (self, vertices[corners[i]].position);
  if (outside != 0)
    return;

  for (guint i = 0; i < 3 && cuts_left > 0; i++)
    {
      float length = measure_for_cut (self, vertices[corners[i]].position,
                                      vertices[corners[(i + 1) % 3]].position);

      edge = length > longest ? i : edge;
      longest = MAX (length, longest);
    }
  if (longest == 0)
    {
      g_array_append_vals (self->batch->indices, corners, 3);
      return;
    }

  guint32 from = corners[edge], to = corners[(edge + 1) % 3], apex = corners[(edge + 2) % 3],
          middle = self->output->n_vertices;
  const CytVertex a = vertices[from], b = vertices[to];

  *append_vertex (self->output) =
    (CytVertex){ between (a.position, b.position),
                 between (a.normal, b.normal),
                 between (a.color, b.color),
                 { (a.tex_coord.x + b.tex_coord.x) / 2, (a.tex_coord.y + b.tex_coord.y) / 2 } };
  add_cut_triangle (self, (guint32[]){ from, middle, apex }, cuts_left - 1);
  add_cut_triangle (self, (guint32[]){ middle, to, apex }, cuts_left - 1);
}

void
cyt_batcher_add (CytBatcher *self, guint32 *indices, guint count)
{
  for (guint i = 0; i < count; i++)
    indices[i] = ensure_vertex (self, indices[i]);

  if (!self->draw->is_cut_near_lamps)
    g_array_append_vals (self->batch->indices, indices, count);
  else
    for (guint i = 0; i < count; i += 3)
      add_cut_triangle (self, indices + i, MAX_CUTS);
}
