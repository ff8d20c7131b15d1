#include "render/cyt-detailer.h"

#include "geometry/mesh/cyt-simplify.h"

/* An animated mesh is a new one in every frame, and is not worth the work. */
#define FRAMES_TO_WAIT 3

struct _CytDetailer
{
  GThreadPool *pool;
  GCancellable *cancellable;
  guint frame;
};

static void
simplify (gpointer data, gpointer user_data)
{
  g_autoptr (CytMesh) mesh = data;
  const CytDetailer *self = user_data;

  /* It may have left the scene while it waited. */
  if (!cyt_mesh_has_one_owner (mesh))
    cyt_mesh_add_levels (mesh, self->cancellable);
}

static void
open_pool (CytDetailer *self)
{
  self->pool = g_thread_pool_new (simplify, self, 1, FALSE, NULL);
}

CytDetailer *
cyt_detailer_new (void)
{
  CytDetailer *self = g_new0 (CytDetailer, 1);

  self->cancellable = g_cancellable_new ();
  open_pool (self);
  return self;
}

void
cyt_detailer_free (CytDetailer *self)
{
  g_cancellable_cancel (self->cancellable);
  g_thread_pool_free (self->pool, FALSE, TRUE);
  g_object_unref (self->cancellable);
  g_free (self);
}

static void
review_draws (CytDetailer *self, const GArray *draws, guint frames_to_wait)
{
  for (guint i = 0; i < draws->len; i++)
    {
      const CytDraw *draw = &g_array_index (draws, CytDraw, i);
      CytMesh *mesh = draw->mesh;

      if (!draw->wants_levels || !draw->may_show || mesh->has_asked_for_levels)
        continue;
      mesh->first_frame = mesh->first_frame ?: self->frame;
      mesh->has_asked_for_levels = self->frame - mesh->first_frame >= frames_to_wait;
      if (mesh->has_asked_for_levels)
        g_thread_pool_push (self->pool, cyt_mesh_ref (mesh), NULL);
    }
}

void
cyt_detailer_review (CytDetailer *self, const CytDrawList *list)
{
  self->frame++;
  review_draws (self, list->opaque, FRAMES_TO_WAIT);
  review_draws (self, list->blended, FRAMES_TO_WAIT);
}

void
cyt_detailer_finish (CytDetailer *self, const CytDrawList *list)
{
  review_draws (self, list->opaque, 0);
  review_draws (self, list->blended, 0);
  g_thread_pool_free (self->pool, FALSE, TRUE);
  open_pool (self);
}
