/* Evidence, judged by elimination in a task's table. */

#pragma once

#include "server/lessons/cyt-lesson.h"

G_BEGIN_DECLS

/* Returns: those of @candidates that agree with what @truth gives in all of @tests */
CytSet cyt_evidence_sift (const CytTask *task, CytSet candidates, guint truth, CytSet tests);

/* Finds at most CYT_MAX_CITED tests of @kit that leave @truth alone among @candidates: with as few
 * as can be outside @done, and then as few in all. Returns: the empty set if there are none */
CytSet cyt_evidence_find_proof (
  const CytTask *task, CytSet candidates, guint truth, CytSet kit, CytSet done);

G_END_DECLS
