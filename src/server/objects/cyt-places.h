/* Where things are: how far a player can reach, and where they can be. */

#pragma once

#include "server/objects/cyt-object.h"

G_BEGIN_DECLS

/* In radians. Each turn of it falls in the widest gap, as a sunflower's seeds do. */
#define CYT_GOLDEN_ANGLE 2.39996

double cyt_places_get_distance (const double a[3], const double b[3]);
/* Between their origins, in the units of their scene. It is infinite if they are in two scenes. */
double cyt_places_get_separation (const CytObject *a, const CytObject *b);

/* Takes @point from the object's coordinates to its location's. */
void cyt_places_transform (const CytObject *object, double point[3]);
/* Returns: that number of @object, or else of the nearest place around it that has one */
double cyt_places_get_limit (const CytObject *object, const char *name, double fallback);

/* Whether @body is within the "reach" of @object, or else of the nearest place around it. */
gboolean cyt_places_can_reach (const CytObject *body, const CytObject *object);
/* Returns: the "speed" of the place, or of the nearest around it */
double cyt_places_get_speed (const CytObject *place);
/* Brings @position within the "bounds" of @place. Returns: whether it was outside them */
gboolean cyt_places_confine (const CytObject *place, double position[3]);

/* Reads the "position" and "orientation" of @fields. Returns: (nullable): {position, orientation}
 */
CytValue *cyt_pose_from_fields (const CytValue *fields, GError **error);

G_END_DECLS
