#include "render/cyt-draw-list.h"

#include <string.h>

/* How far a coarser mesh's outline may stray. */
#define MAX_ERROR_PIXELS 0.6f
/* Below this mean length of an edge, light worked out at the vertices looks the same. */
#define PER_PIXEL_EDGE_PIXELS 14.0f
#define SHINY_PER_PIXEL_EDGE_PIXELS 4.0f
/* So does matt light along an edge that is this short beside the lamp's distance: to about 2%. */
#define SMOOTH_EDGE_PER_DISTANCE 0.4f
/* A 24-bit depth buffer copes with about this much. */
#define MAX_DEPTH_RATIO 2000.0f

typedef struct
{
  const CytStage *stage;
  CytVec3 eye, forward;
  float pixels_per_unit; /* one unit from the eye */
  float area_pixels;
  CytShading fog;
  gboolean exact;
} View;

void
cyt_draw_list_init (CytDrawList *self)
{
  *self = (CytDrawList){
    .opaque = g_array_new (FALSE, FALSE, sizeof (CytDraw)),
    .blended = g_array_new (FALSE, FALSE, sizeof (CytDraw)),
    .light_sets = g_array_new (FALSE, FALSE, sizeof (CytLightSet)),
  };
}

void
cyt_draw_list_clear (CytDrawList *self)
{
  g_array_unref (self->opaque);
  g_array_unref (self->blended);
  g_array_unref (self->light_sets);
}

static void
add_directional (CytLightSet *set, const CytLight *light)
{
  if (!light->is_on || set->count == CYT_MAX_LIGHTS)
    return;
  set->lights[set->count++] = light;
  set->shading += CYT_SHADING_DIRECTIONAL_LIGHT;
}

