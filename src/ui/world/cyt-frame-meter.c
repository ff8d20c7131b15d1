#include "config.h"

#include "ui/world/cyt-frame-meter.h"

#include <glib/gi18n.h>

#define LOG_DOMAIN "cytosol-frames"
#define PADDING 8

void
cyt_frame_meter_add (CytFrameMeter *self, gint64 microseconds, CytFrameStats stats)
{
  self->milliseconds[self->count++ % CYT_METERED_FRAMES] = microseconds / 1e3;
  self->stats = stats;
  if (!g_log_writer_default_would_drop (G_LOG_LEVEL_DEBUG, LOG_DOMAIN))
    g_log (LOG_DOMAIN, G_LOG_LEVEL_DEBUG,
           "frame at %" G_GINT64_FORMAT " took %" G_GINT64_FORMAT
           " draws %u triangles %" G_GUINT64_FORMAT " of %" G_GUINT64_FORMAT,
           g_get_monotonic_time (), microseconds, stats.draws, stats.primitives,
           stats.primitives_in_view);
}

static char *
describe (const CytFrameMeter *self)
{
  guint count = MIN (self->count, CYT_METERED_FRAMES);
  float sum = 0, slowest = 0;

  for (guint i = 0; i < count; i++)
    {
      sum += self->milliseconds[i];
      slowest = MAX (slowest, self->milliseconds[i]);
    }
  return g_strdup_printf (
    _ ("Frame: %.1f ms, slowest %.1f ms\nDraws: %u\nTriangles: %.0f of %.0f in view"),
    sum / MAX (count, 1), slowest, self->stats.draws, (double) self->stats.primitives,
    (double) self->stats.primitives_in_view);
}

void
cyt_frame_meter_draw (const CytFrameMeter *self, GtkWidget *view, cairo_t *cr)
{
  if (!self->is_shown)
    return;

  g_autofree char *text = describe (self);
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (view, text);
  int width, height;

  pango_layout_get_pixel_size (layout, &width, &height);
  cairo_save (cr);
  cairo_translate (cr, 0, gtk_widget_get_allocated_height (view) - height - 2 * PADDING);
  cairo_rectangle (cr, 0, 0, width + 2 * PADDING, height + 2 * PADDING);
  cairo_clip (cr);
  /* Otherwise GDK takes this corner to be GL's alone. */
  gdk_window_mark_paint_from_clip (gtk_widget_get_window (view), cr);
  cairo_set_source_rgb (cr, 0.1, 0.1, 0.1);
  cairo_paint (cr);
  cairo_move_to (cr, PADDING, PADDING);
  cairo_set_source_rgb (cr, 1, 1, 1);
  pango_cairo_show_layout (cr, layout);
  cairo_restore (cr);
}
