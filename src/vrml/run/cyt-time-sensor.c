/* TimeSensor (4.6.9, 6.50). */

#include "vrml/run/cyt-scene-private.h"

static gboolean
has_stop_time (const CytTimeSensorNode *self)
{
  return self->stopTime > self->startTime;
}

static double
first_cycle_start (const CytTimeSensorNode *self)
{
  if (self->isActive)
    return self->first_cycle_start;
  return self->startTime == 0 && self->loop ? self->node.model->scene->loop_origin
                                            : self->startTime;
}

static double
cycle_end (const CytTimeSensorNode *self)
{
  return first_cycle_start (self) + (self->cycle + 1) * self->cycleInterval;
}

static double
end_time (const CytTimeSensorNode *self)
{
  return fmin (has_stop_time (self) ? self->stopTime : CYT_NEVER,
               self->loop ? CYT_NEVER : cycle_end (self));
}

gboolean
cyt_time_sensor_accepts (const CytTimeSensorNode *self, gconstpointer slot, gconstpointer value)
{
  if (!self->isActive)
    return TRUE;
  if (slot == &self->stopTime)
    return *(const double *) value > self->startTime;
  return slot != &self->startTime && slot != &self->cycleInterval;
}

static void
emit_progress (CytTimeSensorNode *self, double at, double now)
{
  double cycles = MAX (0, (at - first_cycle_start (self)) / self->cycleInterval);
  double fraction = cycles - floor (cycles);

  CYT_EMIT (self, fraction_changed, fraction == 0 && cycles > 0 ? 1 : fraction);
  CYT_EMIT (self, time, now);
}

static void
finish (CytTimeSensorNode *self, double at, double now)
{
  /* Said outright, since dividing times since 1970 can land on either side of a whole cycle. */
  if (!self->loop && at == cycle_end (self))
    {
      CYT_EMIT (self, fraction_changed, 1);
      CYT_EMIT (self, time, now);
    }
  else
    emit_progress (self, at, now);
  CYT_EMIT (self, isActive, FALSE);
}

/* A run that fell wholly between two ticks still happens. One that was over when it was set does
 * not. */
static gboolean
is_due (const CytTimeSensorNode *self, double now, double previously)
{
  return self->enabled && self->cycleInterval > 0 && self->startTime <= now
         && (end_time (self) > now || self->startTime > previously);
}

void
cyt_time_sensor_evaluate (CytTimeSensorNode *self)
{
  double now = self->node.model->scene->time;
  double previously = self->considered_until;
  gboolean was_active = self->isActive;

  self->considered_until = now;
  if (!was_active)
    {
      self->cycle = 0;
      if (!is_due (self, now, previously))
        return;
      self->first_cycle_start = first_cycle_start (self);
      CYT_EMIT (self, isActive, TRUE);
    }
  else if (!self->enabled || end_time (self) <= now)
    {
      finish (self, fmin (now, end_time (self)), now);
      return;
    }

  double cycle = self->loop
                   ? MAX (0, floor ((now - first_cycle_start (self)) / self->cycleInterval))
                   : self->cycle;

  if (!was_active || cycle != self->cycle)
    CYT_EMIT (self, cycleTime, now);
  self->cycle = cycle;
  if (end_time (self) > now)
    emit_progress (self, now, now);
}

double
cyt_time_sensor_get_next_tick (const CytTimeSensorNode *self)
{
  double now = self->node.model->scene->time;

  if (self->isActive)
    return cyt_node_is_routed (&self->node, &self->fraction_changed)
               || cyt_node_is_routed (&self->node, &self->time)
             ? now
             : fmin (end_time (self), cycle_end (self));
  if (is_due (self, now, self->considered_until))
    return now;
  return self->enabled && self->startTime > now ? self->startTime : CYT_NEVER;
}
