/* A world with its class around it. A teacher has a bar of controls and three more pages. A student
 * has announcements, and a cover over the world while it is paused. Its one child is the world
 * page.
 */

#pragma once

#include <gtk/gtk.h>

#include "world/class/cyt-classroom.h"

G_BEGIN_DECLS

#define CYT_TYPE_CLASS_PAGE (cyt_class_page_get_type ())
G_DECLARE_FINAL_TYPE (CytClassPage, cyt_class_page, CYT, CLASS_PAGE, GtkBox)

/* @classroom may be NULL. It is borrowed until the next call. */
void cyt_class_page_set_classroom (CytClassPage *self, CytClassroom *classroom);
/* Returns: (transfer none): the actions that are named "class.", for the window to have */
GActionGroup *cyt_class_page_get_actions (CytClassPage *self);
/* Has the world in sight, unless it is paused. Its property "shows-world" says whether it is. */
void cyt_class_page_show_world (CytClassPage *self);

G_END_DECLS
