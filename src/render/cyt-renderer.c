#include "config.h"

#include "render/cyt-renderer.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "render/cyt-gpu-cache.h"
#include "render/cyt-multisample.h"
#include "render/cyt-programs.h"
#include "render/cyt-sky.h"

#define SHININESS_EXPONENT 128
#define VECTORS_PER_LIGHT 5

typedef struct
{
  CytVec3 xyz;
  float w;
} Vec4;

struct _CytRenderer
{
  CytPrograms *programs;
  CytGpuCache *cache;
  CytDrawList list;
  CytSky sky;
  CytMultisample multisample;
  gboolean exact, smooth, is_software;
};

/* One run of draws under one projection, and what GL has last been told. */
typedef struct
{
  CytRenderer *renderer;
  const CytEnvironment *environment;
  CytMatrix view;
  Vec4 projection;
  CytFrameStats *stats;

  const CytProgram *program;
  CytShading shading;
  const CytSurface *surface;
  const CytMesh *mesh;
  const CytLightSet *lights;
} Pass;

G_DEFINE_QUARK (cyt_render_error_quark, cyt_render_error)

CytRenderer *
cyt_renderer_new (GError **error)
{
  /* A toolkit hands over an old context without complaint. */
  if (epoxy_gl_version () < (epoxy_is_desktop_gl () ? 33 : 30))
    {
      g_set_error (error, CYT_RENDER_ERROR, CYT_RENDER_ERROR_NO_GL,
                   _ ("The graphics driver offers OpenGL %s, and Cytosol needs 3.3 or ES 3.0."),
                   glGetString (GL_VERSION));
      return NULL;
    }

  CytRenderer *self = g_new0 (CytRenderer, 1);

  self->programs = cyt_programs_new ();
  self->cache = cyt_gpu_cache_new ();
  self->is_software =
    g_regex_match_simple ("llvmpipe|softpipe|swrast|software",
                          (const char *) glGetString (GL_RENDERER), G_REGEX_CASELESS, 0);
  cyt_draw_list_init (&self->list);
  return self;
}

void
cyt_renderer_free (CytRenderer *self)
{
  cyt_programs_free (self->programs);
  cyt_gpu_cache_free (self->cache);
  cyt_draw_list_clear (&self->list);
  cyt_sky_clear (&self->sky);
  cyt_multisample_clear (&self->multisample);
  g_free (self);
}

void
cyt_renderer_set_exact (CytRenderer *self, gboolean exact)
{
  self->exact = exact;
}

void
cyt_renderer_set_smooth (CytRenderer *self, gboolean smooth)
{
  self->smooth = smooth;
}

gboolean
cyt_renderer_is_software (const CytRenderer *self)
{
  return self->is_software;
}

static gboolean
use_program (Pass *pass, CytShading shading)
{
  if (pass->program != NULL && pass->shading == shading)
    return TRUE;

  const Vec4 fog = { pass->environment->fog_color, pass->environment->fog_range };

  pass->program = cyt_programs_get (pass->renderer->programs, shading);
  if (pass->program == NULL)
    return FALSE;

  pass->shading = shading;
  pass->surface = NULL;
  pass->lights = NULL;
  glUseProgram (pass->program->id);
  glUniform4fv (pass->program->projection, 1, (const float *) &pass->projection);
  glUniform4fv (pass->program->fog, 1, (const float *) &fog);
  return TRUE;
}

static void
use_lights (Pass *pass, const CytLightSet *set)
{
  Vec4 vectors[CYT_MAX_LIGHTS][VECTORS_PER_LIGHT];

  if (pass->lights != NULL
      && (pass->lights == set
          || memcmp (pass->lights->lights, set->lights, sizeof set->lights) == 0))
    return;

  for (guint i = 0; i < set->count; i++)
    {
      const CytLight *light = set->lights[i];

      vectors[i][0] = (Vec4){ light->color, light->radius };
      vectors[i][1] = (Vec4){ light->ambient, light->beam_width };
      vectors[i][2] =
        (Vec4){ cyt_matrix_apply_vector (&pass->view, light->direction), light->cut_off };
      vectors[i][3] = (Vec4){ cyt_matrix_apply (&pass->view, light->position) };
      vectors[i][4] = (Vec4){ light->attenuation };
    }
  glUniform4fv (pass->program->lights, VECTORS_PER_LIGHT * set->count, (const float *) vectors);
  pass->lights = set;
}

