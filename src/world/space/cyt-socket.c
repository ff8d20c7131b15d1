#include "world/space/cyt-socket.h"

#include "vrml/run/cyt-sensors.h"
#include "world/space/cyt-space-private.h"

/* Poses that come closer together than this are one movement. */
#define STREAM_GAP_SECONDS 0.35
/* Aiming to arrive a little after the next pose is due hides the network's jitter. */
#define STREAM_STRETCH 1.6
#define SHORTEST_GLIDE_SECONDS 0.1
#define LONE_GLIDE_SECONDS 0.45

struct _CytSocket
{
  CytSpace *space;
  CytMount *mount;
  char *name;
  gboolean shows_placeholder;
  CytPlacementFlags flags;
  gboolean is_too_close;

  CytPose pose, from, to;
  double started, duration;
  gboolean is_eased;
};

CytSocket *
cyt_socket_new (CytSpace *space)
{
  CytSocket *self = g_new0 (CytSocket, 1);

  self->space = space;
  self->mount = cyt_stage_add_mount (cyt_space_get_stage (space), NULL);
  self->pose = self->to = CYT_POSE_IDENTITY;
  return self;
}

void
cyt_socket_free (CytSocket *self)
{
  cyt_socket_set_model (self, NULL);
  cyt_space_forget_socket (self->space, self);
  cyt_stage_remove_mount (cyt_space_get_stage (self->space), self->mount);
  g_free (self->name);
  g_free (self);
}

void
cyt_socket_set_name (CytSocket *self, const char *name)
{
  g_free (self->name);
  self->name = g_strdup (name);
}

const char *
cyt_socket_get_name (const CytSocket *self)
{
  return self->name;
}

void
cyt_socket_set_parent (CytSocket *self, CytSocket *parent)
{
  cyt_stage_set_parent (cyt_space_get_stage (self->space), self->mount,
                        parent != NULL ? parent->mount : NULL);
  cyt_space_wake (self->space);
}

gboolean
cyt_socket_holds (const CytSocket *self, const CytSocket *other)
{
  const CytPlacement *placement = &other->mount->placement;

  while (placement != NULL && placement != &self->mount->placement)
    placement = placement->parent;
  return placement != NULL;
}

void
cyt_socket_set_flags (CytSocket *self, CytPlacementFlags flags)
{
  self->flags = flags;
  flags |= self->is_too_close ? CYT_PLACEMENT_INVISIBLE : 0;
  if (flags == self->mount->placement.own_flags)
    return;
  cyt_stage_set_flags (cyt_space_get_stage (self->space), self->mount, flags);
  cyt_space_wake (self->space);
}

void
cyt_socket_avoid (CytSocket *self, CytVec3 camera, float radius)
{
  self->is_too_close =
    cyt_vec3_distance (cyt_socket_get_world_matrix (self).origin, camera) < radius;
  cyt_socket_set_flags (self, self->flags);
}

void
cyt_socket_set_model (CytSocket *self, CytModel *model)
{
  CytModel *previous = self->mount->model;

  self->shows_placeholder = FALSE;
  cyt_stage_set_model (cyt_space_get_stage (self->space), self->mount, model);
  if (previous != NULL)
    cyt_model_free (previous);

  if (model != NULL)
    {
      model->owner = self;
      cyt_scene_add_model (cyt_space_get_scene_now (self->space), model);
    }
  cyt_space_note_new_model (self->space);
}

void
cyt_socket_show_new_roots (CytSocket *self)
{
  cyt_stage_set_model (cyt_space_get_stage (self->space), self->mount, self->mount->model);
}

void
cyt_socket_show_placeholder (CytSocket *self, CytPlaceholder placeholder)
{
  CytModel *model =
    cyt_model_new (cyt_library_new (cyt_space_get_placeholder (self->space, placeholder)), NULL);

  /* There is none once the world has used up its budget. */
  if (model != NULL)
    cyt_stage_prepare_model (model);
  cyt_socket_set_model (self, model);
  self->shows_placeholder = TRUE;
}

