/* The header bar's controls for a world: how to move, where to go, and the list of problems. */

#pragma once

#include <gtk/gtk.h>

#include "world/space/cyt-local-world.h"

G_BEGIN_DECLS

#define CYT_TYPE_WORLD_TOOLS (cyt_world_tools_get_type ())
G_DECLARE_FINAL_TYPE (CytWorldTools, cyt_world_tools, CYT, WORLD_TOOLS, GtkBox)

/* @local_world is NULL for a server's space. Both are borrowed until the next call. */
void cyt_world_tools_set_space (CytWorldTools *self, CytSpace *space, CytLocalWorld *local_world);

void cyt_world_tools_go_to_next_viewpoint (CytWorldTools *self);

G_END_DECLS
