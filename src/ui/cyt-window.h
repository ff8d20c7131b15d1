/* The main window. It owns the one session or local world, and goes between the pages. */

#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

#define CYT_TYPE_WINDOW (cyt_window_get_type ())
G_DECLARE_FINAL_TYPE (CytWindow, cyt_window, CYT, WINDOW, GtkApplicationWindow)

CytWindow *cyt_window_new (GtkApplication *application);

/* @target is a file or a server's URL, as on the command line. */
void cyt_window_go_to (CytWindow *self, const char *target);

G_END_DECLS
