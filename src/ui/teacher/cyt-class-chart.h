/* A bar for each item of the lesson, for the class as a whole. It names nobody, and keeps up to
 * date. */

#pragma once

#include <gtk/gtk.h>

#include "world/class/cyt-classroom.h"

G_BEGIN_DECLS

typedef enum
{
  CYT_CHART_FINISHED, /* how many of those who were set it have finished it */
  CYT_CHART_MARKS,    /* the mean mark */
} CytChartKind;

GtkWidget *cyt_class_chart_new (CytClassroom *classroom, CytChartKind kind);

G_END_DECLS
