/* What the user does, as sensors report it. Everything is in the sensor's own coordinates. */

#pragma once

#include "vrml/run/cyt-scene.h"

G_BEGIN_DECLS

typedef struct
{
  CytVec3 point;
  CytVec3 normal;
  CytVec2 tex_coord;
} CytTouch;

/* An Anchor counts as a sensor here. */
gboolean cyt_node_takes_pointer (const CytNode *node);
/* Whether it is worked by a click, rather than by a drag. */
gboolean cyt_sensor_is_button (const CytNode *sensor);

/* @touch is NULL when the pointer is not over the sensor's geometry. */
void cyt_sensor_hover (CytNode *sensor, const CytTouch *touch);
void cyt_sensor_press (CytNode *sensor, const CytTouch *touch, CytRay bearing);
void cyt_sensor_drag (CytNode *sensor, CytRay bearing);
/* Drags by a few steps, for users who have no pointer. */
void cyt_sensor_nudge (CytNode *sensor, int steps);
void cyt_sensor_release (CytNode *sensor);

/* For a ProximitySensor or a VisibilitySensor. @viewer is NULL when it is outside the region. */
void cyt_sensor_observe (CytNode *sensor, const CytMatrix *viewer);

void cyt_collision_report (CytCollisionNode *node);
void cyt_lod_report (CytLODNode *node, int level);

/* X3D's numbers for the keys that write no character. F1 to F12 are 1 to 12. */
typedef enum
{
  CYT_KEY_NONE,
  CYT_KEY_HOME = 13,
  CYT_KEY_END,
  CYT_KEY_PAGE_UP,
  CYT_KEY_PAGE_DOWN,
  CYT_KEY_UP,
  CYT_KEY_DOWN,
  CYT_KEY_LEFT,
  CYT_KEY_RIGHT,
  /* These have eventOuts of their own. */
  CYT_KEY_SHIFT,
  CYT_KEY_CONTROL,
  CYT_KEY_ALT,
} CytActionKey;

/* Tells every KeySensor of @character or, if that is 0, of @action. */
void
cyt_scene_report_key (CytScene *scene, gunichar character, CytActionKey action, gboolean is_press);

G_END_DECLS
