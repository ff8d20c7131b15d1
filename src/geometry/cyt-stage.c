/* A node's `compiled` holds what the stage has made of it: a geometry's mesh, an Appearance's
 * surface, a PixelTexture's image, and for any node that is placed, its first placement. */

#include "geometry/cyt-jobs.h"
#include "geometry/cyt-stage-private.h"
#include "geometry/mesh/cyt-node-mesh.h"
#include "vrml/run/cyt-sensors.h"

#define NODES_PER_JOB 128

static void
release_compiled (CytNode *node)
{
  if (node->type->trait == CYT_TRAIT_GEOMETRY)
    g_clear_pointer (&node->compiled, cyt_mesh_unref);
  else if (node->type->kind == CYT_NODE_PixelTexture)
    g_clear_pointer (&node->compiled, g_object_unref);
  else if (node->type->kind == CYT_NODE_Appearance)
    cyt_surface_clear (node->compiled);
}

static CytMesh *
ensure_mesh (CytNode *geometry)
{
  if (geometry->compiled == NULL)
    {
      geometry->compiled = cyt_node_make_mesh (geometry);
      cyt_node_check_mesh (geometry, geometry->compiled);
    }
  return geometry->compiled;
}

static const CytSurface *
ensure_surface (CytAppearanceNode *appearance)
{
  if (appearance == NULL)
    return &cyt_surface_default;

  if (appearance->node.compiled == NULL)
    {
      appearance->node.compiled = cyt_arena_new (&appearance->node.model->arena, CytSurface);
      cyt_surface_fill (appearance->node.compiled, appearance);
    }
  return appearance->node.compiled;
}

/* Not Text, since each thread would load the fonts again. */
static void
make_meshes (guint job, gpointer user_data)
{
  const GPtrArray *nodes = user_data;

  for (guint i = job * NODES_PER_JOB; i < MIN ((job + 1) * NODES_PER_JOB, nodes->len); i++)
    {
      CytNode *node = nodes->pdata[i];

      if (node->type->trait == CYT_TRAIT_GEOMETRY && node->type->kind != CYT_NODE_Text
          && node->compiled == NULL)
        node->compiled = cyt_node_make_mesh (node);
    }
}

void
cyt_stage_prepare_model (CytModel *model)
{
  model->release_compiled = release_compiled;
  cyt_jobs_run ((model->nodes->len + NODES_PER_JOB - 1) / NODES_PER_JOB, make_meshes, model->nodes);
  for (guint i = 0; i < model->nodes->len; i++)
    {
      CytNode *node = model->nodes->pdata[i];

      if (node->type->trait == CYT_TRAIT_GEOMETRY)
        cyt_node_check_mesh (node, ensure_mesh (node));
      else if (node->type->kind == CYT_NODE_Appearance)
        ensure_surface ((CytAppearanceNode *) node);
    }
}

/* Bringing placements up to date */

static CytMatrix
transform_matrix (const CytTransformNode *node)
{
  return cyt_matrix_from_parts (&(CytTransformParts){
    node->translation, node->rotation, node->scale, node->scaleOrientation, node->center });
}

static CytMatrix
viewer_within (const CytStage *self, const CytMatrix *world)
{
  CytMatrix inverse;

  cyt_matrix_invert (world, &inverse);
  return cyt_matrix_multiply (&inverse, &self->viewer);
}

static CytMatrix
billboard_matrix (const CytBillboardNode *node, CytMatrix viewer)
{
  CytVec3 axis = cyt_vec3_normalize (node->axisOfRotation), z = cyt_vec3_normalize (viewer.origin);

  if (cyt_vec3_equal (axis, CYT_VEC3_ZERO))
    {
      CytVec3 x = cyt_vec3_normalize (cyt_vec3_cross (viewer.y, z));

      return (CytMatrix){ x, cyt_vec3_cross (z, x), z };
    }

  CytVec3 from = cyt_vec3_cross (axis, CYT_VEC3 (0, 0, 1)), to = cyt_vec3_cross (axis, z);

  return cyt_matrix_rigid (
    CYT_VEC3_ZERO, cyt_quat_about (axis, atan2f (cyt_vec3_dot (cyt_vec3_cross (from, to), axis),
                                                 cyt_vec3_dot (from, to))));
}

