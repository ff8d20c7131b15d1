#include "render/cyt-runs.h"

/* How many draws ahead their memory is asked for. Once sorted, they lie all over it. */
#define LOOK_AHEAD 8

void
cyt_runs_init (CytRuns *self)
{
  *self = (CytRuns){ .runs = g_array_new (FALSE, FALSE, sizeof (CytRun)),
                     .placings = g_array_new (FALSE, FALSE, sizeof (CytPlacing)) };
}

void
cyt_runs_clear (CytRuns *self)
{
  g_array_unref (self->runs);
  g_array_unref (self->placings);
}

static CytPlacing
place (const CytDraw *draw, const CytMatrix *view)
{
  const CytInstance *instance = draw->instance;
  CytPlacing placing = {
    .to_eye = cyt_matrix_multiply (view, &instance->matrix),
    .color = cyt_surface_get_color (instance->surface, draw->mesh->kind),
    .inverse_scale = (cyt_matrix_determinant (&instance->matrix) < 0 ? -1 : 1)
                     / cyt_matrix_max_scale (&instance->matrix),
  };

  if (draw->shading & CYT_SHADING_TEXTURED)
    placing.mapping = cyt_surface_get_mapping (instance->surface, draw->mesh);
  return placing;
}

static void
add_draw (CytRuns *self, const CytDraw *draw, const CytMatrix *view, CytRunsFlags flags)
{
  const CytPlacing placing = place (draw, view);
  CytRun run = { cyt_draw_get_state (draw), draw->mesh, self->placings->len, 1,
                 placing.inverse_scale < 0 };
  CytRun *last =
    self->runs->len > 0 ? &g_array_index (self->runs, CytRun, self->runs->len - 1) : NULL;
  gboolean has_same_state = last != NULL && cyt_draw_state_equal (&last->state, &run.state);
  /* Its two sides are drawn apart, and no other shape may come between them. */
  gboolean is_glass = flags & CYT_RUNS_BLENDED && run.mesh->is_two_sided;

  g_array_append_val (self->placings, placing);
  /* So that the renderer can tell by the address alone that the surface is no different. */
  if (has_same_state)
    run.state = last->state;

  if (has_same_state && last->mesh == run.mesh && last->is_mirrored == run.is_mirrored && !is_glass)
    last->count++;
  else
    g_array_append_val (self->runs, run);
}

static inline void
look_ahead (const CytDraw *draws, guint count)
{
  if (count <= 2 * LOOK_AHEAD)
    return;

  const CytDraw *later = draws + 2 * LOOK_AHEAD, *sooner = draws + LOOK_AHEAD;

  __builtin_prefetch (&later->instance->matrix);
  __builtin_prefetch (&later->instance->surface);
  __builtin_prefetch (later->mesh);
  __builtin_prefetch (&sooner->instance->surface->diffuse);
  __builtin_prefetch (&sooner->instance->surface->image);
}

void
cyt_runs_build (
  CytRuns *self, const CytMatrix *view, const CytDraw *draws, guint count, CytRunsFlags flags)
{
  g_array_set_size (self->runs, 0);
  g_array_set_size (self->placings, 0);
  for (guint i = 0; i < count; i++)
    if (draws[i].may_show
        && !(flags & CYT_RUNS_NO_TRIANGLES && draws[i].mesh->kind == CYT_MESH_TRIANGLES))
      {
        look_ahead (draws + i, count - i);
        add_draw (self, &draws[i], view, flags);
      }
}
