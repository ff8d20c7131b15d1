/* Getting about without steering: to an object, towards the present goal, and home.
 *
 * Signals:
 *   changed ()   the present goal has, or the object that it has led to
 */

#pragma once

#include "world/session/cyt-session.h"

G_BEGIN_DECLS

#define CYT_TYPE_GUIDE (cyt_guide_get_type ())
G_DECLARE_FINAL_TYPE (CytGuide, cyt_guide, CYT, GUIDE, GObject)

/* @session owns it. */
CytGuide *cyt_guide_new (CytSession *session);

/* Takes the camera to where @object is seen well. Returns: whether there is such a place */
gboolean cyt_guide_go_to (CytGuide *self, CytObjectId object);
/* Flies the camera into @object. Returns: the seconds that it takes, or 0 if motion is reduced */
double cyt_guide_draw_into (CytGuide *self, CytObjectId object);
/* Takes it back again, if it is still where that left it. */
void cyt_guide_release (CytGuide *self);
/* Returns: FALSE if the values are not what #Approach takes */
gboolean cyt_guide_read_approach (CytGuide *self, const CytValue *values);

/* Returns: (transfer none) (nullable): the open goal that the server has marked, or the first */
CytCard *cyt_guide_get_goal (CytGuide *self);
/* Returns: (nullable): the name of what the goal has led to, while it is still in front of us */
const char *cyt_guide_get_destination (CytGuide *self);
/* Uses the destination, if there is one, or else asks to be led towards the present goal.
 * Returns: whether it could do either */
gboolean cyt_guide_proceed (CytGuide *self);

/* Returns: whether the server offers a way home */
gboolean cyt_guide_go_home (CytGuide *self);

G_END_DECLS
