/* One student's written answer, with a box for each part of the rubric. A digit fills a box and
 * goes on to the next, so that a class can be marked from the number keys alone.
 *
 * Signals:
 *   leaving (int direction)   for the next student, or with -1 the one before
 */

#pragma once

#include <gtk/gtk.h>

#include "world/class/cyt-classroom.h"

G_BEGIN_DECLS

#define CYT_TYPE_ANSWER_ROW (cyt_answer_row_get_type ())
G_DECLARE_FINAL_TYPE (CytAnswerRow, cyt_answer_row, CYT, ANSWER_ROW, GtkListBoxRow)

GtkWidget *cyt_answer_row_new (CytClassroom *classroom, CytStudent *student);
CytStudent *cyt_answer_row_get_student (CytAnswerRow *self);
/* Returns: FALSE if there is nothing to mark */
gboolean cyt_answer_row_begin_marking (CytAnswerRow *self);

G_END_DECLS
