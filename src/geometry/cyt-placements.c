/* The tree of placements: making and freeing its branches. */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "geometry/cyt-stage-private.h"

#define MAX_DEPTH (2 * CYT_VRML_MAX_DEPTH)
/* Each shape chooses among them all. */
#define MAX_LOCAL_LIGHTS 2000

static gboolean
is_fixture (const CytNode *node)
{
  CytTrait trait = node->type->trait;

  return trait == CYT_TRAIT_LIGHT || trait == CYT_TRAIT_POINTING || trait == CYT_TRAIT_REGION
         || trait == CYT_TRAIT_BINDABLE || node->type->kind == CYT_NODE_Sound;
}

static gboolean
is_placeable (const CytNode *node)
{
  CytNodeKind kind = node->type->kind;

  return node->type->trait == CYT_TRAIT_GROUP || kind == CYT_NODE_Shape || kind == CYT_NODE_Inline
         || kind == CYT_NODE_LOD || kind == CYT_NODE_Switch || is_fixture (node);
}

CytPlacement *
cyt_node_get_placement (const CytNode *node)
{
  return node != NULL && is_placeable (node) ? node->compiled : NULL;
}

void
cyt_stage_mark_dirty (CytStage *self, CytPlacement *placement)
{
  if (placement->dirty_slot != 0)
    return;
  g_ptr_array_add (self->dirty, placement);
  placement->dirty_slot = self->dirty->len;
}

void
cyt_stage_mark_clean (CytStage *self, CytPlacement *placement)
{
  if (placement->dirty_slot != 0)
    self->dirty->pdata[placement->dirty_slot - 1] = NULL;
  placement->dirty_slot = 0;
}

void
cyt_placement_attach (CytPlacement *placement, CytPlacement *parent)
{
  CytPlacement **head =
    placement->node != NULL && is_fixture (placement->node) ? &parent->fixtures : &parent->children;

  placement->parent = parent;
  placement->next = *head;
  placement->link = head;
  if (*head != NULL)
    (*head)->link = &placement->next;
  *head = placement;
}

void
cyt_placement_detach (CytPlacement *placement)
{
  *placement->link = placement->next;
  if (placement->next != NULL)
    placement->next->link = placement->link;
}

static GPtrArray *
list_for (CytStage *self, const CytNode *node)
{
  switch (node->type->kind)
    {
    case CYT_NODE_PointLight:
    case CYT_NODE_SpotLight:
      return self->local_lights;
    case CYT_NODE_ProximitySensor:
    case CYT_NODE_VisibilitySensor:
      return self->regions;
    case CYT_NODE_Sound:
      return self->sounds;
    case CYT_NODE_Billboard:
    case CYT_NODE_LOD:
      return self->view_dependent;
    default:
      return NULL;
    }
}

/* Scripts can make a node its own descendant. */
static gboolean
can_place (const CytStage *self, const CytPlacement *parent, const CytNode *node)
{
  if (parent->depth >= MAX_DEPTH)
    cyt_node_warn (node, _ ("nodes are nested more than %d deep"), MAX_DEPTH);
  if (self->n_placements >= CYT_STAGE_MAX_PLACEMENTS || parent->depth >= MAX_DEPTH)
    return FALSE;
  if (node->type->trait == CYT_TRAIT_LIGHT && node->type->kind != CYT_NODE_DirectionalLight
      && self->local_lights->len >= MAX_LOCAL_LIGHTS)
    return FALSE;

  for (; node->compiled != NULL && parent->node != NULL; parent = parent->parent)
    if (parent->node == node)
      return FALSE;
  return TRUE;
}

