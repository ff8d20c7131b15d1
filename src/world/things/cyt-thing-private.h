/* How a stub holds its Thing. */

#pragma once

#include "world/things/cyt-thing.h"

G_BEGIN_DECLS

typedef struct _CytStub CytStub;

CytThing *cyt_thing_new (GType type, CytStub *stub);
/* Takes its geometry out of the scene, and drops the stub's reference. */
void cyt_thing_discard (CytThing *self);

G_END_DECLS
