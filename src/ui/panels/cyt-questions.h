/* The widgets for a form's questions. Each writes the user's answer to the form. */

#pragma once

#include <gtk/gtk.h>

#include "world/panels/cyt-form.h"

G_BEGIN_DECLS

GtkWidget *cyt_question_new (CytForm *form, CytPart *part);
/* Returns: (nullable): the widget where the keyboard should enter it */
GtkWidget *cyt_question_get_entrance (GtkWidget *question);

G_END_DECLS
