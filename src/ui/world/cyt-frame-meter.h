/* What recent frames have cost, for a corner of the view. With G_MESSAGES_DEBUG=cytosol-frames,
 * each frame is also logged. */

#pragma once

#include <gtk/gtk.h>

#include "render/cyt-renderer.h"

G_BEGIN_DECLS

#define CYT_METERED_FRAMES 120

/* Zeroed, it is empty. */
typedef struct
{
  gboolean is_shown;
  float milliseconds[CYT_METERED_FRAMES];
  guint count;
  CytFrameStats stats;
} CytFrameMeter;

void cyt_frame_meter_add (CytFrameMeter *self, gint64 microseconds, CytFrameStats stats);
void cyt_frame_meter_draw (const CytFrameMeter *self, GtkWidget *view, cairo_t *cr);

G_END_DECLS
