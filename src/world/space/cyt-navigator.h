/* Moves the camera as the user asks, within what the NavigationInfo and the walls allow. */

#pragma once

#include "geometry/cyt-stage.h"

G_BEGIN_DECLS

typedef enum
{
  CYT_NAVIGATION_WALK,
  CYT_NAVIGATION_FLY,
  CYT_NAVIGATION_EXAMINE,
  CYT_NAVIGATION_NONE,
} CytNavigationMode;

/* What the held keys ask for, each from -1 to 1. */
typedef struct
{
  CytVec3 move; /* right, up, back */
  CytVec2 turn; /* left, up */
  gboolean is_fast;
} CytIntent;

typedef struct
{
  const CytStage *stage;
  CytNavigationMode mode;
  CytIntent intent;

  /* The user's own: multiples of the world's speed and field of view, and whether there are
   * transitions. */
  float speed_factor, view_factor;
  gboolean glides;

  /* The pose is within the frame: a Viewpoint's parent, or the player's location. */
  CytMatrix frame;
  CytVec3 position;
  CytQuat orientation;
  float field_of_view, aspect;

  /* In a transition, the camera is on its way from here to the pose. */
  CytCamera departure;
  float transition_left; /* seconds */

  CytVec3 pivot; /* for examining, within the frame */
  gboolean has_pivot;
  float fall_speed;
  gboolean is_settling;
  gboolean has_moved; /* by the user's doing; whoever cares clears it */
} CytNavigator;

void cyt_navigator_init (CytNavigator *self, const CytStage *stage);

CytCamera cyt_navigator_get_camera (const CytNavigator *self);
void cyt_navigator_place (CytNavigator *self, CytVec3 position, CytQuat orientation);
/* Likewise, given in world coordinates. It counts as the user's move. */
void cyt_navigator_place_in_world (CytNavigator *self, const CytMatrix *eye);
/* Likewise, within the frame, upright and facing @target. */
void cyt_navigator_look_from (CytNavigator *self, CytVec3 eye, CytVec3 target);
/* Has the camera fly from where it is now to wherever it is placed next. */
void cyt_navigator_begin_transition (CytNavigator *self);

/* Takes the first mode that the bound NavigationInfo names, or @fallback without one. */
void cyt_navigator_choose_mode (CytNavigator *self, CytNavigationMode fallback);
gboolean cyt_navigator_allows (const CytNavigator *self, CytNavigationMode mode);

/* Drags are measured in picture heights, rightward and upward. */
void cyt_navigator_drag (CytNavigator *self, CytVec2 by);
void cyt_navigator_pan (CytNavigator *self, CytVec2 by);
/* Goes forward by clicks of a wheel. */
void cyt_navigator_step (CytNavigator *self, float clicks);

gboolean cyt_navigator_is_moving (const CytNavigator *self);
void cyt_navigator_advance (CytNavigator *self, float seconds);

G_END_DECLS
