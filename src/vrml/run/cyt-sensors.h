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

G_END_DECLS
