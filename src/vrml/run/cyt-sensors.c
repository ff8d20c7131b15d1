#include "vrml/run/cyt-sensors.h"

#include "vrml/run/cyt-scene-private.h"

#define NUDGE_ANGLE (CYT_PI / 12)
#define NUDGES_ACROSS_RANGE 10
#define NUDGE_DISTANCE 0.1f

/* The drag sensors begin with the same fields. */
typedef CytSphereSensorNode DragSensor;

static CytScene *
begin_events (CytNode *sensor)
{
  cyt_scene_hold (sensor->model->scene);
  return sensor->model->scene;
}

/* A minimum above the maximum means no limit. */
static float
limit (float value, float minimum, float maximum)
{
  return minimum <= maximum ? CLAMP (value, minimum, maximum) : value;
}

gboolean
cyt_node_takes_pointer (const CytNode *node)
{
  return node->type->kind == CYT_NODE_Anchor
         || (node->type->trait == CYT_TRAIT_POINTING && ((const CytPointingNode *) node)->enabled);
}

gboolean
cyt_sensor_is_button (const CytNode *sensor)
{
  return sensor->type->kind == CYT_NODE_TouchSensor || sensor->type->kind == CYT_NODE_Anchor;
}

void
cyt_sensor_hover (CytNode *sensor, const CytTouch *touch)
{
  CytTouchSensorNode *self = CYT_NODE_AS (TouchSensor, sensor);

  if (sensor->type->kind == CYT_NODE_Anchor)
    ((CytAnchorNode *) sensor)->is_over = touch != NULL;

  if (self == NULL)
    return;

  CytScene *scene = begin_events (sensor);

  if (self->isOver != (touch != NULL))
    CYT_EMIT (self, isOver, touch != NULL);
  if (touch != NULL)
    {
      CYT_EMIT (self, hitPoint_changed, touch->point);
      CYT_EMIT (self, hitNormal_changed, touch->normal);
      CYT_EMIT (self, hitTexCoord_changed, touch->tex_coord);
    }
  cyt_scene_release (scene);
}

void
cyt_sensor_press (CytNode *sensor, const CytTouch *touch, CytRay bearing)
{
  if (sensor->type->kind == CYT_NODE_Anchor)
    return;

  CytScene *scene = begin_events (sensor);
  CytPlaneSensorNode *plane = CYT_NODE_AS (PlaneSensor, sensor);
  CytCylinderSensorNode *cylinder = CYT_NODE_AS (CylinderSensor, sensor);
  CytSphereSensorNode *sphere = CYT_NODE_AS (SphereSensor, sensor);

  /* The outputs start at the offset, so that a click with no drag leaves it as it was. */
  if (plane != NULL)
    plane->translation_changed = plane->offset;
  if (sphere != NULL)
    sphere->rotation_changed = sphere->offset;
  if (cylinder != NULL)
    {
      cylinder->rotation_changed = (CytRotation){ CYT_VEC3_UP, cylinder->offset };
      cylinder->turned = 0;
      cylinder->as_disk =
        fabsf (cyt_vec3_normalize (bearing.direction).y) > cosf (cylinder->diskAngle);
    }
  if (sensor->type->kind != CYT_NODE_TouchSensor)
    ((DragSensor *) sensor)->grabbed = touch->point;

  CYT_EMIT ((CytPointingNode *) sensor, isActive, TRUE);
  cyt_scene_release (scene);
}

static gboolean
meet_plane (CytRay ray, CytVec3 normal, CytVec3 through, CytVec3 *point)
{
  float t = cyt_vec3_dot (cyt_vec3_sub (through, ray.origin), normal)
            / cyt_vec3_dot (ray.direction, normal);

  *point = cyt_ray_at (ray, t);
  return isfinite (t) && t > 0;
}

/* Returns: the distance along @ray to the sphere about the origin or, past its rim, to the nearest
 * point */
static float
meet_sphere (CytRay ray, float radius)
{
  float speed = cyt_vec3_dot (ray.direction, ray.direction);

  if (speed == 0)
    return 0;

  float nearest = -cyt_vec3_dot (ray.origin, ray.direction) / speed;
  float miss = cyt_vec3_length (cyt_ray_at (ray, nearest));
  float half_chord = sqrtf (fmaxf (0, radius * radius - miss * miss) / speed);

  return nearest > half_chord ? nearest - half_chord : nearest + half_chord;
}

static CytVec3
flatten (CytVec3 v)
{
  return CYT_VEC3 (v.x, 0, v.z);
}