CytModel *
cyt_socket_get_model (const CytSocket *self)
{
  return self->shows_placeholder ? NULL : self->mount->model;
}

static void
take_pose (CytSocket *self, CytPose pose)
{
  CytMatrix matrix = cyt_matrix_compose (pose.position, pose.orientation, pose.scale);

  self->pose = pose;
  cyt_stage_set_matrix (cyt_space_get_stage (self->space), self->mount, &matrix);
}

gboolean
cyt_socket_advance (CytSocket *self, double now)
{
  float t = self->duration > 0 ? CLAMP ((now - self->started) / self->duration, 0, 1) : 1;

  if (t == 1)
    {
      take_pose (self, self->to);
      return FALSE;
    }

  if (self->is_eased)
    t = t * (2 - t);
  take_pose (self, (CytPose){ cyt_vec3_lerp (self->from.position, self->to.position, t),
                              cyt_quat_slerp (self->from.orientation, self->to.orientation, t),
                              cyt_vec3_lerp (self->from.scale, self->to.scale, t) });
  return TRUE;
}

void
cyt_socket_glide_to (CytSocket *self, const CytPose *pose)
{
  double now = cyt_space_get_uptime (), gap = now - self->started;

  cyt_socket_advance (self, now);
  self->from = self->pose;
  self->to = *pose;
  self->started = now;
  /* A position and an orientation that come as two updates are no stream. */
  if (gap > 0.005)
    {
      self->is_eased = gap > STREAM_GAP_SECONDS;
      self->duration =
        self->is_eased ? LONE_GLIDE_SECONDS : MAX (gap * STREAM_STRETCH, SHORTEST_GLIDE_SECONDS);
    }
  cyt_space_add_glider (self->space, self);
}

void
cyt_socket_arrive (CytSocket *self)
{
  self->duration = 0;
  take_pose (self, self->to);
  cyt_space_wake (self->space);
}

const CytPose *
cyt_socket_get_pose (const CytSocket *self)
{
  return &self->pose;
}

const CytPose *
cyt_socket_get_goal (const CytSocket *self)
{
  return &self->to;
}

CytMatrix
cyt_socket_get_world_matrix (const CytSocket *self)
{
  return cyt_mount_get_world_matrix (self->mount);
}

CytBox
cyt_socket_get_bounds (const CytSocket *self)
{
  const GArray *instances = cyt_space_get_stage (self->space)->instances;
  CytBox bounds = CYT_BOX_EMPTY;

  for (guint i = 0; i < instances->len; i++)
    for (const CytPlacement *above = g_array_index (instances, CytInstance, i).placement;
         above != NULL; above = above->parent)
      if (above == &self->mount->placement)
        bounds = cyt_box_union (bounds, g_array_index (instances, CytInstance, i).bounds);
  return bounds;
}

static void
collect (const CytModel *model, gboolean (*is_wanted) (const CytNode *node), GPtrArray *nodes)
{
  for (guint i = 0; model != NULL && i < model->nodes->len; i++)
    {
      CytNode *node = model->nodes->pdata[i];

      if (node->type->kind == CYT_NODE_Inline)
        collect (((CytInlineNode *) node)->content, is_wanted, nodes);
      else if (is_wanted (node) && cyt_node_get_placement (node) != NULL)
        g_ptr_array_add (nodes, node);
    }
}

static GPtrArray *
list_placed (CytSocket *self, gboolean (*is_wanted) (const CytNode *node))
{
  GPtrArray *nodes = g_ptr_array_new ();

  cyt_space_update_stage (self->space);
  collect (self->mount->model, is_wanted, nodes);
  return nodes;
}

GPtrArray *
cyt_socket_list_controls (CytSocket *self)
{
  return list_placed (self, cyt_node_takes_pointer);
}

static gboolean
is_described_viewpoint (const CytNode *node)
{
  const char *description =
    node->type->kind == CYT_NODE_Viewpoint ? ((const CytViewpointNode *) node)->description : NULL;

  return description != NULL && description[0] != '\0';
}

GPtrArray *
cyt_socket_list_viewpoints (CytSocket *self)
{
  return list_placed (self, is_described_viewpoint);
}
