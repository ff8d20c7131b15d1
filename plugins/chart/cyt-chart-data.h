/* A chart's rows, which are {{column, ...}, {cell, ...}, ...} whatever they came from. */

#pragma once

#include <gio/gio.h>

#include "wire/cyt-value.h"

G_BEGIN_DECLS

#define CYT_CHART_MAX_RECORDS 5000

/* Reads JSON, or a table as a spreadsheet saves it. Cells that are numbers become floats, and
 * those that say that a value is missing become "". */
CytValue *cyt_chart_read_file (GBytes *file, GError **error);

/* Returns: a cell as it is to be shown */
char *cyt_chart_format (const CytValue *cell);

/* Sets @error. Returns: NULL */
gpointer cyt_chart_refuse (GError **error, const char *format, ...) G_GNUC_PRINTF (2, 3);

G_END_DECLS
