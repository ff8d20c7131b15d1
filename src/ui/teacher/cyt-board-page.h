/* The teacher's own view of the class at work: a card for each student. */

#pragma once

#include <gtk/gtk.h>

#include "world/class/cyt-classroom.h"

G_BEGIN_DECLS

#define CYT_TYPE_BOARD_PAGE (cyt_board_page_get_type ())
G_DECLARE_FINAL_TYPE (CytBoardPage, cyt_board_page, CYT, BOARD_PAGE, GtkBox)

GtkWidget *cyt_board_page_new (CytClassroom *classroom);

/* Returns: a sentence such as "27 of 30 students are in" */
char *cyt_classroom_describe_attendance (CytClassroom *classroom);
/* Returns: (nullable): the commonest mistake with how many have made it, and no names */
char *cyt_classroom_describe_mistake (CytClassroom *classroom);

G_END_DECLS
