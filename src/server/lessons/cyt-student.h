/* A player at work on a lesson: all that shows their attempt in the world and in their panels.
 * Whatever is shown can be worked out again from the attempt. */

#pragma once

#include "server/lessons/cyt-course.h"
#include "server/lessons/cyt-readings.h"
#include "server/players/cyt-player.h"

G_BEGIN_DECLS

/* In place of an item's number, for the goal of seeing the mentor. */
#define CYT_GOAL_MENTOR (-1)

#define CYT_LESSON_WINDOW "lesson"
#define CYT_TUTOR_WINDOW "tutor"

typedef struct
{
  CytCourse *course;
  CytPlayer *player;
  CytAttempt *attempt;
  GPtrArray *markers;     /* for each item, its object or NULL */
  GHashTable *told_goals; /* what the client has, by id */
  guint patience_source;
} CytStudent;

/* Takes up the lesson that they were at, or the course's first. */
CytStudent *cyt_student_new (CytCourse *course, CytPlayer *player);
/* Takes their markers out of the world. */
void cyt_student_withdraw (CytStudent *self);
void cyt_student_free (CytStudent *self);

/* Takes up @lesson as their record has it. */
void cyt_student_begin (CytStudent *self, const CytLesson *lesson);
void cyt_student_close_windows (CytStudent *self);
/* Sends the goals and the shelf, to a client that may have none of them. */
void cyt_student_greet (CytStudent *self);
/* Stores the attempt, and brings the goals and markers up to date. */
void cyt_student_commit (CytStudent *self);

/* Has the room's display, if it has one, show @item, or with NULL its usual state. */
void cyt_student_display (CytStudent *self, const CytItem *item);
/* Takes @fields, and adds the time. */
gboolean cyt_student_record (
  CytStudent *self, const CytItem *item, int run, CytValue *fields, GError **error);

/* Returns: the id that the shelf has for the page with this title */
char *cyt_student_get_page_id (const CytStudent *self, const char *title);

G_END_DECLS
