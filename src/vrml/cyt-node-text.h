/* Nodes back to VRML text. */

#pragma once

#include "vrml/cyt-node.h"

G_BEGIN_DECLS

/* Returns: text that would make @self again, routes aside, or "Type { }" if that is too much text
 * (C.6.6) */
char *cyt_node_to_string (const CytNode *self);

G_END_DECLS
