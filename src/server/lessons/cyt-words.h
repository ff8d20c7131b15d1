/* Parts of a lesson, put into words. */

#pragma once

#include "server/lessons/cyt-lesson.h"

G_BEGIN_DECLS

char *cyt_words_join (const GPtrArray *texts, const char *separator);
/* Returns: the names of those of @records that are in @set */
char *cyt_words_for_names (const GPtrArray *records, CytSet set);
/* Returns: each of @tests, with what @candidate gives in it */
char *cyt_words_for_results (const CytTask *task, guint candidate, CytSet tests);

G_END_DECLS
