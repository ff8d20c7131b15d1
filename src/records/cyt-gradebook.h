/* Marks, worked out from what the server says of a lesson and a student, and written as CSV.
 * docs/protocol.md gives the fields of both, under #Class and #Student. */

#pragma once

#include "wire/cyt-value.h"

G_BEGIN_DECLS

typedef struct
{
  const char *name, *question; /* to be translated */
  int out_of;
} CytCriterion;

#define CYT_N_CRITERIA 3
extern const CytCriterion cyt_rubric[CYT_N_CRITERIA];

/* Each is NAN where there is no mark: for a student who was absent, for an item that was dropped,
 * and for an explanation that the teacher has yet to mark. */
double cyt_marks_get_item (const CytValue *student, guint item);
/* Of the items together, in proportion if some were dropped. */
double cyt_marks_get_tested (const CytValue *lesson, const CytValue *student);
double cyt_marks_get_written (const CytValue *lesson, const CytValue *student);
double cyt_marks_get_total (const CytValue *lesson, const CytValue *student);

double cyt_marks_get_item_out_of (const CytValue *lesson, guint item);
double cyt_marks_get_out_of (const CytValue *lesson);

typedef enum
{
  CYT_GRADEBOOK_PLAIN,
  CYT_GRADEBOOK_CANVAS,
  CYT_GRADEBOOK_MOODLE,
} CytGradebookForm;

/* @students has a list for each of @lessons, in the same order of students. With no lessons it has
 * one list all the same. */
char *
cyt_gradebook_write (CytGradebookForm form, const CytValue *lessons, const CytValue *students);

G_END_DECLS
