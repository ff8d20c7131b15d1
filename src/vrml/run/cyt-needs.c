/* The culling rule: an animation is worked out only while something is shown by it or depends on
 * it. Its start, its end and its cycles are always told, so skipping the frames between changes
 * no result. */

#include "vrml/run/cyt-scene-private.h"

/* An animation that leads further than this is taken to be needed, which also ends any loop. */
#define MAX_STEPS 200

static gboolean
is_shown (const CytNode *node, guint *steps)
{
  const CytScene *scene = node->model->scene;
  CytTrait trait = node->type->trait;

  if (++*steps > MAX_STEPS)
    return TRUE;
  if (trait != CYT_TRAIT_PART && trait != CYT_TRAIT_GEOMETRY
      && node->type->kind != CYT_NODE_Instance)
    return scene->host->is_placed (node);

  for (const CytNodeLink *link = node->users; link != NULL; link = link->next)
    if (is_shown (link->node, steps))
      return TRUE;
  return FALSE;
}

static gboolean leads_somewhere (const CytNode *node, gconstpointer slot, guint *steps);

static gboolean
makes_use_of (const CytNode *node, const CytField *in, guint *steps)
{
  CytNodeKind kind = node->type->kind;

  /* A script may read it at any time. */
  if (node->is_known_to_script || leads_somewhere (node, cyt_node_slot (node, in), steps))
    return TRUE;

  switch (node->type->trait)
    {
    case CYT_TRAIT_INTERPOLATOR:
      return leads_somewhere (node, &((const CytScalarInterpolatorNode *) node)->value_changed,
                              steps);
    case CYT_TRAIT_GROUP:
    case CYT_TRAIT_PART:
    case CYT_TRAIT_GEOMETRY:
    case CYT_TRAIT_LIGHT:
      return is_shown (node, steps);
    default:
      return kind != CYT_NODE_Instance;
    }
}

static gboolean
leads_somewhere (const CytNode *node, gconstpointer slot, guint *steps)
{
  for (const CytRoute *route = node->routes; route != NULL; route = route->next)
    {
      /* An exposedField's IS runs both ways, and the way back leads nowhere new. */
      gboolean is_echo = route->twin != NULL && route->twin->is_being_followed;

      if (cyt_node_slot (node, route->out) != slot || is_echo)
        continue;
      if (route->kind == CYT_ROUTE_LISTENER || ++*steps > MAX_STEPS)
        return TRUE;

      ((CytRoute *) route)->is_being_followed = TRUE;

      gboolean is_used = makes_use_of (route->to, route->in, steps);

      ((CytRoute *) route)->is_being_followed = FALSE;
      if (is_used)
        return TRUE;
    }
  return FALSE;
}

static gboolean
find_need (const CytNode *node)
{
  const CytTimeSensorNode *sensor = CYT_NODE_AS (TimeSensor, node);
  guint steps = 0;

  if (sensor == NULL)
    return node->type->kind == CYT_NODE_MovieTexture && is_shown (node, &steps);
  return node->is_known_to_script || leads_somewhere (node, &sensor->fraction_changed, &steps)
         || leads_somewhere (node, &sensor->time, &steps)
         || leads_somewhere (node, &sensor->elapsedTime, &steps);
}

gboolean
cyt_timed_is_needed (CytTimedNode *self)
{
  guint review = self->node.model->scene->review;

  if (self->reviewed != review)
    self->is_needed = find_need (&self->node);
  self->reviewed = review;
  return self->is_needed;
}
