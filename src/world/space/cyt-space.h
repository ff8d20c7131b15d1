/* A running 3D world, whether from a file or a server: its scene, stage, camera and clock.
 *
 * It keeps itself going on the main loop. A view that draws it calls cyt_space_advance() for
 * each frame, so that motion is in step with the screen.
 *
 * Signals:
 *   changed ()        cyt_space_advance() has work to do, or has done some with no view asking
 *   moved ()          the user has moved the camera
 *   mode-changed ()   the navigation mode, or the choice of modes
 *   arranged ()       a model has come or gone, or a control has been enabled or disabled
 *   link-followed (const char *uri)   by an Anchor or a script, to somewhere outside this world
 *   described (const char *text)      by a script, for a status line
 */

#pragma once

#include "world/media/cyt-mixer.h"
#include "world/space/cyt-loader.h"
#include "world/space/cyt-navigator.h"
#include "world/space/cyt-pointer.h"
#include "world/space/cyt-problem.h"

G_BEGIN_DECLS

#define CYT_TYPE_SPACE (cyt_space_get_type ())
G_DECLARE_FINAL_TYPE (CytSpace, cyt_space, CYT, SPACE, GObject)

CytSpace *cyt_space_new (void);

CytAssets *cyt_space_get_assets (CytSpace *self);
CytLoader *cyt_space_get_loader (CytSpace *self);
CytStage *cyt_space_get_stage (CytSpace *self);
/* Returns: the scene, with its time brought up to the present for the events that you send */
CytScene *cyt_space_get_scene_now (CytSpace *self);
/* Call it before acting on the scene, or a late initialize() could undo the act. It also brings the
 * scene's time up to the present. */
void cyt_space_start_all_scripts (CytSpace *self);
/* Call cyt_space_wake() after changing it. */
CytNavigator *cyt_space_get_navigator (CytSpace *self);
const CytPointer *cyt_space_get_pointer (CytSpace *self);
CytMixer *cyt_space_get_mixer (CytSpace *self);
CytCamera cyt_space_get_camera (CytSpace *self);

/* Returns: (transfer none): a list of CytProblem */
GListModel *cyt_space_get_problems (CytSpace *self);
/* The same @detail is listed once. */
void cyt_space_add_problem (CytSpace *self,
                            gboolean is_serious,
                            const char *sentence,
                            const char *detail);
void cyt_space_clear_problems (CytSpace *self);

/* Time is in seconds since 1970, and runs on from @time. */
void cyt_space_set_time (CytSpace *self, double time);
/* Stops the clock at @time, for pictures that can be made again. */
void cyt_space_freeze_time (CytSpace *self, double time);

/* Keeps the camera's pose within @socket, or with NULL, within the bound Viewpoint's parent. */
void cyt_space_ride (CytSpace *self, CytSocket *socket);
/* Keeps the camera at the pose of @socket, which is beside the player's, until it is given NULL. */
void cyt_space_look_through (CytSpace *self, CytSocket *socket);
/* Hides @socket whenever the camera is all but inside it, for as long as it lasts. A class that
 * goes to one thing stands on one spot. */
void cyt_space_keep_apart (CytSpace *self, CytSocket *socket);
/* Whether the camera rides in @socket, or in something that it holds. */
gboolean cyt_space_is_within (CytSpace *self, const CytSocket *socket);
/* Binds @viewpoint, and has the camera fly there. */
void cyt_space_go_to (CytSpace *self, CytNode *viewpoint);
/* For a world with no NavigationInfo. */
void cyt_space_set_fallback_mode (CytSpace *self, CytNavigationMode mode);
void cyt_space_set_mode (CytSpace *self, CytNavigationMode mode);

/* Keeps up what is off the screen too, for pictures from another camera. */
void cyt_space_see_everything (CytSpace *self);

void cyt_space_wake (CytSpace *self);
/* Runs timers, glides, navigation and sensors up to the present, and updates the stage.
 * Returns: whether the picture has changed since the last call */
gboolean cyt_space_advance (CytSpace *self);
gboolean cyt_space_is_animating (CytSpace *self);
/* Updates the stage alone, as is needed before reading it. */
void cyt_space_update_stage (CytSpace *self);

/* Points run from -1, -1 at the bottom left to 1, 1. NULL is outside the view. */
void cyt_space_move_pointer (CytSpace *self, const CytVec2 *point);
/* Returns: whether a sensor took the press */
gboolean cyt_space_press_pointer (CytSpace *self, CytVec2 point);
void cyt_space_release_pointer (CytSpace *self);

G_END_DECLS
