/* An entry's plot or snapshot, drawn with cairo for the screen and for paper alike. */

#pragma once

#include <pango/pangocairo.h>

#include "world/panels/cyt-items.h"

G_BEGIN_DECLS

/* Returns: 0 if the entry has no figure */
double cyt_figure_get_height (const CytCard *entry, double width);
/* Draws from 0, 0. Axes and labels take the present source colour, and the font of @context. */
void cyt_figure_draw (const CytCard *entry, cairo_t *cr, PangoContext *context, double width);
/* Returns: (nullable): the plot in words, for those who cannot see it */
char *cyt_figure_describe (const CytCard *entry);

G_END_DECLS
