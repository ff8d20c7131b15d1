/* Small pieces that several widgets use. */

#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

#define CYT_TEMPLATE(name) "/org/cytosol/Cytosol/" name ".ui"

/* Either Enter key. */
gboolean cyt_key_is_enter (guint keyval);

void cyt_widget_add_class (GtkWidget *widget, const char *style_class);

void cyt_widget_set_class (GtkWidget *widget, const char *style_class, gboolean has_it);

/* Returns: a flat button whose @name is its tooltip and what a screen reader says */
GtkWidget *cyt_icon_button_new (const char *icon_name, const char *name);
/* A level bar's own colours would call a small value a warning. */
void cyt_level_bar_use_one_color (GtkLevelBar *bar);

void cyt_container_empty (GtkContainer *container);

/* Shows @text as it is, wrapped to the width that it is given. @style_class may be NULL. */
GtkWidget *cyt_label_new (const char *text, const char *style_class);
/* Likewise, small and dim. */
GtkWidget *cyt_caption_new (const char *text);
/* Hides the label while it has no text. */
void cyt_label_show_text (GtkLabel *label, const char *text);

/* Returns: a row of an icon, a heading over some detail, and room for more. Any may be NULL. */
GtkWidget *cyt_row_new (const char *icon_name, const char *heading, const char *detail);

/* Has a screen reader call it by its first label, and describe it by the others. */
void cyt_container_name_by_content (GtkWidget *container);

/* Names a row's button "@action: @name" to a screen reader and in a tooltip. Returns: @button */
GtkWidget *cyt_button_name (GtkWidget *button, const char *action, const char *name);

/* Gives each scroller in @widget an upright bar that does not fade. It shows that there is more,
 * and beside the view each step of a fade would draw the whole window again. */
void cyt_widget_steady_scrollbars (GtkWidget *widget);
/* Keeps the end in view as the content grows, unless the user has scrolled away from it. */
void cyt_scrolled_window_follow_end (GtkScrolledWindow *window);

/* Until @widget is destroyed. A teacher who walks round the room looks idle to the desktop. */
void cyt_widget_keep_awake (GtkWidget *widget, GtkApplicationInhibitFlags flags);

G_END_DECLS
