#include "server/cyt-allowance.h"

double
cyt_allowance_spend (CytAllowance *self, const CytRate *rate, double cost)
{
  gint64 now = g_get_monotonic_time ();

  self->spent =
    MAX (self->spent - (double) (now - self->time) * rate->per_second / G_USEC_PER_SEC, 0) + cost;
  self->time = now;
  return self->spent > rate->burst ? (self->spent - rate->burst) / rate->per_second : 0;
}

gboolean
cyt_allowance_try (CytAllowance *self, const CytRate *rate, double cost)
{
  CytAllowance after = *self;

  if (cyt_allowance_spend (&after, rate, cost) > 0)
    return FALSE;
  *self = after;
  return TRUE;
}
