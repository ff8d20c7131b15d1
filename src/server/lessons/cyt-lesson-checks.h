/* What a lesson must satisfy beyond the shape of its file. */

#pragma once

#include "server/lessons/cyt-evidence.h"

G_BEGIN_DECLS

/* Turns names into places in the lists, and checks all that the rest of the engine takes for
 * granted. */
gboolean cyt_lesson_link (CytLesson *self, GError **error);

G_END_DECLS
