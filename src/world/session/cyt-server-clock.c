#include "world/session/cyt-server-clock.h"

#define PING_INTERVAL_SECONDS 30

struct _CytServerClock
{
  CytLink *link;
  CytSpace *space;
  guint source;
  gint64 number;
  gint64 sent_at; /* 0 once it is answered */
};

CytServerClock *
cyt_server_clock_new (CytLink *link, CytSpace *space)
{
  CytServerClock *self = g_new (CytServerClock, 1);

  *self = (CytServerClock){ link, space };
  return self;
}

void
cyt_server_clock_free (CytServerClock *self)
{
  g_clear_handle_id (&self->source, g_source_remove);
  g_free (self);
}

static gboolean
on_ping_due (gpointer self)
{
  cyt_server_clock_ping (self);
  return G_SOURCE_CONTINUE;
}

void
cyt_server_clock_ping (CytServerClock *self)
{
  self->sent_at = g_get_monotonic_time ();
  cyt_link_send (self->link, NULL, "ping", "x", ++self->number);
  if (self->source == 0)
    self->source = g_timeout_add_seconds (PING_INTERVAL_SECONDS, on_ping_due, self);
}

gboolean
cyt_server_clock_is_answered (const CytServerClock *self)
{
  return self->sent_at == 0;
}

gboolean
cyt_server_clock_read_time (CytServerClock *self, const CytValue *values)
{
  gint64 number;
  double earliest;

  if (!cyt_value_unpack (values, "xf", &number, &earliest))
    return FALSE;
  if (number != self->number || self->sent_at == 0)
    return TRUE;

  /* The server read its clock at some point of the round trip. Ours is moved only if it is
   * outside that span, so a slow answer cannot make an animation jump. */
  double latest = earliest + (double) (g_get_monotonic_time () - self->sent_at) / G_USEC_PER_SEC;
  double ours = cyt_scene_get_time (cyt_space_get_scene_now (self->space));

  if (ours < earliest || ours > latest)
    cyt_space_set_time (self->space, (earliest + latest) / 2);
  self->sent_at = 0;
  return TRUE;
}
