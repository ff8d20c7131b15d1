/* What a page of the Preferences dialog is made of. A row with a @key is bound to that setting,
 * and is insensitive while an administrator has locked it. */

#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

typedef struct
{
  const char *nick;  /* the setting's value */
  const char *label; /* marked with N_() */
} CytChoice;

/* Adds a framed list to @page. @heading may be NULL. */
GtkListBox *cyt_preferences_add_group (GtkBox *page, const char *heading);

/* @title names @control to a screen reader. @detail and @control may be NULL. */
void cyt_preferences_add_row (GtkListBox *group,
                              const char *title,
                              const char *detail,
                              GtkWidget *control);

void cyt_preferences_add_switch (GtkListBox *group,
                                 const char *key,
                                 const char *title,
                                 const char *detail);
/* For a double with a range, which is shown as a percentage. */
void cyt_preferences_add_scale (GtkListBox *group,
                                const char *key,
                                const char *title,
                                const char *detail);
/* For a string or an enumeration. @choices ends with an empty one. */
void cyt_preferences_add_choice (GtkListBox *group,
                                 const char *key,
                                 const char *title,
                                 const char *detail,
                                 const CytChoice *choices);

G_END_DECLS
