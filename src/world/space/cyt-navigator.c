#include "world/space/cyt-navigator.h"

#include "geometry/cyt-collision.h"
#include "geometry/cyt-picking.h"
#include "vrml/run/cyt-sensors.h"

#define TURN_SPEED 1.6f /* radians a second */
#define FAST_FACTOR 2.5f
#define SECONDS_PER_CLICK 0.2f
#define TRANSITION_SECONDS 1.0f
#define MAX_PITCH 1.45f
#define WIDEST_VIEW 2.2f
#define ORBIT_PER_HEIGHT 4.0f
#define ZOOM_SPEED 1.0f  /* the distance shrinks by e each second */
#define GRAVITY 6.0f     /* eye heights a second, each second */
#define CLIMB_SPEED 2.0f /* eye heights a second */

static const char *const mode_names[] = { "WALK", "FLY", "EXAMINE", "NONE" };

enum
{
  AVATAR_RADIUS,
  AVATAR_HEIGHT,
  AVATAR_STEP
};

void
cyt_navigator_init (CytNavigator *self, const CytStage *stage)
{
  const CytCamera camera = CYT_CAMERA_DEFAULT;

  *self = (CytNavigator){ .stage = stage,
                          .speed_factor = 1,
                          .view_factor = 1,
                          .glides = TRUE,
                          .frame = CYT_MATRIX_IDENTITY,
                          .position = camera.position,
                          .orientation = camera.orientation,
                          .field_of_view = camera.field_of_view,
                          .aspect = camera.aspect };
}

static const CytNavigationInfoNode *
get_info (const CytNavigator *self)
{
  return CYT_NODE_OR_DEFAULT (NavigationInfo,
                              cyt_scene_get_bound (self->stage->scene, CYT_NODE_NavigationInfo));
}

/* In world units. */
static float
avatar_size (const CytNavigator *self, guint which)
{
  const CytArray *sizes = get_info (self)->avatarSize;

  if (cyt_array_length (sizes) <= which)
    sizes = CYT_NODE_OR_DEFAULT (NavigationInfo, NULL)->avatarSize;
  return MAX (cyt_array_index (sizes, float, which), 0) * cyt_matrix_max_scale (&self->frame);
}

/* Returns: how far to the left, and then up, one must turn to look along @ahead */
static CytVec2
find_bearing (CytVec3 ahead)
{
  return (CytVec2){ atan2f (-ahead.x, -ahead.z), atan2f (ahead.y, hypotf (ahead.x, ahead.z)) };
}

static CytQuat
face (CytVec2 bearing)
{
  return cyt_quat_multiply (cyt_quat_about (CYT_VEC3_UP, bearing.x),
                            cyt_quat_about (CYT_VEC3 (1, 0, 0), bearing.y));
}

/* The shortest turn between two upright views tilts the horizon on the way. So the bearing and
 * whatever roll there is about the line of sight are blended apart. */
static CytQuat
blend_views (CytQuat a, CytQuat b, float share)
{
  CytVec2 from = find_bearing (cyt_quat_apply (a, CYT_VEC3 (0, 0, -1))),
          to = find_bearing (cyt_quat_apply (b, CYT_VEC3 (0, 0, -1)));
  CytQuat roll = cyt_quat_slerp (cyt_quat_multiply (cyt_quat_invert (face (from)), a),
                                 cyt_quat_multiply (cyt_quat_invert (face (to)), b), share);

  return cyt_quat_multiply (
    face ((CytVec2){ from.x + remainderf (to.x - from.x, 2 * CYT_PI) * share,
                     from.y + (to.y - from.y) * share }),
    roll);
}

/* The user cannot widen it past what is still a picture, though a world can. */
static float
get_field_of_view (const CytNavigator *self)
{
  return MIN (self->field_of_view * self->view_factor, MAX (self->field_of_view, WIDEST_VIEW));
}

/* Never faster than hurrying, which is the most that a server allows for. */
static float
get_pace (const CytNavigator *self)
{
  return MIN (self->speed_factor * (self->intent.is_fast ? FAST_FACTOR : 1), FAST_FACTOR);
}

CytCamera
cyt_navigator_get_camera (const CytNavigator *self)
{
  CytCamera camera = { cyt_matrix_apply (&self->frame, self->position),
                       cyt_quat_multiply (cyt_quat_from_matrix (&self->frame), self->orientation),
                       get_field_of_view (self), self->aspect };
  float left = self->transition_left / TRANSITION_SECONDS, back = left * left * (3 - 2 * left);

  if (back == 0)
    return camera;

  camera.position = cyt_vec3_lerp (camera.position, self->departure.position, back);
  camera.orientation = blend_views (camera.orientation, self->departure.orientation, back);
  camera.field_of_view += (self->departure.field_of_view - camera.field_of_view) * back;
  return camera;
}

