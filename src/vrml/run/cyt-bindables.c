/* The binding stacks (4.6.10). */

#include "vrml/run/cyt-scene-private.h"

static GPtrArray *
stack_for (const CytScene *self, CytNodeKind kind)
{
  return self->stacks[kind - CYT_NODE_Background];
}

CytNode *
cyt_scene_get_bound (const CytScene *self, CytNodeKind kind)
{
  const GPtrArray *stack = stack_for (self, kind);

  return stack->len > 0 ? stack->pdata[stack->len - 1] : NULL;
}

static void
announce (CytNode *node, gboolean is_bound)
{
  if (node == NULL)
    return;

  CYT_EMIT ((CytBindableNode *) node, isBound, is_bound);
  if (node->type->kind == CYT_NODE_Viewpoint)
    CYT_EMIT ((CytViewpointNode *) node, bindTime, node->model->scene->time);
}

static void
announce_new_top (CytScene *self, CytNodeKind kind, CytNode *previous)
{
  CytNode *top = cyt_scene_get_bound (self, kind);

  if (top == previous)
    return;
  announce (previous, FALSE);
  announce (top, TRUE);
  self->host->rebound (kind, self->user_data);
}

void
cyt_bindable_set_bind (CytBindableNode *self, gboolean bind)
{
  CytScene *scene = self->node.model->scene;
  CytNodeKind kind = self->node.type->kind;
  CytNode *previous = cyt_scene_get_bound (scene, kind);

  g_ptr_array_remove (stack_for (scene, kind), self);
  if (bind)
    g_ptr_array_add (stack_for (scene, kind), self);
  announce_new_top (scene, kind, previous);
}

void
cyt_scene_set_default (CytScene *self, CytNodeKind kind, CytNode *node)
{
  CytNode **slot = &self->defaults[kind - CYT_NODE_Background];
  CytNode *previous = cyt_scene_get_bound (self, kind);
  GPtrArray *stack = stack_for (self, kind);

  if (*slot == node)
    return;

  g_ptr_array_remove (stack, *slot);
  *slot = node;
  if (node != NULL && !g_ptr_array_find (stack, node, NULL))
    g_ptr_array_insert (stack, 0, node);

  cyt_scene_hold (self);
  announce_new_top (self, kind, previous);
  cyt_scene_release (self);
}

void
cyt_scene_unbind_model (CytScene *self, const CytModel *model)
{
  for (CytNodeKind kind = CYT_NODE_Background; kind <= CYT_NODE_Viewpoint; kind++)
    {
      GPtrArray *stack = stack_for (self, kind);
      CytNode *previous = cyt_scene_get_bound (self, kind);

      CytNode **slot = &self->defaults[kind - CYT_NODE_Background];

      if (*slot != NULL && (*slot)->model == model)
        *slot = NULL;
      for (guint i = stack->len; i-- > 0;)
        if (((CytNode *) stack->pdata[i])->model == model)
          g_ptr_array_remove_index (stack, i);
      announce_new_top (self, kind, previous);
    }
}
