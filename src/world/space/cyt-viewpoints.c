/* The camera and the Viewpoints (6.53). */

#include <string.h>

#include "world/space/cyt-space-private.h"

static gboolean
has_new_pose (const CytViewpointNode *viewpoint, const CytViewpointNode *before)
{
  return !cyt_vec3_equal (viewpoint->position, before->position)
         || !cyt_vec3_equal (viewpoint->orientation.axis, before->orientation.axis)
         || viewpoint->orientation.angle != before->orientation.angle;
}

void
cyt_space_follow_viewpoint (CytSpace *self)
{
  CytNavigator *navigator = &self->navigator;
  const CytNode *bound = cyt_scene_get_bound (self->scene, CYT_NODE_Viewpoint);
  const CytViewpointNode *viewpoint = CYT_NODE_OR_DEFAULT (Viewpoint, bound);
  CytMatrix parent = cyt_node_get_world_matrix (bound);
  CytMatrix eye = cyt_matrix_rigid (navigator->position, navigator->orientation);
  gboolean is_first = self->followed.node.type == NULL;
  gboolean jumps = bound != NULL
                   && (self->viewpoint_is_new ? viewpoint->jump || is_first
                                              : has_new_pose (viewpoint, &self->followed));

  if (jumps)
    eye = cyt_matrix_rigid (viewpoint->position, cyt_quat_from_rotation (viewpoint->orientation));
  eye = cyt_matrix_multiply (jumps ? &parent : &navigator->frame, &eye);

  navigator->frame = self->ridden != NULL ? cyt_socket_get_world_matrix (self->ridden) : parent;
  if (jumps && self->ridden == NULL)
    cyt_navigator_place (navigator, viewpoint->position,
                         cyt_quat_from_rotation (viewpoint->orientation));
  else if (jumps || (self->viewpoint_is_new && self->ridden == NULL))
    cyt_navigator_place_in_world (navigator, &eye);

  if (bound != NULL)
    {
      navigator->field_of_view = viewpoint->fieldOfView > 0 && viewpoint->fieldOfView < CYT_PI
                                   ? viewpoint->fieldOfView
                                   : CYT_DEFAULT_FIELD_OF_VIEW;
      self->followed = *viewpoint;
    }
  self->viewpoint_is_new = FALSE;
}

void
cyt_space_go_to (CytSpace *self, CytNode *viewpoint)
{
  const gboolean bind = TRUE;

  cyt_navigator_begin_transition (&self->navigator);
  self->viewpoint_is_new = TRUE;
  cyt_space_wake (self);
  cyt_node_send (
    viewpoint,
    cyt_node_type_find_field (viewpoint->type, "set_bind", strlen ("set_bind"), CYT_ACCESS_IN),
    &bind);
}