static void
place (CytStage *self, CytPlacement *parent, const CytNode *child, CytPlacementFlags flags)
{
  CytNode *node = cyt_node_resolve (child);

  if (node == NULL || !is_placeable (node) || !can_place (self, parent, node))
    return;

  CytPlacement *placement = g_malloc0 (
    node->type->trait == CYT_TRAIT_LIGHT ? sizeof (CytLightPlacement) : sizeof (CytPlacement));
  GPtrArray *list = list_for (self, node);

  placement->node = node;
  placement->depth = parent->depth + 1;
  placement->own_flags = flags;
  placement->children_are_stale = TRUE;
  cyt_placement_attach (placement, parent);

  placement->next_use = node->compiled;
  placement->use_link = (CytPlacement **) &node->compiled;
  if (placement->next_use != NULL)
    placement->next_use->use_link = &placement->next_use;
  node->compiled = placement;

  if (list != NULL)
    {
      g_ptr_array_add (list, placement);
      placement->slot = list->len;
    }
  if (node->type->trait == CYT_TRAIT_LIGHT && placement->slot == MAX_LOCAL_LIGHTS)
    cyt_node_warn (node, _ ("the scene has %d point and spot lights; any more are left out"),
                   MAX_LOCAL_LIGHTS);
  if (++self->n_placements == CYT_STAGE_MAX_PLACEMENTS)
    cyt_node_warn (node, _ ("the scene has more than %d parts; the rest are left out"),
                   CYT_STAGE_MAX_PLACEMENTS);
}

/* The last entry moves into the gap. */
void
cyt_stage_give_up_slot (CytStage *self, CytPlacement *placement)
{
  if (placement->slot == 0)
    return;

  GPtrArray *list = list_for (self, placement->node);
  CytPlacement *last =
    list != NULL ? list->pdata[list->len - 1]
                 : g_array_index (self->instances, CytInstance, self->instances->len - 1).placement;

  if (list != NULL)
    g_ptr_array_remove_index_fast (list, placement->slot - 1);
  else
    g_array_remove_index_fast (self->instances, placement->slot - 1);
  last->slot = placement->slot;
  placement->slot = 0;
}

/* Frees every child that is a node's. Mounts stay. */
void
cyt_stage_clear_children (CytStage *self, CytPlacement *parent)
{
  CytPlacement *const lists[] = { parent->children, parent->fixtures };

  for (guint i = 0; i < G_N_ELEMENTS (lists); i++)
    for (CytPlacement *child = lists[i], *next; child != NULL; child = next)
      {
        next = child->next;
        if (child->node == NULL)
          continue;

        cyt_stage_clear_children (self, child);
        cyt_stage_give_up_slot (self, child);
        cyt_stage_mark_clean (self, child);
        cyt_placement_detach (child);
        *child->use_link = child->next_use;
        if (child->next_use != NULL)
          child->next_use->use_link = child->use_link;
        self->n_placements--;
        g_free (child);
      }
}

static void
place_all (CytStage *self, CytPlacement *parent, const CytArray *children, CytPlacementFlags flags)
{
  /* Each goes to the head of the list. */
  for (guint i = cyt_array_length (children); i-- > 0;)
    place (self, parent, cyt_array_index (children, CytNode *, i), flags);
}

static void
place_one_of (CytStage *self, CytPlacement *parent, const CytArray *choices, int choice)
{
  if ((guint) choice < cyt_array_length (choices))
    place (self, parent, cyt_array_index (choices, CytNode *, choice), 0);
}

void
cyt_stage_place_children (CytStage *self, CytPlacement *placement)
{
  const CytNode *node = placement->node;
  const CytInlineNode *inlined = CYT_NODE_AS (Inline, node);
  const CytSwitchNode *chooser = CYT_NODE_AS (Switch, node);
  const CytLODNode *levels = CYT_NODE_AS (LOD, node);
  const CytCollisionNode *collision = CYT_NODE_AS (Collision, node);
  const CytModel *model = node == NULL      ? ((CytMount *) placement)->model
                          : inlined != NULL ? inlined->content
                                            : NULL;

  cyt_stage_clear_children (self, placement);
  cyt_scene_review_needs (self->scene);
  self->has_new_levels |= levels != NULL;
  if (model != NULL)
    place_all (self, placement, model->roots, 0);
  else if (chooser != NULL)
    place_one_of (self, placement, chooser->choice, chooser->whichChoice);
  else if (levels != NULL)
    place_one_of (self, placement, levels->level, placement->level);
  else if (collision != NULL)
    {
      place_all (self, placement, collision->children,
                 !collision->collide || collision->proxy != NULL ? CYT_PLACEMENT_INTANGIBLE : 0);
      if (collision->collide)
        place (self, placement, collision->proxy, CYT_PLACEMENT_INVISIBLE);
    }
  else if (node != NULL && node->type->trait == CYT_TRAIT_GROUP)
    place_all (self, placement, ((const CytGroupNode *) node)->children, 0);
}