static int
choose_level (const CytStage *self, const CytPlacement *placement)
{
  const CytLODNode *node = (const CytLODNode *) placement->node;
  float distance = cyt_vec3_distance (viewer_within (self, &placement->world).origin, node->center);
  guint level = 0;

  while (level < cyt_array_length (node->range)
         && level + 1 < MIN (cyt_array_length (node->level), G_MAXINT16)
         && distance >= cyt_array_index (node->range, float, level))
    level++;
  return level;
}

static void
refresh_matrix (CytStage *self, CytPlacement *placement)
{
  const CytMatrix *outer = &placement->parent->world;
  CytMatrix local;

  if (placement->node == NULL)
    local = ((CytMount *) placement)->local;
  else if (cyt_placement_is (placement, CYT_NODE_Transform))
    local = transform_matrix ((CytTransformNode *) placement->node);
  else if (cyt_placement_is (placement, CYT_NODE_Billboard))
    local = billboard_matrix ((CytBillboardNode *) placement->node, viewer_within (self, outer));
  else
    {
      placement->world = *outer;
      return;
    }
  placement->world = cyt_matrix_multiply (outer, &local);
}

static void
refresh_instance (CytStage *self, CytPlacement *placement)
{
  const CytShapeNode *shape = (const CytShapeNode *) placement->node;
  CytNode *geometry = cyt_node_resolve (shape->geometry);
  CytMesh *mesh =
    geometry != NULL && geometry->type->trait == CYT_TRAIT_GEOMETRY ? ensure_mesh (geometry) : NULL;

  if (mesh == NULL || mesh->n_indices == 0)
    {
      cyt_stage_give_up_slot (self, placement);
      return;
    }
  if (placement->slot == 0)
    placement->slot = g_array_set_size (self->instances, self->instances->len + 1)->len;

  const CytMatrix *world = &placement->world;
  CytVec3 scale = cyt_node_get_mesh_scale (geometry);
  CytMatrix matrix = { cyt_vec3_scale (world->x, scale.x), cyt_vec3_scale (world->y, scale.y),
                       cyt_vec3_scale (world->z, scale.z), world->origin };

  g_array_index (self->instances, CytInstance, placement->slot - 1) = (CytInstance){
    .matrix = matrix,
    .bounds = cyt_box_transform (mesh->bounds, &matrix),
    .mesh = mesh,
    .surface = ensure_surface (CYT_NODE_AS (Appearance, shape->appearance)),
    .lights = placement->lights,
    .placement = placement,
    .flags = placement->flags,
  };
}

static void
refresh (CytStage *self, CytPlacement *placement)
{
  cyt_stage_mark_clean (self, placement);
  refresh_matrix (self, placement);
  placement->flags = placement->own_flags | placement->parent->flags;
  placement->lights = placement->parent->lights;

  if (cyt_placement_is (placement, CYT_NODE_Shape))
    {
      refresh_instance (self, placement);
      return;
    }
  if (placement->node != NULL && placement->node->type->trait == CYT_TRAIT_LIGHT)
    {
      CytLight *light = &((CytLightPlacement *) placement)->light;

      cyt_light_fill (light, placement->node, &placement->world);
      light->is_on &= !(placement->flags & CYT_PLACEMENT_INVISIBLE);
    }

  if (cyt_placement_is (placement, CYT_NODE_LOD)
      && placement->level != choose_level (self, placement))
    {
      placement->level = choose_level (self, placement);
      placement->children_are_stale = TRUE;
    }
  if (placement->children_are_stale)
    cyt_stage_place_children (self, placement);
  placement->children_are_stale = FALSE;

  for (CytPlacement *fixture = placement->fixtures; fixture != NULL; fixture = fixture->next)
    {
      refresh (self, fixture);
      if (cyt_placement_is (fixture, CYT_NODE_DirectionalLight))
        {
          CytLight *light = &((CytLightPlacement *) fixture)->light;

          light->next = placement->lights;
          placement->lights = light;
        }
    }
  for (CytPlacement *child = placement->children; child != NULL; child = child->next)
    refresh (self, child);
}