void
cyt_navigator_place (CytNavigator *self, CytVec3 position, CytQuat orientation)
{
  self->position = position;
  self->orientation = orientation;
  self->has_pivot = self->is_settling = self->has_moved = FALSE;
  self->fall_speed = 0;
}

void
cyt_navigator_place_in_world (CytNavigator *self, const CytMatrix *eye)
{
  CytMatrix local;

  cyt_matrix_invert (&self->frame, &local);
  local = cyt_matrix_multiply (&local, eye);
  cyt_navigator_place (self, local.origin, cyt_quat_from_matrix (&local));
  self->has_moved = TRUE;
}

void
cyt_navigator_look_from (CytNavigator *self, CytVec3 eye, CytVec3 target)
{
  CytVec2 bearing = find_bearing (cyt_vec3_sub (target, eye));

  cyt_navigator_place (self, eye,
                       face ((CytVec2){ bearing.x, CLAMP (bearing.y, -MAX_PITCH, MAX_PITCH) }));
  self->has_moved = TRUE;
}

void
cyt_navigator_begin_transition (CytNavigator *self)
{
  self->departure = cyt_navigator_get_camera (self);
  self->transition_left = self->glides ? TRANSITION_SECONDS : 0;
}

static gboolean
names_type (const CytNavigator *self, guint index, const char *name)
{
  return g_ascii_strcasecmp (cyt_array_index (get_info (self)->type, char *, index), name) == 0;
}

void
cyt_navigator_choose_mode (CytNavigator *self, CytNavigationMode fallback)
{
  self->mode = fallback;
  if (cyt_scene_get_bound (self->stage->scene, CYT_NODE_NavigationInfo) == NULL)
    return;

  for (guint i = cyt_array_length (get_info (self)->type); i-- > 0;)
    for (guint mode = 0; mode < G_N_ELEMENTS (mode_names); mode++)
      if (names_type (self, i, mode_names[mode]))
        self->mode = mode;
}

gboolean
cyt_navigator_allows (const CytNavigator *self, CytNavigationMode mode)
{
  for (guint i = 0; i < cyt_array_length (get_info (self)->type); i++)
    if (names_type (self, i, "ANY") || names_type (self, i, mode_names[mode]))
      return TRUE;
  return mode == self->mode;
}

static CytVec3
into_frame (const CytNavigator *self, CytVec3 point)
{
  CytMatrix inverse;

  cyt_matrix_invert (&self->frame, &inverse);
  return cyt_matrix_apply (&inverse, point);
}

/* Yaw is about the frame's upright, so that the horizon never rolls. */
static void
look (CytNavigator *self, float left, float up)
{
  float height = cyt_quat_apply (self->orientation, CYT_VEC3 (0, 0, -1)).y;
  float pitch = asinf (CLAMP (height, -1, 1));

  up = CLAMP (up, MIN (-MAX_PITCH - pitch, 0), MAX (MAX_PITCH - pitch, 0));
  self->orientation = cyt_quat_multiply (
    cyt_quat_about (CYT_VEC3_UP, left),
    cyt_quat_multiply (self->orientation, cyt_quat_about (CYT_VEC3 (1, 0, 0), up)));
  self->has_moved = TRUE;
}

static float
distance_to_pivot (CytNavigator *self)
{
  if (!self->has_pivot)
    {
      CytBox bounds = cyt_stage_get_bounds (self->stage);

      self->pivot =
        into_frame (self, cyt_box_is_empty (bounds) ? CYT_VEC3_ZERO : cyt_box_center (bounds));
      self->has_pivot = TRUE;
    }
  return cyt_vec3_distance (self->position, self->pivot);
}

static void
orbit (CytNavigator *self, float left, float up)
{
  CytVec3 axis = cyt_quat_apply (self->orientation, CYT_VEC3 (up, left, 0));
  CytQuat turn = cyt_quat_about (axis, cyt_vec3_length (axis));

  distance_to_pivot (self);
  self->position =
    cyt_vec3_add (self->pivot, cyt_quat_apply (turn, cyt_vec3_sub (self->position, self->pivot)));
  self->orientation = cyt_quat_multiply (turn, self->orientation);
  self->has_moved = TRUE;
}

static void
report_collision (CytPlacement *obstacle)
{
  g_autoptr (GPtrArray) groups = g_ptr_array_new ();

  /* Gathered first, since an event may take the placements away. */
  for (; obstacle != NULL && obstacle->node != NULL; obstacle = obstacle->parent)
    if (obstacle->node->type->kind == CYT_NODE_Collision)
      g_ptr_array_add (groups, obstacle->node);
  for (guint i = 0; i < groups->len; i++)
    cyt_collision_report (groups->pdata[i]);
}

