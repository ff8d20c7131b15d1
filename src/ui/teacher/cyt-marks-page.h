/* Marking: every written answer, with the chosen student's evidence and scores beside them. */

#pragma once

#include <gtk/gtk.h>

#include "world/class/cyt-classroom.h"

G_BEGIN_DECLS

#define CYT_TYPE_MARKS_PAGE (cyt_marks_page_get_type ())
G_DECLARE_FINAL_TYPE (CytMarksPage, cyt_marks_page, CYT, MARKS_PAGE, GtkBox)

GtkWidget *cyt_marks_page_new (CytClassroom *classroom);
/* Puts the focus on the first answer that has no mark. */
void cyt_marks_page_begin (CytMarksPage *self);

G_END_DECLS
