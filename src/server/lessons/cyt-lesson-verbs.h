/* The verbs by which a player does a lesson, and those by which the lesson follows the player. */

#pragma once

#include "server/lessons/cyt-student.h"

G_BEGIN_DECLS

void cyt_lesson_verbs_define (CytCourse *course);

G_END_DECLS