static void
slide (CytPlaneSensorNode *self, CytVec3 by)
{
  CytVec3 moved = cyt_vec3_add (self->offset, by);

  CYT_EMIT (self, translation_changed,
            CYT_VEC3 (limit (moved.x, self->minPosition.x, self->maxPosition.x),
                      limit (moved.y, self->minPosition.y, self->maxPosition.y), self->offset.z));
}

static void
turn (CytCylinderSensorNode *self, float by)
{
  CytRotation rotation = { CYT_VEC3_UP, limit (self->offset + by, self->minAngle, self->maxAngle) };

  CYT_EMIT (self, rotation_changed, rotation);
}

static void
roll (CytSphereSensorNode *self, CytQuat by)
{
  CYT_EMIT (self, rotation_changed,
            cyt_quat_to_rotation (cyt_quat_multiply (by, cyt_quat_from_rotation (self->offset))));
}

static void
drag_plane (CytPlaneSensorNode *self, CytRay bearing)
{
  CytVec3 point;

  if (!meet_plane (bearing, CYT_VEC3 (0, 0, 1), self->grabbed, &point))
    return;
  CYT_EMIT (self, trackPoint_changed, point);
  slide (self, cyt_vec3_sub (point, self->grabbed));
}

static void
drag_cylinder (CytCylinderSensorNode *self, CytRay bearing)
{
  CytRay from_above = { flatten (bearing.origin), flatten (bearing.direction) };
  CytVec3 point =
    cyt_ray_at (bearing, meet_sphere (from_above, cyt_vec3_length (flatten (self->grabbed))));

  if (self->as_disk && !meet_plane (bearing, CYT_VEC3_UP, self->grabbed, &point))
    return;

  /* Counted from the last position, so that it can go round more than once. */
  float angle = atan2f (point.x, point.z) - atan2f (self->grabbed.x, self->grabbed.z);

  self->turned += remainderf (angle - self->turned, 2 * CYT_PI);
  CYT_EMIT (self, trackPoint_changed, point);
  turn (self, self->turned);
}

static void
drag_sphere (CytSphereSensorNode *self, CytRay bearing)
{
  CytVec3 point = cyt_ray_at (bearing, meet_sphere (bearing, cyt_vec3_length (self->grabbed)));

  CYT_EMIT (self, trackPoint_changed, point);
  roll (self, cyt_quat_between (self->grabbed, point));
}

void
cyt_sensor_drag (CytNode *sensor, CytRay bearing)
{
  if (!cyt_node_takes_pointer (sensor))
    return;

  CytScene *scene = begin_events (sensor);

  if (sensor->type->kind == CYT_NODE_PlaneSensor)
    drag_plane ((CytPlaneSensorNode *) sensor, bearing);
  else if (sensor->type->kind == CYT_NODE_CylinderSensor)
    drag_cylinder ((CytCylinderSensorNode *) sensor, bearing);
  else if (sensor->type->kind == CYT_NODE_SphereSensor)
    drag_sphere ((CytSphereSensorNode *) sensor, bearing);
  cyt_scene_release (scene);
}

void
cyt_sensor_release (CytNode *sensor)
{
  CytScene *scene = begin_events (sensor);
  CytTouchSensorNode *touch = CYT_NODE_AS (TouchSensor, sensor);
  CytPlaneSensorNode *plane = CYT_NODE_AS (PlaneSensor, sensor);
  CytCylinderSensorNode *cylinder = CYT_NODE_AS (CylinderSensor, sensor);
  CytSphereSensorNode *sphere = CYT_NODE_AS (SphereSensor, sensor);

  const CytAnchorNode *anchor = CYT_NODE_AS (Anchor, sensor);

  if (anchor == NULL)
    CYT_EMIT ((CytPointingNode *) sensor, isActive, FALSE);
  else if (anchor->is_over)
    scene->host->follow (sensor, anchor->url, scene->user_data);
  if (touch != NULL && touch->isOver && touch->enabled)
    CYT_EMIT (touch, touchTime, scene->time);
  if (plane != NULL && plane->autoOffset)
    CYT_EMIT (plane, offset, plane->translation_changed);
  if (cylinder != NULL && cylinder->autoOffset)
    CYT_EMIT (cylinder, offset, cylinder->rotation_changed.angle);
  if (sphere != NULL && sphere->autoOffset)
    CYT_EMIT (sphere, offset, sphere->rotation_changed);
  cyt_scene_release (scene);
}

