#include "render/cyt-draw-list.h"

#include <string.h>

#include "geometry/mesh/cyt-simplify.h"

/* Below this mean length of an edge, light worked out at the vertices looks the same. */
#define PER_PIXEL_EDGE_PIXELS 14.0f
#define SHINY_PER_PIXEL_EDGE_PIXELS 4.0f

/* A 24-bit depth buffer copes with about this much. */
#define MAX_DEPTH_RATIO 2000.0f
#define RECENT_LIGHT_SETS 16

typedef struct
{
  const CytStage *stage;
  CytVec3 eye, forward;
  const CytDrawOptions *options;
  CytShading fog;
  float nearest;
  const CytLight *last_scope; /* and the lights that were chosen for it */
  guint last_set;
} View;

void
cyt_draw_list_init (CytDrawList *self)
{
  *self = (CytDrawList){
    .opaque = g_array_new (FALSE, FALSE, sizeof (CytDraw)),
    .blended = g_array_new (FALSE, FALSE, sizeof (CytDraw)),
    .spare = g_array_new (FALSE, FALSE, sizeof (CytDraw)),
    .light_sets = g_array_new (FALSE, FALSE, sizeof (CytLightSet)),
  };
}

void
cyt_draw_list_clear (CytDrawList *self)
{
  g_array_unref (self->opaque);
  g_array_unref (self->blended);
  g_array_unref (self->spare);
  g_array_unref (self->light_sets);
}

static void
add_directional (CytLightSet *set, const CytLight *light)
{
  if (!light->is_on || set->count == CYT_MAX_LIGHTS)
    return;
  set->lights[set->count++] = light;
  set->n_directional++;
  set->shading += CYT_SHADING_DIRECTIONAL_LIGHT;
}

/* When there are too many, the nearest win. */
static void
add_local (CytLightSet *set, const CytLight *light, CytBox bounds)
{
  float distance = cyt_box_distance (bounds, light->position);
  guint slot = set->count;

  if (!light->is_on || distance > light->radius)
    return;

  for (guint i = set->n_directional; set->count == CYT_MAX_LIGHTS && i < set->count; i++)
    if (cyt_box_distance (bounds, set->lights[i]->position) > distance)
      {
        distance = cyt_box_distance (bounds, set->lights[i]->position);
        slot = i;
      }
  if (slot == CYT_MAX_LIGHTS)
    return;

  set->lights[slot] = light;
  if (light->cut_off < CYT_PI)
    set->shading |= CYT_SHADING_SPOT_LIGHTS;
  if (slot == set->count)
    {
      set->count++;
      set->shading += CYT_SHADING_LOCAL_LIGHT;
    }
}

/* Returns: an index of the light sets */
static guint
choose_lights (CytDrawList *self, const View *view, const CytInstance *instance)
{
  const CytStage *stage = view->stage;
  GArray *sets = self->light_sets;
  CytLightSet set = {};

  if (stage->local_lights->len == 0 && sets->len > 0 && instance->lights == view->last_scope)
    return view->last_set;

  add_directional (&set, &self->headlight);
  for (const CytLight *light = instance->lights; light != NULL; light = light->next)
    add_directional (&set, light);
  for (guint i = 0; i < stage->local_lights->len; i++)
    add_local (&set, &((const CytLightPlacement *) stage->local_lights->pdata[i])->light,
               instance->bounds);

  /* Neighbours in the file nearly always have the same lights. */
  for (guint i = sets->len, oldest = i - MIN (i, RECENT_LIGHT_SETS); i-- > oldest;)
    if (memcmp (set.lights, g_array_index (sets, CytLightSet, i).lights, sizeof set.lights) == 0)
      return i;
  for (guint i = 0; i < set.count; i++)
    set.positions[i] = cyt_matrix_apply (&self->view, set.lights[i]->position);
  return g_array_append_val (sets, set)->len - 1;
}

