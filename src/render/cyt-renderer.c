#include "config.h"

#include "render/cyt-renderer.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "render/cyt-backlog.h"
#include "render/cyt-detailer.h"
#include "render/cyt-gpu-cache.h"
#include "render/cyt-multisample.h"
#include "render/cyt-programs.h"
#include "render/cyt-sieve.h"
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
  CytRuns runs;
  CytDetailer *detailer;
  CytDetail detail;
  GLint subpixel_bits;
  CytSky sky;
  CytMultisample multisample;
  gboolean smooth, is_software;
};

/* Some draws under one projection, and what GL has last been told. */
typedef struct
{
  CytRenderer *renderer;
  const CytEnvironment *environment;
  CytMatrix view;
  Vec4 projection;
  CytFrameStats *stats;
  gboolean is_sifted;
  CytBacklog *backlog;

  const CytProgram *program;
  CytShading shading;
  const CytSurface *surface;
  const CytLightSet *lights;
} Pass;

G_DEFINE_QUARK (cyt_render_error_quark, cyt_render_error)

CytRenderer *
cyt_renderer_new (GError **error)
{
  /* A toolkit hands over an old context without complaint. */
  if (epoxy_gl_version () < (epoxy_is_desktop_gl () ? 33 : 30))
    {
      g_set_error (
        error, CYT_RENDER_ERROR, CYT_RENDER_ERROR_NO_GL,
        _ (
          "The graphics driver offers OpenGL %s, and Cytosol needs 3.3 or ES 3.0. To try ES, start it with GDK_GL=gles."),
        glGetString (GL_VERSION));
      return NULL;
    }

  CytRenderer *self = g_new0 (CytRenderer, 1);

  self->programs = cyt_programs_new ();
  self->is_software =
    g_regex_match_simple ("llvmpipe|softpipe|swrast|software",
                          (const char *) glGetString (GL_RENDERER), G_REGEX_CASELESS, 0);
  self->cache = cyt_gpu_cache_new (self->is_software);
  cyt_draw_list_init (&self->list);
  cyt_runs_init (&self->runs);
  self->detailer = cyt_detailer_new ();
  self->detail = CYT_DETAIL_NORMAL;
  glGetIntegerv (GL_SUBPIXEL_BITS, &self->subpixel_bits);
  return self;
}

void
cyt_renderer_free (CytRenderer *self)
{
  cyt_programs_free (self->programs);
  cyt_gpu_cache_free (self->cache);
  cyt_draw_list_clear (&self->list);
  cyt_runs_clear (&self->runs);
  cyt_detailer_free (self->detailer);
  cyt_sky_clear (&self->sky);
  cyt_multisample_clear (&self->multisample);
  g_free (self);
}

void
cyt_renderer_set_detail (CytRenderer *self, CytDetail detail)
{
  self->detail = detail;
}