/* @motion is right, up and back, in seconds at full speed. */
static void
travel (CytNavigator *self, CytVec3 motion)
{
  self->has_moved = TRUE;
  if (self->mode == CYT_NAVIGATION_EXAMINE)
    {
      motion.z = expm1f (motion.z * ZOOM_SPEED);
      self->position = cyt_vec3_add_scaled (
        self->position, cyt_quat_apply (self->orientation, motion), distance_to_pivot (self));
      return;
    }

  gboolean is_walking = self->mode == CYT_NAVIGATION_WALK;
  CytVec3 right = cyt_quat_apply (self->orientation, CYT_VEC3 (1, 0, 0));
  CytVec3 back = is_walking ? cyt_vec3_normalize (cyt_vec3_cross (right, CYT_VEC3_UP))
                            : cyt_quat_apply (self->orientation, CYT_VEC3 (0, 0, 1));
  const CytMatrix axes = { right, is_walking ? CYT_VEC3_ZERO : CYT_VEC3_UP, back };
  CytVec3 local =
    cyt_vec3_scale (cyt_matrix_apply_vector (&axes, motion), MAX (get_info (self)->speed, 0));
  CytBody body = { avatar_size (self, AVATAR_RADIUS), 0, is_walking };
  CytPlacement *obstacle;

  if (is_walking)
    body.drop =
      MAX (avatar_size (self, AVATAR_HEIGHT) - avatar_size (self, AVATAR_STEP) - body.radius, 0);
  self->position = into_frame (
    self, cyt_stage_slide (self->stage, &body, cyt_matrix_apply (&self->frame, self->position),
                           cyt_matrix_apply_vector (&self->frame, local), &obstacle));
  self->is_settling = is_walking;

  cyt_scene_hold (self->stage->scene);
  report_collision (obstacle);
  cyt_scene_release (self->stage->scene);
}

/* With no ground below there is nowhere to fall to, so the walker keeps their height. */
static void
settle (CytNavigator *self, float seconds)
{
  CytVec3 eye = cyt_matrix_apply (&self->frame, self->position);
  float height = avatar_size (self, AVATAR_HEIGHT);
  CytHit ground;

  self->is_settling = self->mode == CYT_NAVIGATION_WALK && height > 0
                      && cyt_stage_pick (self->stage, (CytRay){ eye, { 0, -1, 0 } }, INFINITY,
                                         CYT_PLACEMENT_INTANGIBLE, &ground)
                      && fabsf (ground.distance - height) > height * 1e-3f;
  self->fall_speed = self->is_settling ? self->fall_speed + GRAVITY * height * seconds : 0;
  if (!self->is_settling)
    return;

  eye.y +=
    CLAMP (height - ground.distance, -self->fall_speed * seconds, CLIMB_SPEED * height * seconds);
  self->position = into_frame (self, eye);
  self->has_moved = TRUE;
}

void
cyt_navigator_drag (CytNavigator *self, CytVec2 by)
{
  /* When looking round, the view turns the way the pointer goes, as a head would. */
  if (self->mode == CYT_NAVIGATION_EXAMINE)
    orbit (self, -by.x * ORBIT_PER_HEIGHT, by.y * ORBIT_PER_HEIGHT);
  else if (self->mode != CYT_NAVIGATION_NONE)
    look (self, -2 * by.x * self->field_of_view, 2 * by.y * self->field_of_view);
}

void
cyt_navigator_pan (CytNavigator *self, CytVec2 by)
{
  float reach =
    self->mode == CYT_NAVIGATION_EXAMINE ? -2 * tanf (get_field_of_view (self) / 2) : -2;

  if (self->mode != CYT_NAVIGATION_NONE)
    travel (self, CYT_VEC3 (by.x * reach, by.y * reach, 0));
}

void
cyt_navigator_step (CytNavigator *self, float clicks)
{
  if (self->mode != CYT_NAVIGATION_NONE)
    travel (self, CYT_VEC3 (0, 0, -clicks * SECONDS_PER_CLICK * self->speed_factor));
}

static gboolean
is_turning (const CytNavigator *self)
{
  return self->intent.turn.x != 0 || self->intent.turn.y != 0;
}

static gboolean
is_steered (const CytNavigator *self)
{
  return self->mode != CYT_NAVIGATION_NONE
         && (self->is_settling || is_turning (self)
             || !cyt_vec3_equal (self->intent.move, CYT_VEC3_ZERO));
}

gboolean
cyt_navigator_is_moving (const CytNavigator *self)
{
  return self->transition_left > 0 || is_steered (self);
}

void
cyt_navigator_advance (CytNavigator *self, float seconds)
{
  const CytIntent *intent = &self->intent;
  float turn = TURN_SPEED * self->speed_factor * seconds;

  self->transition_left = MAX (self->transition_left - seconds, 0);
  if (!is_steered (self))
    return;

  if (is_turning (self))
    (self->mode == CYT_NAVIGATION_EXAMINE ? orbit : look) (self, intent->turn.x * turn,
                                                           intent->turn.y * turn);
  if (!cyt_vec3_equal (intent->move, CYT_VEC3_ZERO))
    travel (self, cyt_vec3_scale (cyt_vec3_normalize (intent->move), get_pace (self) * seconds));
  if (self->is_settling)
    settle (self, seconds);
}
