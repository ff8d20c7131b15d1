#include "world/session/cyt-mover.h"

/* The protocol allows twenty moves a second. */
#define INTERVAL_MS 55

struct _CytMover
{
  CytLink *link;
  CytGraph *graph;
  CytSpace *space;
  guint source;
  gboolean has_unsent_move;
};

static CytStub *
find_player (const CytMover *self)
{
  return cyt_graph_lookup (self->graph, cyt_graph_get_player (self->graph));
}

void
cyt_mover_flush (CytMover *self, gboolean even_if_sent)
{
  const CytStub *player = self->has_unsent_move || even_if_sent ? find_player (self) : NULL;

  if (player != NULL && cyt_stub_get_value (player, "position") != NULL
      && cyt_stub_get_value (player, "orientation") != NULL)
    cyt_link_send (self->link, NULL, "move", "vvo", cyt_stub_get_value (player, "position"),
                   cyt_stub_get_value (player, "orientation"),
                   cyt_value_get_object (cyt_stub_get_value (player, "location")));
  self->has_unsent_move = FALSE;
}

static gboolean
on_move_due (gpointer user_data)
{
  CytMover *self = user_data;

  if (!self->has_unsent_move)
    self->source = 0;
  cyt_mover_flush (self, FALSE);
  return self->source != 0;
}

static void
on_camera_moved (CytMover *self)
{
  CytStub *player = find_player (self);

  if (player == NULL)
    return;

  cyt_stub_follow_camera (player);
  self->has_unsent_move = TRUE;
  if (self->source == 0)
    {
      cyt_mover_flush (self, FALSE);
      self->source = g_timeout_add (INTERVAL_MS, on_move_due, self);
    }
}

CytMover *
cyt_mover_new (CytLink *link, CytGraph *graph, CytSpace *space)
{
  CytMover *self = g_new (CytMover, 1);

  *self = (CytMover){ link, graph, space };
  g_signal_connect_swapped (space, "moved", G_CALLBACK (on_camera_moved), self);
  return self;
}

void
cyt_mover_free (CytMover *self)
{
  cyt_mover_flush (self, FALSE);
  g_signal_handlers_disconnect_by_data (self->space, self);
  g_clear_handle_id (&self->source, g_source_remove);
  g_free (self);
}
