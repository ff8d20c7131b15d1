/* The built-in classes, from which a world's objects descend. */

#pragma once

#include "server/objects/cyt-object.h"

G_BEGIN_DECLS

/* Returns: CytObjects by name */
GHashTable *cyt_classes_new (void);

G_END_DECLS
