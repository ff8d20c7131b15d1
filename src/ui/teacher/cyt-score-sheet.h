/* One student's points for each item, any of which the teacher can replace, with a note. */

#pragma once

#include <gtk/gtk.h>

#include "world/class/cyt-classroom.h"

G_BEGIN_DECLS

#define CYT_TYPE_SCORE_SHEET (cyt_score_sheet_get_type ())
G_DECLARE_FINAL_TYPE (CytScoreSheet, cyt_score_sheet, CYT, SCORE_SHEET, GtkBox)

GtkWidget *cyt_score_sheet_new (CytClassroom *classroom, CytStudent *student);

G_END_DECLS