static void
take_changes (CytStage *self)
{
  GPtrArray *changed = cyt_scene_get_changed (self->scene);

  /* First, since a surface is filled from its texture's image. */
  for (guint i = 0; i < changed->len; i++)
    if (((CytNode *) changed->pdata[i])->compiled != NULL)
      release_compiled (changed->pdata[i]);

  for (guint i = 0; i < changed->len; i++)
    {
      CytNode *node = changed->pdata[i];
      CytNodeKind kind = node->type->kind;
      gboolean affects_children = node->changes & CYT_CHANGED_CHILDREN || kind == CYT_NODE_Switch
                                  || kind == CYT_NODE_Collision;

      if (kind == CYT_NODE_Appearance && node->compiled != NULL)
        cyt_surface_fill (node->compiled, (CytAppearanceNode *) node);
      for (CytPlacement *use = cyt_node_get_placement (node); use != NULL; use = use->next_use)
        {
          use->children_are_stale |= affects_children;
          cyt_stage_mark_dirty (self, use);
        }

      /* A panorama's textures have no Shape to speak for them. */
      self->has_changed |= kind == CYT_NODE_ImageTexture || node->type->trait == CYT_TRAIT_BINDABLE;
      node->changes = 0;
    }
  g_ptr_array_set_size (changed, 0);
}

static void
follow_viewer (CytStage *self, const CytMatrix *viewer)
{
  if (cyt_vec3_equal (viewer->origin, self->viewer.origin)
      && cyt_vec3_equal (viewer->y, self->viewer.y))
    return;

  self->viewer = *viewer;
  for (guint i = 0; i < self->view_dependent->len; i++)
    {
      CytPlacement *placement = self->view_dependent->pdata[i];

      if (cyt_placement_is (placement, CYT_NODE_Billboard)
          || placement->level != choose_level (self, placement))
        cyt_stage_mark_dirty (self, placement);
    }
}

static gboolean
has_dirty_ancestor (const CytPlacement *placement)
{
  while ((placement = placement->parent) != NULL)
    if (placement->dirty_slot != 0)
      return TRUE;
  return FALSE;
}

/* Returns: whether there was anything to do */
static gboolean
refresh_all (CytStage *self)
{
  take_changes (self);

  gboolean has_changed = self->has_changed || self->dirty->len > 0;

  for (guint i = 0; i < self->dirty->len; i++)
    if (self->dirty->pdata[i] != NULL && !has_dirty_ancestor (self->dirty->pdata[i]))
      refresh (self, self->dirty->pdata[i]);
  g_ptr_array_set_size (self->dirty, 0);
  self->has_changed = FALSE;
  return has_changed;
}

/* A LOD that is used in several places speaks for the first. */
static void
report_levels (CytStage *self)
{
  self->has_new_levels = FALSE;
  cyt_scene_hold (self->scene);
  for (guint i = 0; i < self->view_dependent->len; i++)
    {
      const CytPlacement *placement = self->view_dependent->pdata[i];

      if (cyt_placement_is (placement, CYT_NODE_LOD) && placement->next_use == NULL)
        cyt_lod_report ((CytLODNode *) placement->node, placement->level);
    }
  cyt_scene_release (self->scene);
}

gboolean
cyt_stage_update (CytStage *self, const CytMatrix *viewer)
{
  follow_viewer (self, viewer);

  gboolean has_changed = refresh_all (self);

  if (self->has_new_levels)
    {
      report_levels (self);
      /* Those events may have changed anything. */
      refresh_all (self);
    }

  cyt_environment_fill (&self->environment, self->scene);
  return has_changed;
}