/* The shape's middle is at @depth, and its bounds come nearer than that by @spread. */
static void
choose_detail (CytDraw *draw, float depth, float spread, float max_error_per_depth)
{
  CytMesh *coarser = g_atomic_pointer_get (&draw->mesh->coarser);

  if (draw->instance->surface->image != NULL && draw->mesh->tex_coords != NULL
      && (coarser == NULL || coarser->tex_coords == NULL))
    return;
  if (coarser == NULL)
    {
      draw->wants_levels = cyt_mesh_can_simplify (draw->mesh);
      return;
    }

  const CytMatrix *m = &draw->instance->matrix;
  const CytVec3 axes = draw->mesh->error_axes;
  const CytMatrix straying = { cyt_vec3_scale (m->x, axes.x), cyt_vec3_scale (m->y, axes.y),
                               cyt_vec3_scale (m->z, axes.z) };
  float scale = cyt_matrix_max_scale (&straying);
  float nearest = depth - (coarser->radius > 0 ? MIN (spread, coarser->radius * scale) : spread);
  float allowed = max_error_per_depth * nearest / scale;

  for (; coarser != NULL && coarser->error <= allowed;
       coarser = g_atomic_pointer_get (&coarser->coarser))
    draw->mesh = coarser;
}

/* Whether a cone's edge or the end of a light's reach may cross @bounds. */
static gboolean
has_sharp_light (const CytLightSet *set, CytBox bounds)
{
  for (guint i = set->n_directional; i < set->count; i++)
    if (set->lights[i]->cut_off < CYT_PI
        || cyt_box_distance (bounds, set->lights[i]->position)
               + cyt_vec3_distance (bounds.min, bounds.max)
             > set->lights[i]->radius)
      return TRUE;
  return FALSE;
}

/* Returns: the surface of the ball around the mesh, in pixels */
static float
measure_ball (const CytDrawList *self, const CytDraw *draw)
{
  float radius = draw->mesh->radius * cyt_matrix_max_scale (&draw->instance->matrix);
  float depth = -cyt_matrix_apply (&self->view, cyt_box_center (draw->instance->bounds)).z;
  float pixels = self->screen.focal_length * radius / depth;

  return depth > 2 * radius ? 4 * CYT_PI * pixels * pixels : INFINITY;
}

static void
add_lighting (CytDrawList *self, View *view, CytDraw *draw, float pixels_per_unit)
{
  const CytInstance *instance = draw->instance;

  draw->light_set = view->last_set = choose_lights (self, view, instance);
  view->last_scope = instance->lights;

  const CytLightSet *set = &g_array_index (self->light_sets, CytLightSet, draw->light_set);
  gboolean is_shiny = !cyt_vec3_equal (instance->surface->specular, CYT_VEC3_ZERO);

  draw->shading |= CYT_SHADING_LIT | set->shading;
  if (is_shiny)
    draw->shading |= CYT_SHADING_SPECULAR;
  if (draw->mesh->is_two_sided)
    draw->shading |= CYT_SHADING_TWO_SIDED;
  if (!is_shiny && set->count == set->n_directional)
    return;

  CytVec3 half = cyt_box_half_size (instance->bounds);
  float area_pixels =
    8 * (half.x * half.y + half.y * half.z + half.z * half.x) * pixels_per_unit * pixels_per_unit;
  float fine_edge = is_shiny ? SHINY_PER_PIXEL_EDGE_PIXELS : PER_PIXEL_EDGE_PIXELS;
  /* A simplified mesh knows its size better. A primitive's coarser levels are too sharply bent. */
  if (draw->mesh->radius > 0)
    area_pixels = MIN (area_pixels, measure_ball (self, draw));

  gboolean is_coarse = (is_shiny && draw->mesh != instance->mesh && draw->mesh->radius == 0)
                       || 3 * area_pixels / draw->mesh->n_indices > fine_edge * fine_edge;

  /* Only software GL finds each pixel dear. */
  if (!view->options->is_sifted
      || (is_coarse && (is_shiny || has_sharp_light (set, instance->bounds))))
    draw->shading |= CYT_SHADING_PER_PIXEL;
  else
    draw->is_cut_near_lamps = set->count > set->n_directional
                              && area_pixels > PER_PIXEL_EDGE_PIXELS * PER_PIXEL_EDGE_PIXELS;
}

