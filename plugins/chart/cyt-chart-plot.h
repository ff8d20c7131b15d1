/* Rows laid out as marks between three axes. Any thread may make a plot, and it never changes. */

#pragma once

#include "chart/cyt-chart-data.h"

G_BEGIN_DECLS

/* Y is the height. */
enum
{
  CYT_CHART_X,
  CYT_CHART_Y,
  CYT_CHART_Z,
  CYT_CHART_N_AXES
};

typedef enum
{
  CYT_CHART_BARS,
  CYT_CHART_SCATTER,
  CYT_CHART_SURFACE,
} CytChartStyle;

typedef struct
{
  char *label;
  double at;
} CytChartTick;

typedef struct
{
  char *title; /* NULL if no column is on it */
  guint column;
  double start, length; /* in the object's coordinates */
  GArray *ticks;

  /* It has either slots, one for each different cell, or a scale. */
  GPtrArray *slots;
  double least, most;
} CytChartAxis;

typedef struct
{
  guint row;
  double centre[CYT_CHART_N_AXES], half_size[CYT_CHART_N_AXES];
  guint slot[CYT_CHART_N_AXES]; /* on the axes that have slots, and for a surface its place in the
                                   grid */
} CytChartMark;

typedef struct
{
  CytChartStyle style;
  CytValue *rows;
  CytChartAxis axes[CYT_CHART_N_AXES];
  GArray *marks;
} CytChartPlot;

/* @settings is {{name, value}, ...} with the properties "style", "x", "y" and "z". Records that
 * lack a value on any axis have no mark. */
CytChartPlot *cyt_chart_plot_new (CytValue *rows, const CytValue *settings, GError **error);
void cyt_chart_plot_free (CytChartPlot *self);

/* Returns: the number of the mark at @point, or -1 */
int cyt_chart_plot_find_mark (const CytChartPlot *self, const double point[3]);
/* Returns: each of its record's cells on a line, or if @is_brief, on one line those that
 * are drawn */
char *cyt_chart_plot_describe (const CytChartPlot *self, guint mark, gboolean is_brief);

/* cyt-chart-model.c. Returns: VRML whose first node is a TouchSensor. @self may be NULL, and
 * @message is shown if there are no marks. */
char *cyt_chart_write_vrml (const CytChartPlot *self, const char *title, const char *message);

/* The box that the marks are in. It is centred on the Y axis, and stands above the origin. */
#define CYT_CHART_WIDTH 2.4
#define CYT_CHART_HEIGHT 1.2
#define CYT_CHART_DEPTH 1.2
#define CYT_CHART_FLOOR 0.7

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CytChartPlot, cyt_chart_plot_free)

G_END_DECLS