static void
use_texture (Pass *pass, const CytSurface *surface, const CytMesh *mesh)
{
  CytVec3 axes[2] = { { 1, 0, 0 }, { 0, 1, 0 } };
  float offsets[2] = { 0, 0 };
  Vec4 rows[2];

  if (mesh->tex_coords == NULL)
    cyt_mesh_get_default_mapping (mesh, axes, offsets);
  for (guint i = 0; i < 2; i++)
    {
      CytVec3 row = surface->tex_rows[i];

      rows[i] = (Vec4){ cyt_vec3_add_scaled (cyt_vec3_scale (axes[0], row.x), axes[1], row.y),
                        row.x * offsets[0] + row.y * offsets[1] + row.z };
    }
  glUniform4fv (pass->program->tex_rows, 2, (const float *) rows);
  if (surface != pass->surface)
    cyt_gpu_cache_bind_texture (pass->renderer->cache, surface);
}

static void
use_material (Pass *pass, const CytSurface *surface, const CytMesh *mesh)
{
  const CytImage *image = pass->shading & CYT_SHADING_TEXTURED ? surface->image : NULL;
  Vec4 material[] = { { surface->diffuse, surface->opacity },
                      { surface->emissive, surface->ambient },
                      { surface->specular, surface->shininess * SHININESS_EXPONENT } };

  /* Lines and points take no light, and show the emissive colour (6.24). */
  if (mesh->kind != CYT_MESH_TRIANGLES && surface->is_lit)
    material[0].xyz = surface->emissive;
  if (image != NULL && !image->is_grey)
    material[0].xyz = CYT_VEC3 (1, 1, 1);
  if (image != NULL && image->has_alpha_channel)
    material[0].w = 1;
  glUniform4fv (pass->program->material, G_N_ELEMENTS (material), (const float *) material);
}

static void
draw_mesh (
  Pass *pass, CytMesh *mesh, const CytSurface *surface, const CytMatrix *world, gboolean is_blended)
{
  static const GLenum modes[] = {
    [CYT_MESH_POINTS] = GL_POINTS, [CYT_MESH_LINES] = GL_LINES, [CYT_MESH_TRIANGLES] = GL_TRIANGLES
  };
  CytMatrix object[2] = { cyt_matrix_multiply (&pass->view, world) };

  if (pass->shading & CYT_SHADING_TEXTURED)
    use_texture (pass, surface, mesh);
  if (surface != pass->surface || mesh->kind != pass->mesh->kind)
    use_material (pass, surface, mesh);
  if (mesh != pass->mesh)
    cyt_gpu_cache_bind_mesh (pass->renderer->cache, mesh);
  pass->surface = surface;
  pass->mesh = mesh;

  object[1] = cyt_matrix_for_normals (&object[0]);
  glUniform3fv (pass->program->object, pass->shading & CYT_SHADING_LIT ? 7 : 4,
                (const float *) object);
  glFrontFace (cyt_matrix_determinant (world) < 0 ? GL_CW : GL_CCW);

  if (mesh->is_two_sided && !is_blended)
    glDisable (GL_CULL_FACE);
  else
    glEnable (GL_CULL_FACE);

  /* Through a glass, its far side must be there before its near side. */
  if (mesh->is_two_sided && is_blended)
    {
      glCullFace (GL_FRONT);
      glDrawElements (modes[mesh->kind], mesh->n_indices, GL_UNSIGNED_INT, NULL);
      glCullFace (GL_BACK);
    }
  glDrawElements (modes[mesh->kind], mesh->n_indices, GL_UNSIGNED_INT, NULL);
  pass->stats->draws++;
  pass->stats->primitives += mesh->n_indices / mesh->kind;
}