static CytFootprint
find_footprint (const CytDrawList *self, const CytDraw *draw)
{
  CytMatrix to_eye = cyt_matrix_multiply (&self->view, &draw->instance->matrix);
  CytScreen screen = self->screen;

  /* Lines and points are wider than their bounds. */
  if (draw->mesh->kind != CYT_MESH_TRIANGLES)
    screen.rounding = CYT_POINT_SIZE;
  return cyt_screen_project (&screen, cyt_box_transform (draw->mesh->bounds, &to_eye));
}

/* The bits of floats that are not negative sort as the floats do. */
static guint32
order_of (float distance)
{
  union
  {
    float number;
    guint32 bits;
  } both = { MAX (distance, 0) };

  return both.bits;
}

static void
add_instance (CytDrawList *self, View *view, const CytInstance *instance)
{
  const CytSurface *surface = instance->surface;
  CytVec3 to_center = cyt_vec3_sub (cyt_box_center (instance->bounds), view->eye);
  float depth = cyt_vec3_dot (to_center, view->forward);
  float spread = cyt_vec3_dot (cyt_box_half_size (instance->bounds), cyt_vec3_abs (view->forward));
  float pixels_per_unit = self->screen.focal_length / MAX (depth - spread, G_MINFLOAT);
  CytDraw draw = { instance, instance->mesh, .may_show = !view->options->is_sifted };

  if (view->options->max_error_pixels > 0)
    choose_detail (&draw, depth, spread,
                   view->options->max_error_pixels / self->screen.focal_length);

  draw.shading = cyt_shading_for_surface (draw.mesh, surface) | view->fog;

  /* A texture's alpha replaces the material's transparency (4.14.3). */
  gboolean has_own_alpha = draw.shading & CYT_SHADING_TEXTURED && surface->image->has_alpha_channel;
  gboolean is_blended =
    has_own_alpha ? surface->image->alpha == CYT_ALPHA_BLENDED : surface->opacity < 1;

  if (!isfinite (depth + spread) || (!has_own_alpha && surface->opacity == 0))
    return;
  if (surface->is_lit && draw.mesh->kind == CYT_MESH_TRIANGLES)
    add_lighting (self, view, &draw, pixels_per_unit);

  /* What encloses the eye has its nearest point at no distance, and yet hides nothing. */
  draw.order = is_blended ? ~order_of (cyt_vec3_length (to_center)) : order_of (depth + spread);
  if (view->options->is_sifted)
    draw.footprint = find_footprint (self, &draw);
  self->primitives += draw.mesh->n_indices / draw.mesh->kind;
  g_array_append_val (is_blended ? self->blended : self->opaque, draw);
  view->nearest = MIN (view->nearest, depth - spread);
  self->far = MAX (self->far, depth + spread);
}

/* By the guint32 at @key. It is a radix sort, which keeps equals in order and is several times as
 * fast as qsort. */
static void
sort_draws (GArray *draws, GArray *spare, gsize key)
{
  CytDraw *from = (CytDraw *) draws->data,
          *to = (CytDraw *) g_array_set_size (spare, draws->len)->data;

  for (guint shift = 0; shift < 32; shift += 8)
    {
      guint starts[256 + 1] = {};
      CytDraw *sorted = to;

      for (guint i = 0; i < draws->len; i++)
        starts[(guint8) (G_STRUCT_MEMBER (guint32, &from[i], key) >> shift) + 1]++;
      for (guint digit = 1; digit < 256; digit++)
        starts[digit] += starts[digit - 1];
      for (guint i = 0; i < draws->len; i++)
        sorted[starts[(guint8) (G_STRUCT_MEMBER (guint32, &from[i], key) >> shift)]++] = from[i];
      to = from;
      from = sorted;
    }
}

/* Returns: how many other keys had come when @key first did */
static guint
rank (GHashTable *ranks, gpointer key)
{
  gpointer known;

  if (g_hash_table_lookup_extended (ranks, key, NULL, &known))
    return GPOINTER_TO_UINT (known);
  g_hash_table_insert (ranks, key, GUINT_TO_POINTER (g_hash_table_size (ranks)));
  return g_hash_table_size (ranks) - 1;
}

