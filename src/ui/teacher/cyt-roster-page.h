/* Getting a class ready: its name, its lesson and its students. */

#pragma once

#include <gtk/gtk.h>

#include "world/class/cyt-classroom.h"

G_BEGIN_DECLS

#define CYT_TYPE_ROSTER_PAGE (cyt_roster_page_get_type ())
G_DECLARE_FINAL_TYPE (CytRosterPage, cyt_roster_page, CYT, ROSTER_PAGE, GtkBox)

/* Destroy it before @classroom ends, as with each of a teacher's pages. */
GtkWidget *cyt_roster_page_new (CytClassroom *classroom);

G_END_DECLS