gboolean
cyt_stage_may_show (const CytStage *self, const CytNode *shape, const CytFrustum *view)
{
  for (const CytPlacement *use = cyt_node_get_placement (shape); use != NULL; use = use->next_use)
    if (use->slot != 0
        && cyt_frustum_may_hold (
          view, g_array_index (self->instances, CytInstance, use->slot - 1).bounds))
      return TRUE;
  return FALSE;
}

/* Mounts */

CytMount *
cyt_stage_add_mount (CytStage *self, CytMount *parent)
{
  CytMount *mount = g_new0 (CytMount, 1);

  mount->local = CYT_MATRIX_IDENTITY;
  cyt_placement_attach (&mount->placement, &(parent ?: self->root)->placement);
  cyt_stage_mark_dirty (self, &mount->placement);
  return mount;
}

void
cyt_stage_remove_mount (CytStage *self, CytMount *mount)
{
  cyt_stage_clear_children (self, &mount->placement);
  while (mount->placement.children != NULL)
    cyt_stage_set_parent (self, (CytMount *) mount->placement.children, NULL);

  cyt_stage_mark_clean (self, &mount->placement);
  cyt_placement_detach (&mount->placement);
  self->has_changed = TRUE;
  g_free (mount);
}

void
cyt_stage_set_parent (CytStage *self, CytMount *mount, CytMount *parent)
{
  cyt_placement_detach (&mount->placement);
  cyt_placement_attach (&mount->placement, &(parent ?: self->root)->placement);
  cyt_stage_mark_dirty (self, &mount->placement);
}

void
cyt_stage_set_matrix (CytStage *self, CytMount *mount, const CytMatrix *local)
{
  mount->local = *local;
  cyt_stage_mark_dirty (self, &mount->placement);
}

void
cyt_stage_set_flags (CytStage *self, CytMount *mount, CytPlacementFlags flags)
{
  mount->placement.own_flags = flags;
  cyt_stage_mark_dirty (self, &mount->placement);
}

static void
empty (CytStage *self, CytPlacement *placement)
{
  cyt_stage_clear_children (self, placement);
  placement->children_are_stale = TRUE;
  cyt_stage_mark_dirty (self, placement);
}

void
cyt_stage_set_model (CytStage *self, CytMount *mount, CytModel *model)
{
  empty (self, &mount->placement);
  mount->model = model;
}

void
cyt_stage_forget_inline (CytStage *self, const CytModel *content)
{
  for (CytPlacement *use = cyt_node_get_placement (content->inline_node); use != NULL;
       use = use->next_use)
    empty (self, use);
}

CytStage *
cyt_stage_new (CytScene *scene)
{
  CytStage *self = g_new0 (CytStage, 1);

  self->scene = scene;
  self->instances = g_array_new (FALSE, FALSE, sizeof (CytInstance));
  self->local_lights = g_ptr_array_new ();
  self->regions = g_ptr_array_new ();
  self->sounds = g_ptr_array_new ();
  self->view_dependent = g_ptr_array_new ();
  self->dirty = g_ptr_array_new ();
  self->root = g_new0 (CytMount, 1);
  self->root->local = self->root->placement.world = CYT_MATRIX_IDENTITY;
  cyt_environment_fill (&self->environment, scene);
  return self;
}

void
cyt_stage_free (CytStage *self)
{
  g_warn_if_fail (self->root->placement.children == NULL);

  g_array_unref (self->instances);
  g_ptr_array_unref (self->local_lights);
  g_ptr_array_unref (self->regions);
  g_ptr_array_unref (self->sounds);
  g_ptr_array_unref (self->view_dependent);
  g_ptr_array_unref (self->dirty);
  g_free (self->root);
  g_free (self);
}

CytMatrix
cyt_mount_get_world_matrix (const CytMount *self)
{
  CytMatrix world = self->local;

  while ((self = (const CytMount *) self->placement.parent) != NULL)
    world = cyt_matrix_multiply (&self->local, &world);
  return world;
}

CytMatrix
cyt_node_get_world_matrix (const CytNode *node)
{
  const CytPlacement *placement = cyt_node_get_placement (node);

  return placement != NULL ? placement->world : CYT_MATRIX_IDENTITY;
}