/* It is done in the order of the file, in which the instances lie in memory. */
static void
rank_draws (GArray *draws)
{
  constexpr guint32 n_ranks = 1u << (32 - CYT_SHADING_BITS);
  g_autoptr (GHashTable) mesh_ranks = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) state_ranks = g_hash_table_new (cyt_draw_state_hash, cyt_draw_state_equal);
  g_autofree CytDrawState *states = g_new (CytDrawState, draws->len);

  for (guint i = 0; i < draws->len; i++)
    {
      CytDraw *draw = &g_array_index (draws, CytDraw, i);
      gboolean is_mirrored = cyt_matrix_determinant (&draw->instance->matrix) < 0;

      states[i] = cyt_draw_get_state (draw);
      draw->mesh_rank = 2 * rank (mesh_ranks, draw->mesh) + is_mirrored;
      draw->state_rank = draw->shading * n_ranks + rank (state_ranks, &states[i]) % n_ranks;
    }
}

/* Of shapes in the very same place, the first must be drawn first. So the others go last. */
static void
hold_back_twins (CytDraw *draws, guint count)
{
  for (guint i = 1; i < count; i++)
    if (draws[i].order == draws[i - 1].order
        && cyt_box_equal (draws[i].instance->bounds, draws[i - 1].instance->bounds))
      draws[i].mesh_rank = draws[i].state_rank = G_MAXUINT32;
}

static void
group_draws (GArray *draws, GArray *spare)
{
  rank_draws (draws);
  sort_draws (draws, spare, offsetof (CytDraw, order));
  hold_back_twins ((CytDraw *) draws->data, draws->len);
  sort_draws (draws, spare, offsetof (CytDraw, mesh_rank));
  sort_draws (draws, spare, offsetof (CytDraw, state_rank));
}

/* Fitting the range to what is seen is what lets a world be of any size. */
static void
fit_depth_range (CytDrawList *self, const CytEnvironment *environment, float nearest)
{
  if (self->far <= 0)
    nearest = self->far = 1;
  self->far = environment->far_limit > 0 ? MIN (self->far * 1.01f, environment->far_limit)
                                         : self->far * 1.01f;
  self->screen.near = MAX (MIN (nearest, self->far) * 0.9f,
                           MIN (environment->near_limit, self->far / MAX_DEPTH_RATIO));
}

void
cyt_draw_list_build (CytDrawList *self,
                     const CytStage *stage,
                     const CytCamera *camera,
                     const CytDrawOptions *options)
{
  const CytEnvironment *environment = &stage->environment;
  CytFrustum frustum = cyt_camera_get_frustum (camera);
  CytMatrix eye = cyt_camera_get_matrix (camera);
  View view = { stage, camera->position, cyt_camera_get_forward (camera), options,
                .nearest = INFINITY };

  if (environment->fog_range > 0)
    view.fog =
      CYT_SHADING_FOG | (environment->fog_is_exponential ? CYT_SHADING_EXPONENTIAL_FOG : 0);

  cyt_matrix_invert (&eye, &self->view);
  self->screen = (CytScreen){
    .width = options->width,
    .height = options->height,
    .focal_length = options->height / (2 * cyt_camera_get_extent (camera).y),
    .near = G_MINFLOAT,
    /* Half a step of GL's grid, and a little for the floats on the way there. */
    .rounding = ldexpf (0.5f, -options->subpixel_bits)
                + 8 * FLT_EPSILON * MAX (options->width, options->height),
  };
  g_array_set_size (self->opaque, 0);
  g_array_set_size (self->blended, 0);
  g_array_set_size (self->light_sets, 0);
  self->headlight = (CytLight){ .is_on = environment->headlight,
                                .is_directional = TRUE,
                                .color = { 1, 1, 1 },
                                .direction = view.forward };

  self->far = 0;
  self->primitives = 0;

  for (guint i = 0; i < stage->instances->len; i++)
    {
      const CytInstance *instance = &g_array_index (stage->instances, CytInstance, i);

      if (!(instance->flags & CYT_PLACEMENT_INVISIBLE)
          && (options->max_error_pixels == 0 || cyt_frustum_may_hold (&frustum, instance->bounds)))
        add_instance (self, &view, instance);
    }

  if (options->is_sifted)
    sort_draws (self->opaque, self->spare, offsetof (CytDraw, order));
  else
    group_draws (self->opaque, self->spare);
  sort_draws (self->blended, self->spare, offsetof (CytDraw, order));
  fit_depth_range (self, environment, view.nearest);
}
