/* The class's roll: who is on it, their PINs, and what a teacher is told of each. */

#pragma once

#include "server/class/cyt-class.h"
#include "server/lessons/cyt-teaching.h"

G_BEGIN_DECLS

gboolean cyt_player_is_student (const CytPlayer *player);
/* Returns: the students in the order of their names */
GPtrArray *cyt_roll_list (const CytClass *class);
/* Returns: (nullable): the account with that ID or name, or else the one student who is
 * called that */
CytPlayer *cyt_roll_find (const CytClass *class, const char *name);

/* Adds or renames each of {{id, name, heading}, ...}, or refuses them all. Each who has no PIN gets
 * one in place of any password, since anyone may have made an account under that ID. */
gboolean cyt_roll_enrol (CytClass *class, const CytValue *roster, GError **error);
/* It takes the place of any password. */
void cyt_roll_renew_pin (CytPlayer *student);
gboolean cyt_roll_has_pin (const CytPlayer *student, const char *typed);

/* Returns: (transfer none) (nullable): what the teacher has given */
CytValue *cyt_roll_get_marks (const CytPlayer *student, const CytLesson *lesson);
/* @marks is {{name, value}, ...}, or NULL to clear them. */
void cyt_roll_set_marks (CytPlayer *student, const CytLesson *lesson, CytValue *marks);
/* Returns: the fields of a #Student. @lesson may be NULL. */
CytValue *cyt_roll_describe (CytPlayer *student, const CytLesson *lesson);

G_END_DECLS
