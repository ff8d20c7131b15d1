/* Gives a space the user's speed, field of view and choices about motion. */

#pragma once

#include "world/space/cyt-space.h"

G_BEGIN_DECLS

/* Now, and whenever they change, for as long as @space lasts. */
void cyt_comfort_apply (CytSpace *space);

G_END_DECLS
