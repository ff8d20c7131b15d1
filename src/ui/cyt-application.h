#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

#define CYT_TYPE_APPLICATION (cyt_application_get_type ())
G_DECLARE_FINAL_TYPE (CytApplication, cyt_application, CYT, APPLICATION, GtkApplication)

/* @target is a file, a server's URL, or NULL for the start page. */
CytApplication *cyt_application_new (const char *target);

G_END_DECLS
