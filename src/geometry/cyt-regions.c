#include "geometry/cyt-regions.h"

#include "vrml/run/cyt-sensors.h"

static gboolean
senses (const CytPlacement *use, const CytCamera *camera, CytMatrix *viewer)
{
  const CytRegionNode *sensor = (const CytRegionNode *) use->node;
  CytBox box = cyt_box_around (sensor->center, cyt_vec3_scale (sensor->size, 0.5f));
  CytMatrix eye = cyt_camera_get_matrix (camera), inverse;

  if (cyt_vec3_equal (sensor->size, CYT_VEC3_ZERO) || !cyt_matrix_invert (&use->world, &inverse))
    return FALSE;

  *viewer = cyt_matrix_multiply (&inverse, &eye);
  if (use->node->type->kind == CYT_NODE_ProximitySensor)
    return cyt_box_distance (box, viewer->origin) == 0;

  CytFrustum frustum = cyt_camera_get_frustum (camera);

  return cyt_frustum_may_hold (&frustum, cyt_box_transform (box, &use->world));
}

void
cyt_stage_observe_regions (const CytStage *self, const CytCamera *camera)
{
  if (self->regions->len == 0)
    return;

  cyt_scene_hold (self->scene);
  for (guint i = 0; i < self->regions->len; i++)
    {
      const CytPlacement *first = self->regions->pdata[i], *use = first;
      CytMatrix viewer;

      /* A sensor that is used in several places watches them all as one (6.38). */
      if (first != cyt_node_get_placement (first->node))
        continue;
      while (use != NULL && !senses (use, camera, &viewer))
        use = use->next_use;
      cyt_sensor_observe (first->node, use != NULL ? &viewer : NULL);
    }
  cyt_scene_release (self->scene);
}
