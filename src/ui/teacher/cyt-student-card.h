/* One student on the board. It opens a menu of what can be done about them. */

#pragma once

#include <gtk/gtk.h>

#include "world/class/cyt-classroom.h"

G_BEGIN_DECLS

#define CYT_TYPE_STUDENT_CARD (cyt_student_card_get_type ())
G_DECLARE_FINAL_TYPE (CytStudentCard, cyt_student_card, CYT, STUDENT_CARD, GtkMenuButton)

GtkWidget *cyt_student_card_new (CytClassroom *classroom, CytStudent *student);
/* For the minutes, which pass without the student changing. */
void cyt_student_card_refresh (CytStudentCard *self);

G_END_DECLS
