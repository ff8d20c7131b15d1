/* The Generic Robot: an object that keeps an interest in its room and in a list of other things,
 * and responds to what is said and done there. */

#pragma once

#include "server/objects/cyt-object.h"

G_BEGIN_DECLS

void cyt_robot_define (CytObject *class);

G_END_DECLS
