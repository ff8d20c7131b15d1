/* The class that a session is in: the teacher's rules and, for a teacher, the board and the marks.
 *
 * Signals:
 *   rules-changed ()
 *   announced (const char *teacher, const char *text)
 *   changed ()                       for a teacher: the class, or any student
 *   refused (const char *message)    an order has failed
 */

#pragma once

#include "world/class/cyt-student.h"

G_BEGIN_DECLS

#define CYT_TYPE_CLASSROOM (cyt_classroom_get_type ())
G_DECLARE_FINAL_TYPE (CytClassroom, cyt_classroom, CYT, CLASSROOM, GObject)

/* @session owns it. */
CytClassroom *cyt_classroom_new (CytSession *session);
CytSession *cyt_classroom_get_session (CytClassroom *self);

gboolean cyt_classroom_is_teacher (CytClassroom *self);
gboolean cyt_classroom_is_paused (CytClassroom *self);
gboolean cyt_classroom_is_following (CytClassroom *self);
/* Returns: (nullable): why the player may not chat */
const char *cyt_classroom_get_silence (CytClassroom *self);
/* Whether there is a teacher to raise it to. */
gboolean cyt_classroom_has_hand (CytClassroom *self);
gboolean cyt_classroom_is_hand_up (CytClassroom *self);
void cyt_classroom_raise_hand (CytClassroom *self, gboolean is_up);

/* The rest is for a teacher. */

/* Returns: (transfer none) (nullable): a field of #Class */
CytValue *cyt_classroom_get (CytClassroom *self, const char *name);
const char *cyt_classroom_get_text (CytClassroom *self, const char *name);
/* Returns: (transfer none) (nullable): the fields of the lesson that is set */
CytValue *cyt_classroom_get_lesson (CytClassroom *self);
/* Returns: (transfer none): of CytStudent, in the order of their names */
GListModel *cyt_classroom_get_students (CytClassroom *self);
/* Returns: the same, as they are now */
GPtrArray *cyt_classroom_list_students (CytClassroom *self);
/* Returns: (nullable): the slip that most students have made, and in *@count how many */
const char *cyt_classroom_find_commonest_mistake (CytClassroom *self, guint *count);

/* Calls "teach". The values are as for cyt_value_pack(), and begin with the order's name. */
void cyt_classroom_order (CytClassroom *self, const char *format, ...);
/* @roster is {{id, name, heading}, ...}, of any length. */
void cyt_classroom_enrol (CytClassroom *self, const CytValue *roster);

G_END_DECLS
