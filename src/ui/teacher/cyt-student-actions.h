/* What a teacher can do about one student. */

#pragma once

#include <gtk/gtk.h>

#include "world/class/cyt-classroom.h"

G_BEGIN_DECLS

/* Gives @widget and all within it the actions that are named "student.". */
void cyt_student_actions_insert (GtkWidget *widget, CytClassroom *classroom, CytStudent *student);

G_END_DECLS
