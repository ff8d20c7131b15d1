/* The builders' classes. Their models are in data/kit, which every world serves as "kit/". */

#pragma once

#include "server/objects/cyt-object.h"

G_BEGIN_DECLS

void cyt_kit_define (GHashTable *classes);

G_END_DECLS
