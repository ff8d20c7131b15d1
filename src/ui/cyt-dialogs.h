/* Questions that do not stop the main loop. Each ends unanswered if its @owner is destroyed. */

#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

/* For what cannot be undone. @verb is the label of the button that goes ahead. */
void cyt_confirm (GtkWidget *owner,
                  const char *question,
                  const char *detail,
                  const char *verb,
                  void (*confirmed) (gpointer user_data),
                  gpointer user_data);

typedef void (*CytFileChosenFunc) (GtkWidget *owner, GFile *file, gpointer user_data);

/* @name is what to offer when saving. Returns: (transfer none): the chooser, to add filters to */
GtkFileChooser *cyt_choose_file (GtkWidget *owner,
                                 const char *title,
                                 GtkFileChooserAction action,
                                 const char *name,
                                 CytFileChosenFunc chosen,
                                 gpointer user_data);

G_END_DECLS
