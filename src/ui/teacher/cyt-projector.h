/* A window for the whole room to read: how to join, and how the class is getting on. It names
 * nobody. */

#pragma once

#include <gtk/gtk.h>

#include "world/class/cyt-classroom.h"

G_BEGIN_DECLS

#define CYT_TYPE_PROJECTOR (cyt_projector_get_type ())
G_DECLARE_FINAL_TYPE (CytProjector, cyt_projector, CYT, PROJECTOR, GtkWindow)

GtkWidget *cyt_projector_new (CytClassroom *classroom);

G_END_DECLS