void
cyt_renderer_finish_levels (CytRenderer *self)
{
  cyt_detailer_finish (self->detailer, &self->list);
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
use_lights (Pass *pass, guint light_set)
{
  if (!(pass->shading & CYT_SHADING_LIT))
    return;

  const CytLightSet *set = &g_array_index (pass->renderer->list.light_sets, CytLightSet, light_set);
  Vec4 vectors[CYT_MAX_LIGHTS][VECTORS_PER_LIGHT];

  if (pass->lights == set)
    return;

  for (guint i = 0; i < set->count; i++)
    {
      const CytLight *light = set->lights[i];

      vectors[i][0] = (Vec4){ light->color, light->radius };
      vectors[i][1] = (Vec4){ light->ambient, light->beam_width };
      vectors[i][2] =
        (Vec4){ cyt_matrix_apply_vector (&pass->view, light->direction), light->cut_off };
      vectors[i][3] = (Vec4){ set->positions[i] };
      vectors[i][4] = (Vec4){ light->attenuation };
    }
  glUniform4fv (pass->program->lights, VECTORS_PER_LIGHT * set->count, (const float *) vectors);
  pass->lights = set;
}

static void
use_surface (Pass *pass, const CytSurface *surface)
{
  const CytImage *image = pass->shading & CYT_SHADING_TEXTURED ? surface->image : NULL;

  if (surface == pass->surface)
    return;

  const Vec4 material[] = { { surface->emissive, surface->ambient },
                            { surface->specular, surface->shininess * SHININESS_EXPONENT },
                            { { image != NULL && image->has_alpha_channel ? 1
                                                                          : surface->opacity } } };

  glUniform4fv (pass->program->material, G_N_ELEMENTS (material), (const float *) material);
  if (image != NULL)
    cyt_gpu_cache_bind_texture (pass->renderer->cache, surface);
  pass->surface = surface;
}

static gboolean
use_state (Pass *pass, const CytDrawState *state)
{
  if (!use_program (pass, state->shading))
    return FALSE;
  use_lights (pass, state->light_set);
  use_surface (pass, state->surface);
  return TRUE;
}

static void
draw_run (Pass *pass, CytMeshPages *pages, const CytRun *run, gboolean is_blended)
{
  glFrontFace (run->is_mirrored ? GL_CW : GL_CCW);
  if (run->mesh->is_two_sided && !is_blended)
    glDisable (GL_CULL_FACE);
  else
    glEnable (GL_CULL_FACE);

  /* Through a glass, its far side must be there before its near side. */
  if (run->mesh->is_two_sided && is_blended)
    {
      glCullFace (GL_FRONT);
      cyt_mesh_pages_draw (pages, run);
      glCullFace (GL_BACK);
    }
  cyt_mesh_pages_draw (pages, run);
  pass->stats->draws++;
  pass->stats->primitives += (guint64) run->count * (run->mesh->n_indices / run->mesh->kind);
}

static void
draw_shapes (Pass pass, const CytDraw *draws, guint count, gboolean is_blended)
{
  CytMeshPages *pages = cyt_gpu_cache_get_pages (pass.renderer->cache);
  CytRuns *runs = &pass.renderer->runs;

  cyt_runs_build (runs, &pass.view, draws, count,
                  (is_blended ? CYT_RUNS_BLENDED : 0)
                    | (pass.is_sifted ? CYT_RUNS_NO_TRIANGLES : 0));
  if (runs->runs->len == 0)
    return;

  cyt_mesh_pages_begin (pages, runs);
  for (guint i = 0; i < runs->runs->len; i++)
    if (use_state (&pass, &g_array_index (runs->runs, CytRun, i).state))
      draw_run (&pass, pages, &g_array_index (runs->runs, CytRun, i), is_blended);
}

/* Empties @merged, so that its memory serves the next band. */
static void
draw_batches (Pass pass, const CytBand *band, CytBatches *merged)
{
  gsize first = 0;

  if (merged->n_vertices == 0)
    return;

  glDisable (GL_CULL_FACE);
  glEnable (GL_SCISSOR_TEST);
  glScissor (0, band->bottom, pass.renderer->list.screen.width, band->top - band->bottom);
  cyt_gpu_cache_bind_batches (pass.renderer->cache, merged);
  for (guint i = 0; i < merged->batches->len; i++)
    {
      const CytBatch *batch = merged->batches->pdata[i];

      if (use_state (&pass, &batch->state))
        cyt_backlog_draw (pass.backlog, first, batch->indices->len / 3);
      first += batch->indices->len;
    }
  glDisable (GL_SCISSOR_TEST);
  cyt_backlog_flush (pass.backlog);
  pass.stats->draws += merged->batches->len;
  pass.stats->primitives += first / 3;
  cyt_batches_clear (merged);
}

static void
draw_sky_part (Pass pass, CytMesh *mesh, CytImage *image)
{
  CytSurface surface = cyt_surface_default;

  surface.image = image;

  const CytInstance instance = {
    .matrix = cyt_matrix_rigid (CYT_VEC3_ZERO, pass.environment->background_orientation),
    .surface = &surface,
  };
  const CytDraw draw = { &instance, mesh, cyt_shading_for_surface (mesh, &surface),
                         .may_show = mesh->n_indices > 0 };

  draw_shapes (pass, &draw, 1, FALSE);
}

/* It lies on the far plane and comes after the opaque shapes, so hidden sky costs nothing. */
static void
draw_sky (Pass pass)
{
  CytSky *sky = &pass.renderer->sky;
  CytMesh *dome = cyt_sky_get_dome (sky, pass.environment);

  pass.is_sifted = FALSE;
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

static void
draw_world (Pass pass)
{
  CytDrawList *list = &pass.renderer->list;
  CytSieve sieve = {};
  CytBacklog backlog = {};

  pass.backlog = &backlog;

  if (pass.is_sifted)
    {
      cyt_sieve_start (&sieve, list);
      for (CytBand *band; (band = cyt_sieve_next_band (&sieve)) != NULL;)
        draw_batches (pass, band, &band->opaque);
    }
  draw_shapes (pass, (const CytDraw *) list->opaque->data, list->opaque->len, FALSE);

  glDepthMask (GL_FALSE);
  glDepthFunc (GL_LEQUAL);
  draw_sky (pass);
  for (guint i = 0; i < sieve.n_bands; i++)
    draw_batches (pass, &sieve.bands[i], &sieve.bands[i].blended);
  draw_shapes (pass, (const CytDraw *) list->blended->data, list->blended->len, TRUE);
  glDepthMask (GL_TRUE);
  cyt_sieve_clear (&sieve);
  cyt_backlog_clear (&backlog);
}

CytFrameStats
cyt_renderer_draw (
  CytRenderer *self, const CytStage *stage, const CytCamera *camera, int width, int height)
{
  static const float max_error_pixels[] = {
    [CYT_DETAIL_LOW] = 3, [CYT_DETAIL_NORMAL] = 1, [CYT_DETAIL_HIGH] = 0.3f, [CYT_DETAIL_EXACT] = 0
  };
  /* The sieve knows only of the middle of each pixel, and is meant for no GPU. */
  const CytDrawOptions options = { width, height, self->subpixel_bits,
                                   max_error_pixels[self->detail],
                                   self->is_software && !self->smooth
                                     && self->detail != CYT_DETAIL_EXACT };

  cyt_draw_list_build (&self->list, stage, camera, &options);

  CytFrameStats stats = { .primitives_in_view = self->list.primitives };
  float near = self->list.screen.near, far = self->list.far,
        focal_length = self->list.screen.focal_length;
  const Vec4 projection = { { 2 * focal_length / width, 2 * focal_length / height,
                              (far + near) / (near - far) },
                            2 * far / (near - far) * near };

  if (self->smooth)
    cyt_multisample_begin (&self->multisample, width, height);
  begin_frame (&stage->environment, width, height);
  draw_world (
    (Pass){ self, &stage->environment, self->list.view, projection, &stats, options.is_sifted });
  glBindVertexArray (0);
  if (self->smooth)
    cyt_multisample_end (&self->multisample);
  cyt_gpu_cache_end_frame (self->cache);
  cyt_detailer_review (self->detailer, &self->list);
  return stats;
}