static void
draw_shapes (Pass pass, const GArray *draws, gboolean is_blended)
{
  for (guint i = 0; i < draws->len; i++)
    {
      const CytDraw *draw = &g_array_index (draws, CytDraw, i);

      if (!use_program (&pass, draw->shading))
        continue;
      if (draw->shading & CYT_SHADING_LIT)
        use_lights (&pass,
                    &g_array_index (pass.renderer->list.light_sets, CytLightSet, draw->light_set));
      draw_mesh (&pass, draw->mesh, draw->instance->surface, &draw->instance->matrix, is_blended);
    }
}

static void
draw_sky_part (Pass pass, CytMesh *mesh, CytImage *image)
{
  const CytMatrix world =
    cyt_matrix_rigid (CYT_VEC3_ZERO, pass.environment->background_orientation);
  CytSurface surface = cyt_surface_default;

  surface.image = image;
  if (mesh->n_indices > 0 && use_program (&pass, cyt_shading_for_surface (mesh, &surface)))
    draw_mesh (&pass, mesh, &surface, &world, FALSE);
}

/* It lies on the far plane and comes after the opaque shapes, so hidden sky costs nothing. */
static void
draw_sky (Pass pass)
{
  CytSky *sky = &pass.renderer->sky;
  CytMesh *dome = cyt_sky_get_dome (sky, pass.environment);

  pass.view.origin = CYT_VEC3_ZERO;
  pass.projection.xyz.z = -1;
  pass.projection.w = 0;

  if (dome != NULL)
    draw_sky_part (pass, dome, NULL);
  glEnable (GL_BLEND);
  for (guint face = 0; face < CYT_PANORAMA_FACES; face++)
    if (pass.environment->panorama[face] != NULL)
      draw_sky_part (pass, cyt_sky_get_face (sky, face), pass.environment->panorama[face]);
}

static void
begin_frame (const CytEnvironment *environment, int width, int height)
{
  CytVec3 clear = cyt_sky_get_clear_color (environment);

  glViewport (0, 0, width, height);
  glDepthMask (GL_TRUE);
  glClearColor (clear.x, clear.y, clear.z, 1);
  glClear (GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  glEnable (GL_DEPTH_TEST);
  /* Of two shapes in the very same place, authors expect the first in the file to show. */
  glDepthFunc (GL_LESS);
  glDisable (GL_BLEND);
  glBlendFuncSeparate (GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  if (epoxy_is_desktop_gl ())
    glEnable (GL_PROGRAM_POINT_SIZE);
}

CytFrameStats
cyt_renderer_draw (
  CytRenderer *self, const CytStage *stage, const CytCamera *camera, int width, int height)
{
  const CytDrawList *list = &self->list;
  CytFrameStats stats = { 0 };
  CytVec2 extent = cyt_camera_get_extent (camera);
  CytMatrix eye = cyt_camera_get_matrix (camera);
  Pass pass = { self, &stage->environment, .stats = &stats };

  cyt_draw_list_build (&self->list, stage, camera, height, self->exact);
  cyt_matrix_invert (&eye, &pass.view);
  pass.projection =
    (Vec4){ { 1 / extent.x, 1 / extent.y, (list->far + list->near) / (list->near - list->far) },
            2 * list->far / (list->near - list->far) * list->near };

  if (self->smooth)
    cyt_multisample_begin (&self->multisample, width, height);
  begin_frame (&stage->environment, width, height);
  draw_shapes (pass, list->opaque, FALSE);
  glDepthMask (GL_FALSE);
  glDepthFunc (GL_LEQUAL);
  draw_sky (pass);
  draw_shapes (pass, list->blended, TRUE);

  glDepthMask (GL_TRUE);
  glBindVertexArray (0);
  if (self->smooth)
    cyt_multisample_end (&self->multisample);
  cyt_gpu_cache_end_frame (self->cache);
  return stats;
}
