/* Draws a space, and gives it the keyboard and the pointer. It draws only when something changes.
 *
 * Signals:
 *   hovered (const char *name, CytTarget target)   @name is NULL over nothing
 *   failed (const char *cause)                     there is no usable OpenGL
 */

#pragma once

#include <gtk/gtk.h>

#include "world/space/cyt-space.h"

G_BEGIN_DECLS

#define CYT_TYPE_VIEW (cyt_view_get_type ())
G_DECLARE_FINAL_TYPE (CytView, cyt_view, CYT, VIEW, GtkGLArea)

/* @space may be NULL. */
void cyt_view_set_space (CytView *self, CytSpace *space);

/* It does at first. Without, every drag looks around, and no hover says what a click would do. */
void cyt_view_set_presses_sensors (CytView *self, gboolean presses_sensors);

/* Returns: a pixel of the view, as a space takes it */
CytVec2 cyt_view_to_picture (CytView *self, double x, double y);

/* It must be drawable. Returns: (transfer full) */
GdkPixbuf *cyt_view_take_picture (CytView *self);

G_END_DECLS