static CytVec3
plane_step (const CytPlaneSensorNode *self)
{
  float across = self->maxPosition.x - self->minPosition.x,
        up = self->maxPosition.y - self->minPosition.y;
  float range = across != 0 ? across : up;
  float step = range > 0 ? range / NUDGES_ACROSS_RANGE : NUDGE_DISTANCE;

  return across != 0 ? CYT_VEC3 (step, 0, 0) : CYT_VEC3 (0, step, 0);
}

void
cyt_sensor_nudge (CytNode *sensor, int steps)
{
  CytPlaneSensorNode *plane = CYT_NODE_AS (PlaneSensor, sensor);
  CytScene *scene = begin_events (sensor);

  /* A step forward is clockwise, as on a volume knob. */
  if (plane != NULL)
    slide (plane, cyt_vec3_scale (plane_step (plane), steps));
  else if (sensor->type->kind == CYT_NODE_CylinderSensor)
    turn ((CytCylinderSensorNode *) sensor, -steps * NUDGE_ANGLE);
  else
    roll ((CytSphereSensorNode *) sensor, cyt_quat_about (CYT_VEC3_UP, -steps * NUDGE_ANGLE));
  cyt_scene_release (scene);
}

void
cyt_sensor_observe (CytNode *sensor, const CytMatrix *viewer)
{
  CytRegionNode *self = (CytRegionNode *) sensor;
  CytProximitySensorNode *proximity = CYT_NODE_AS (ProximitySensor, sensor);
  gboolean entered = viewer != NULL && !self->isActive;

  if (!self->enabled || (viewer == NULL && !self->isActive))
    return;

  CytScene *scene = begin_events (sensor);

  if (entered)
    CYT_EMIT (self, enterTime, scene->time);
  if (viewer == NULL)
    CYT_EMIT (self, exitTime, scene->time);
  if (entered || viewer == NULL)
    CYT_EMIT (self, isActive, entered);

  if (proximity != NULL && viewer != NULL)
    {
      CytRotation orientation = cyt_quat_to_rotation (cyt_quat_from_matrix (viewer));

      if (entered || !cyt_vec3_equal (viewer->origin, proximity->position_changed))
        CYT_EMIT (proximity, position_changed, viewer->origin);
      if (entered || orientation.angle != proximity->orientation_changed.angle
          || !cyt_vec3_equal (orientation.axis, proximity->orientation_changed.axis))
        CYT_EMIT (proximity, orientation_changed, orientation);
    }
  cyt_scene_release (scene);
}

void
cyt_lod_report (CytLODNode *node, int level)
{
  CytScene *scene = begin_events (&node->node);

  if (!node->has_told_level || node->level_changed != level)
    CYT_EMIT (node, level_changed, level);
  node->has_told_level = TRUE;
  cyt_scene_release (scene);
}

static void
report_key (CytKeySensorNode *self, gunichar character, CytActionKey action, gboolean is_press)
{
  gboolean *const modifiers[] = { &self->shiftKey, &self->controlKey, &self->altKey };
  char **text = is_press ? &self->keyPress : &self->keyRelease;
  char bytes[8];

  if (character != 0)
    {
      cyt_field_clear (CYT_SFString, text);
      *text = g_ref_string_new_len (bytes, g_unichar_to_utf8 (character, bytes));
      cyt_node_emit (&self->node, text);
    }
  else if (action >= CYT_KEY_SHIFT)
    {
      *modifiers[action - CYT_KEY_SHIFT] = is_press;
      cyt_node_emit (&self->node, modifiers[action - CYT_KEY_SHIFT]);
    }
  else if (is_press)
    CYT_EMIT (self, actionKeyPress, action);
  else
    CYT_EMIT (self, actionKeyRelease, action);

  if (self->isActive != is_press)
    CYT_EMIT (self, isActive, is_press);
}

void
cyt_scene_report_key (CytScene *scene, gunichar character, CytActionKey action, gboolean is_press)
{
  if (scene->key_sensors->len == 0 || (character == 0 && action == CYT_KEY_NONE))
    return;

  cyt_scene_hold (scene);
  for (guint i = 0; i < scene->key_sensors->len; i++)
    if (((CytKeySensorNode *) scene->key_sensors->pdata[i])->enabled)
      report_key (scene->key_sensors->pdata[i], character, action, is_press);
  cyt_scene_release (scene);
}

void
cyt_collision_report (CytCollisionNode *node)
{
  CytScene *scene = begin_events (&node->node);

  CYT_EMIT (node, collideTime, scene->time);
  cyt_scene_release (scene);
}
