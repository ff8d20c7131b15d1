/* The sensors that watch where the viewer is and what it can see. */

#pragma once

#include "geometry/cyt-stage.h"

G_BEGIN_DECLS

/* Tells each ProximitySensor and VisibilitySensor of the camera, in one cascade. */
void cyt_stage_observe_regions (const CytStage *self, const CytCamera *camera);

G_END_DECLS