/* When there are too many, the nearest win. */
static void
add_local (CytLightSet *set, guint first_local, const CytLight *light, CytBox bounds)
{
  float distance = cyt_box_distance (bounds, light->position);
  guint slot = set->count;

  if (!light->is_on || distance > light->radius)
    return;

  for (guint i = first_local; set->count == CYT_MAX_LIGHTS && i < set->count; i++)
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

static const CytLightSet *
choose_lights (CytDrawList *self, const CytStage *stage, const CytInstance *instance)
{
  GArray *sets = self->light_sets;
  CytLightSet set = { 0 };

  add_directional (&set, &self->headlight);
  for (const CytLight *light = instance->lights; light != NULL; light = light->next)
    add_directional (&set, light);
  for (guint i = 0, first_local = set.count; i < stage->local_lights->len; i++)
    add_local (&set, first_local,
               &((const CytLightPlacement *) stage->local_lights->pdata[i])->light,
               instance->bounds);

  /* Neighbours in the file nearly always have the same lights. */
  if (sets->len == 0
      || memcmp (set.lights, g_array_index (sets, CytLightSet, sets->len - 1).lights,
                 sizeof set.lights)
           != 0)
    g_array_append_val (sets, set);
  return &g_array_index (sets, CytLightSet, sets->len - 1);
}

static CytMesh *
choose_detail (const CytInstance *instance, float pixels_per_unit)
{
  CytMesh *mesh = instance->mesh;

  if (mesh->coarser == NULL)
    return mesh;

  const CytMatrix *m = &instance->matrix;
  const CytMatrix straying = { cyt_vec3_scale (m->x, mesh->error_axes.x),
                               cyt_vec3_scale (m->y, mesh->error_axes.y),
                               cyt_vec3_scale (m->z, mesh->error_axes.z) };
  float allowed = MAX_ERROR_PIXELS / (pixels_per_unit * cyt_matrix_max_scale (&straying));

  while (mesh->coarser != NULL && mesh->coarser->error <= allowed)
    mesh = mesh->coarser;
  return mesh;
}

CytShading
cyt_shading_for_surface (const CytMesh *mesh, const CytSurface *surface)
{
  const CytImage *image = mesh->kind == CYT_MESH_TRIANGLES ? surface->image : NULL;
  CytShading shading = mesh->kind == CYT_MESH_POINTS ? CYT_SHADING_POINTS : 0;

  if (mesh->colors != NULL && (image == NULL || image->is_grey))
    shading |= CYT_SHADING_COLORED;
  if (image != NULL)
    shading |= CYT_SHADING_TEXTURED;
  if (image != NULL && image->alpha == CYT_ALPHA_CUTOUT)
    shading |= CYT_SHADING_CUTOUT;
  return shading;
}

/* Returns: 0 if a cone's edge or the end of a light's reach may cross @bounds */
static float
distance_to_nearest_lamp (const CytLightSet *set, CytBox bounds)
{
  float nearest = INFINITY, diagonal = cyt_vec3_distance (bounds.min, bounds.max);

  for (guint i = 0; i < set->count; i++)
    {
      const CytLight *light = set->lights[i];
      float distance = cyt_box_distance (bounds, light->position);

      if (!light->is_directional)
        nearest = light->cut_off < CYT_PI || distance + diagonal > light->radius
                    ? 0
                    : MIN (nearest, distance);
    }
  return nearest;
}

/* A few more triangles cost far less than lighting each pixel of a wall.
 * Returns: whether @max_triangles were enough */
static gboolean
refine_for_lamps (CytDraw *draw, const CytLightSet *set, float max_triangles)
{
  float allowed = SMOOTH_EDGE_PER_DISTANCE * distance_to_nearest_lamp (set, draw->instance->bounds);
  float edge =
    cyt_mesh_get_longest_edge (draw->mesh) * cyt_matrix_max_scale (&draw->instance->matrix);
  int cuts = 0;

  for (guint triangles = draw->mesh->n_indices / 3; ldexpf (allowed, cuts) < edge; cuts++)
    if ((triangles *= 4) > max_triangles)
      return FALSE;
  while (cuts-- > 0)
    draw->mesh = cyt_mesh_get_finer (draw->mesh);
  return TRUE;
}

static void
add_lighting (CytDrawList *self, const View *view, CytDraw *draw, float pixels_per_unit)
{
  const CytInstance *instance = draw->instance;
  const CytLightSet *set = choose_lights (self, view->stage, instance);
  gboolean is_shiny = !cyt_vec3_equal (instance->surface->specular, CYT_VEC3_ZERO);
  CytVec3 half = cyt_box_half_size (instance->bounds);
  float area_pixels =
    8 * (half.x * half.y + half.y * half.z + half.z * half.x) * pixels_per_unit * pixels_per_unit;
  float fine_edge = is_shiny ? SHINY_PER_PIXEL_EDGE_PIXELS : PER_PIXEL_EDGE_PIXELS;
  gboolean is_coarse = 3 * area_pixels / draw->mesh->n_indices > fine_edge * fine_edge;

  draw->light_set = self->light_sets->len - 1;
  draw->shading |= CYT_SHADING_LIT | set->shading;
  if (is_shiny)
    draw->shading |= CYT_SHADING_SPECULAR;
  if (draw->mesh->is_two_sided)
    draw->shading |= CYT_SHADING_TWO_SIDED;
  if (!is_shiny && set->shading < CYT_SHADING_LOCAL_LIGHT)
    return;

  if (view->exact
      || (is_coarse
          && (is_shiny
              || !refine_for_lamps (
                draw, set, MIN (area_pixels, view->area_pixels) / (fine_edge * fine_edge)))))
    draw->shading |= CYT_SHADING_PER_PIXEL;
}

static void
add_instance (CytDrawList *self, const View *view, const CytInstance *instance)
{
  const CytSurface *surface = instance->surface;
  CytVec3 to_center = cyt_vec3_sub (cyt_box_center (instance->bounds), view->eye);
  float depth = cyt_vec3_dot (to_center, view->forward);
  float spread = cyt_vec3_dot (cyt_box_half_size (instance->bounds), cyt_vec3_abs (view->forward));
  float pixels_per_unit = view->pixels_per_unit / MAX (depth - spread, G_MINFLOAT);
  CytDraw draw = { instance,
                   view->exact ? instance->mesh : choose_detail (instance, pixels_per_unit) };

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
  draw.distance = is_blended ? cyt_vec3_length (to_center) : depth + spread;
  g_array_append_val (is_blended ? self->blended : self->opaque, draw);
  self->near = MIN (self->near, depth - spread);
  self->far = MAX (self->far, depth + spread);
}

static int
compare_nearest_first (gconstpointer first, gconstpointer second)
{
  const CytDraw *a = first, *b = second;

  /* Cheap programs go first, so that the costly ones find more pixels already hidden. */
  if (a->shading != b->shading)
    return a->shading < b->shading ? -1 : 1;
  return (a->distance > b->distance) - (a->distance < b->distance);
}

static int
compare_farthest_first (gconstpointer first, gconstpointer second)
{
  const CytDraw *a = first, *b = second;

  return (a->distance < b->distance) - (a->distance > b->distance);
}

/* Fitting the range to what is seen is what lets a world be of any size. */
static void
fit_depth_range (CytDrawList *self, const CytEnvironment *environment)
{
  if (self->far <= 0)
    self->near = self->far = 1;
  self->far = environment->far_limit > 0 ? MIN (self->far * 1.01f, environment->far_limit)
                                         : self->far * 1.01f;
  self->near = MAX (MIN (self->near, self->far) * 0.9f,
                    MIN (environment->near_limit, self->far / MAX_DEPTH_RATIO));
}

void
cyt_draw_list_build (
  CytDrawList *self, const CytStage *stage, const CytCamera *camera, int height, gboolean exact)
{
  const CytEnvironment *environment = &stage->environment;
  CytFrustum frustum = cyt_camera_get_frustum (camera);
  View view = { stage,
                camera->position,
                cyt_camera_get_forward (camera),
                height / (2 * cyt_camera_get_extent (camera).y),
                camera->aspect * height * height,
                0,
                exact };

  if (environment->fog_range > 0)
    view.fog =
      CYT_SHADING_FOG | (environment->fog_is_exponential ? CYT_SHADING_EXPONENTIAL_FOG : 0);

  g_array_set_size (self->opaque, 0);
  g_array_set_size (self->blended, 0);
  g_array_set_size (self->light_sets, 0);
  self->headlight = (CytLight){ .is_on = environment->headlight,
                                .is_directional = TRUE,
                                .color = { 1, 1, 1 },
                                .direction = view.forward };
  self->near = INFINITY;
  self->far = 0;

  for (guint i = 0; i < stage->instances->len; i++)
    {
      const CytInstance *instance = &g_array_index (stage->instances, CytInstance, i);

      if (!(instance->flags & CYT_PLACEMENT_INVISIBLE)
          && (exact || cyt_frustum_may_hold (&frustum, instance->bounds)))
        add_instance (self, &view, instance);
    }

  g_array_sort (self->opaque, compare_nearest_first);
  g_array_sort (self->blended, compare_farthest_first);
  fit_depth_range (self, environment);
}
