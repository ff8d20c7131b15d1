/* What sockets need of their space. */

#pragma once

#include "world/space/cyt-space.h"

G_BEGIN_DECLS

/* Returns: seconds on a clock that is never set */
double cyt_space_get_uptime (CytSpace *self);
CytDocument *cyt_space_get_placeholder (CytSpace *self, CytPlaceholder placeholder);
/* Wakes it, and has "arranged" emitted. */
void cyt_space_note_new_model (CytSpace *self);
void cyt_space_add_glider (CytSpace *self, CytSocket *socket);
void cyt_space_forget_socket (CytSpace *self, CytSocket *socket);

G_END_DECLS
