/* What a teacher's tools may ask of the lessons, and do to them. Each works for a player who is
 * away, stores what it changes, and shows the change to a player who is here. */

#pragma once

#include "server/lessons/cyt-student.h"

G_BEGIN_DECLS

/* Returns: (nullable): the lesson with this id, if the world has one */
const CytLesson *cyt_teaching_find_lesson (const CytRealm *realm, const char *id);
/* Returns: a list of what cyt_teaching_describe_lesson() gives, for each lesson that is marked */
CytValue *cyt_teaching_list_lessons (const CytRealm *realm);
/* Makes @lesson the only marked one that anyone may work on. */
void cyt_teaching_assign (CytRealm *realm, const CytLesson *lesson);

/* Returns: {{name, value}, ...} with its "id", "title" and "summary"; its marked "items", each as
 * {title, out of}; and the "prompt" and "written_out_of" of its explanation */
CytValue *cyt_teaching_describe_lesson (const CytLesson *lesson);
/* Returns: (nullable): NULL if they have not begun it. Otherwise it has the same "items", each as
 * {points, out of, is done} with nothing out of one that was dropped; "is_closed"; "last_result"
 * in seconds since 1970, or 0; "written"; "mistakes", in sentences that are the same for the same
 * slip; and the "entry_prefix" that this attempt's lab-book ids begin with. */
CytValue *cyt_teaching_describe_work (const CytPlayer *player, const CytLesson *lesson);

/* Closing refuses further work, and gives the naming points for right claims that are open. */
void cyt_teaching_set_closed (CytPlayer *player, const CytLesson *lesson, gboolean is_closed);
void cyt_teaching_retake (CytPlayer *player, const CytLesson *lesson);
/* Takes away the last case that is not proved. Returns: FALSE if that would leave none */
gboolean cyt_teaching_drop_case (CytPlayer *player, const CytLesson *lesson);

G_END_DECLS
