#include "render/cyt-sieve.h"

/* A band's depths then fit a core's cache. This is also the height of llvmpipe's tiles. */
#define BAND_HEIGHT 64
#define CACHE_LINE 64
/* How many draws ahead their memory is asked for, and how much of each array. */
#define LOOK_AHEAD 3
#define PREFETCHED_BYTES 2048

static void
sift_side (CytDepthBand *depths, CytBatcher *batcher, CytDraw *draw, float facing)
{
  const CytMesh *mesh = draw->mesh;
  const CytMatrix to_eye = cyt_matrix_multiply (&batcher->list->view, &draw->instance->matrix);
  float winding = cyt_matrix_determinant (&to_eye) < 0 ? -facing : facing;
  guint32 shown[CYT_MESH_CHUNK_INDICES];
  gboolean has_begun = FALSE;

  for (guint first = 0; first < mesh->n_indices; first += CYT_MESH_CHUNK_INDICES)
    {
      if (mesh->n_indices > CYT_MESH_CHUNK_INDICES
          && !cyt_depth_band_may_show (
            depths, cyt_screen_project (
                      depths->screen,
                      cyt_box_transform (mesh->chunks[first / CYT_MESH_CHUNK_INDICES], &to_eye))))
        continue;

      guint count = cyt_depth_band_draw (depths, mesh, first, &to_eye, winding, shown);

      if (count == 0)
        continue;
      if (!has_begun)
        cyt_batcher_begin (batcher, draw, &to_eye, facing);
      has_begun = TRUE;
      cyt_batcher_add (batcher, shown, count);
    }
}

static void
sift_draw (CytDepthBand *depths, CytBatcher *batcher, CytDraw *draw, gboolean is_blended)
{
  if (!cyt_depth_band_may_show (depths, draw->footprint))
    return;
  g_atomic_int_set (&draw->may_show, TRUE);
  if (draw->mesh->kind != CYT_MESH_TRIANGLES)
    return;

  /* Through a glass, its far side must be there before its near side. Otherwise the near side goes
   * first, to hide the other. */
  depths->is_see_through = is_blended || draw->shading & CYT_SHADING_CUTOUT;
  if (draw->mesh->is_two_sided && is_blended)
    sift_side (depths, batcher, draw, -1);
  sift_side (depths, batcher, draw, 1);
  if (draw->mesh->is_two_sided && !is_blended)
    sift_side (depths, batcher, draw, -1);
}

static inline void
prefetch (gconstpointer start, gsize size)
{
  for (gsize at = 0; at < MIN (size, PREFETCHED_BYTES); at += CACHE_LINE)
    __builtin_prefetch ((const char *) start + at);
}

/* In order of depth, draws lie all over memory, and waiting for it would take half the time. */
static inline void
look_ahead (CytDraw *const *draws, guint count)
{
  if (count <= 2 * LOOK_AHEAD)
    return;

  const CytDraw *later = draws[2 * LOOK_AHEAD], *sooner = draws[LOOK_AHEAD];

  prefetch (later->instance, sizeof (CytInstance));
  prefetch (later->mesh, sizeof (CytMesh));
  prefetch (sooner->instance->surface, sizeof (CytSurface));
  prefetch (sooner->mesh->indices, sooner->mesh->n_indices * sizeof (guint32));
  prefetch (sooner->mesh->positions, sooner->mesh->n_vertices * sizeof (CytVec3));
}

static void
sift_draws (CytDepthBand *depths, const CytDrawList *list, GArray *draws, CytBatches *output)
{
  CytBatcher batcher = { output, list, depths->bottom, depths->top, draws == list->blended };
  g_autofree CytDraw **within = g_new (CytDraw *, draws->len);
  guint count = 0;

  for (guint i = 0; i < draws->len; i++)
    {
      CytDraw *draw = within[count] = &g_array_index (draws, CytDraw, i);

      count += (draw->footprint.bottom < depths->top) & (draw->footprint.top > depths->bottom);
    }
  for (guint i = 0; i < count; i++)
    {
      look_ahead (within + i, count - i);
      sift_draw (depths, &batcher, within[i], draws == list->blended);
    }
  cyt_batcher_finish (&batcher);
}

static void
sift_band (guint job, gpointer user_data)
{
  const CytSieve *self = user_data;
  CytBand *band = &self->bands[job];
  CytDepthBand depths;

  band->bottom = job * BAND_HEIGHT;
  band->top = MIN (band->bottom + BAND_HEIGHT, self->list->screen.height);
  cyt_depth_band_init (&depths, &self->list->screen, band->bottom, band->top);
  sift_draws (&depths, self->list, self->list->opaque, &band->opaque);
  sift_draws (&depths, self->list, self->list->blended, &band->blended);
  cyt_depth_band_clear (&depths);
}

void
cyt_sieve_start (CytSieve *self, CytDrawList *list)
{
  self->list = list;
  self->n_bands = (list->screen.height + BAND_HEIGHT - 1) / BAND_HEIGHT;
  self->bands = g_new0 (CytBand, self->n_bands);
  self->jobs = cyt_jobs_start (self->n_bands, sift_band, self);
}

CytBand *
cyt_sieve_next_band (CytSieve *self)
{
  guint job;

  return cyt_jobs_take_done (self->jobs, &job) ? &self->bands[job] : NULL;
}

void
cyt_sieve_clear (CytSieve *self)
{
  for (guint i = 0; i < self->n_bands; i++)
    {
      cyt_batches_clear (&self->bands[i].opaque);
      cyt_batches_clear (&self->bands[i].blended);
    }
  g_free (self->bands);
}
