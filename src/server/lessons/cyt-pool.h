/* The class's pooled results, as the rows of the Chart that course.json names: for each test, how
 * many students have had each result. No student, sample, claim or verdict is in them. */

#pragma once

#include "server/lessons/cyt-course.h"

G_BEGIN_DECLS

/* Has them worked out again in a few seconds, so that a change says little of who made it. */
void cyt_pool_queue_update (CytCourse *course);

G_END_DECLS
