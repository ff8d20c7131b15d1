/* Chart: draws the table at the URL in "data", or else the one in "rows", and follows its changes.
 * A click on a mark shows its record, and any other click lists them all. */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "chart/cyt-chart-plot.h"
#include "world/things/cyt-thing.h"

#define MAX_FILE_SIZE ((gsize) 2 * 1000 * 1000)
#define SHORTEST_REFRESH_SECONDS 1
#define LONGEST_REFRESH_SECONDS 86400
#define RECORDS_ON_A_PAGE 10

typedef struct
{
  CytThing parent_instance;

  GBytes *file;      /* nullable: as it was last fetched */
  char *fetch_fault; /* nullable */
  GCancellable *fetching;
  guint refresh_source;

  gboolean is_drawing, is_outdated;
  CytChartPlot *plot;      /* nullable: the one that is shown */
  CytChartPlot *next_plot; /* nullable: the one whose geometry is on its way */
  char *vrml, *message;
} CytChart;

typedef CytThingClass CytChartClass;

CYT_DEFINE_THING_CLASS (Chart, CytChart, cyt_chart)

static const char *
get_text (CytChart *self, const char *name)
{
  return cyt_value_get_string (cyt_thing_get_value (CYT_THING (self), name)) ?: "";
}

/* Drawing */

typedef struct
{
  GBytes *file;
  CytValue *rows, *settings;

  CytChartPlot *plot;
  GError *error;
  char *vrml;
} Drawing;

static void
free_drawing (gpointer data)
{
  Drawing *drawing = data;

  g_clear_pointer (&drawing->file, g_bytes_unref);
  g_clear_pointer (&drawing->rows, cyt_value_unref);
  cyt_value_unref (drawing->settings);
  g_clear_pointer (&drawing->plot, cyt_chart_plot_free);
  g_clear_error (&drawing->error);
  g_free (drawing->vrml);
  g_free (drawing);
}

static const char *
get_message (const Drawing *drawing)
{
  return drawing->error != NULL ? drawing->error->message
                                : cyt_value_lookup_string (drawing->settings, "message");
}

static void
draw_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Drawing *drawing = data;

  if (drawing->file != NULL)
    drawing->rows = cyt_chart_read_file (drawing->file, &drawing->error);
  if (drawing->rows != NULL)
    drawing->plot = cyt_chart_plot_new (drawing->rows, drawing->settings, &drawing->error);
  drawing->vrml = cyt_chart_write_vrml (
    drawing->plot, cyt_value_lookup_string (drawing->settings, "name"), get_message (drawing));
  g_task_return_boolean (task, TRUE);
}

static void draw (CytChart *self);

static void
show_next_plot (CytChart *self)
{
  if (self->next_plot == NULL)
    return;
  g_clear_pointer (&self->plot, cyt_chart_plot_free);
  self->plot = g_steal_pointer (&self->next_plot);
}

static void
on_drawn (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (CytThing) thing = user_data;
  CytChart *self = user_data;
  Drawing *drawing = g_task_get_task_data (G_TASK (result));
  gboolean looks_the_same = self->next_plot == NULL && g_strcmp0 (self->vrml, drawing->vrml) == 0;

  if (drawing->error != NULL)
    cyt_thing_report (thing, "%s", drawing->error->message);
  if (drawing->plot == NULL)
    g_clear_pointer (&self->plot, cyt_chart_plot_free);
  g_clear_pointer (&self->next_plot, cyt_chart_plot_free);
  self->next_plot = g_steal_pointer (&drawing->plot);
  if (looks_the_same)
    show_next_plot (self);

  g_free (self->message);
  self->message = g_strdup (get_message (drawing));
  g_free (self->vrml);
  self->vrml = g_steal_pointer (&drawing->vrml);
  cyt_thing_set_geometry (thing, self->vrml);

  self->is_drawing = FALSE;
  if (self->is_outdated)
    draw (self);
}

/* One drawing at a time, so that a stream of changes skips to its latest. */
static void
draw (CytChart *self)
{
  /* The server translates these, which it must not do to anyone's own data. */
  CytValue *worded = cyt_thing_get_value (CYT_THING (self), "worded_rows");
  CytValue *rows =
    cyt_value_get_length (worded) > 0 ? worded : cyt_thing_get_value (CYT_THING (self), "rows");
  gboolean has_url = get_text (self, "data")[0] != '\0';

  self->is_outdated = self->is_drawing;
  if (self->is_drawing || (has_url && self->file == NULL && self->fetch_fault == NULL))
    return;

  /* The task must not hold the Thing, since the worker thread may be the last to drop it. */
  g_autoptr (GTask) task = g_task_new (NULL, NULL, on_drawn, g_object_ref (CYT_THING (self)));
  const char *when_empty = get_text (self, "description")[0] != '\0'
                             ? get_text (self, "description")
                             : _ ("There is nothing to show yet.");
  Drawing *drawing = g_new (Drawing, 1);

  *drawing = (Drawing){
    self->file != NULL ? g_bytes_ref (self->file) : NULL,
    !has_url && rows != NULL ? cyt_value_ref (rows) : NULL,
    cyt_value_pack ("{ss}{ss}{ss}{ss}{ss}{ss}", "name", get_text (self, "name"), "style",
                    get_text (self, "style"), "x", get_text (self, "x"), "y", get_text (self, "y"),
                    "z", get_text (self, "z"), "message",
                    self->file == NULL && self->fetch_fault != NULL ? self->fetch_fault
                                                                    : when_empty),
  };
  self->is_drawing = TRUE;
  g_task_set_task_data (task, drawing, free_drawing);
  g_task_run_in_thread (task, draw_in_thread);
}

/* Fetching */

static gboolean fetch (gpointer data);

/* A file that cannot be had for a while leaves the chart as it last was. */
static void
on_fetched (GObject *source, GAsyncResult *result, gpointer user_data)
{
  CytChart *self = (CytChart *) source;
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) file = cyt_thing_fetch_finish (CYT_THING (source), result, &error);
  double seconds = cyt_value_get_float (cyt_thing_get_value (CYT_THING (source), "refresh"));

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  gboolean is_new = file != NULL ? self->file == NULL || !g_bytes_equal (file, self->file)
                                 : self->fetch_fault == NULL;

  g_free (self->fetch_fault);
  self->fetch_fault = file == NULL ? g_strdup (error->message) : NULL;
  if (file == NULL)
    cyt_thing_report (CYT_THING (self), "%s", self->fetch_fault);
  else
    {
      g_clear_pointer (&self->file, g_bytes_unref);
      self->file = g_steal_pointer (&file);
    }

  if (is_new)
    draw (self);
  if (seconds > 0)
    self->refresh_source = g_timeout_add (
      1000 * CLAMP (seconds, SHORTEST_REFRESH_SECONDS, LONGEST_REFRESH_SECONDS), fetch, self);
}

static gboolean
fetch (gpointer data)
{
  CytChart *self = data;

  self->refresh_source = 0;
  cyt_thing_fetch_async (data, get_text (self, "data"), MAX_FILE_SIZE, self->fetching, on_fetched,
                         NULL);
  return G_SOURCE_REMOVE;
}

static void
stop_fetching (CytChart *self)
{
  g_cancellable_cancel (self->fetching);
  g_clear_object (&self->fetching);
  g_clear_handle_id (&self->refresh_source, g_source_remove);
  g_clear_pointer (&self->file, g_bytes_unref);
  g_clear_pointer (&self->fetch_fault, g_free);
}

static void
cyt_chart_represented (CytThing *thing)
{
  CytChart *self = (CytChart *) thing;

  stop_fetching (self);
  self->fetching = g_cancellable_new ();
  if (get_text (self, "data")[0] != '\0')
    fetch (self);
  else
    draw (self);
}

static void
cyt_chart_updated (CytThing *thing, const char *name, CytValue *value)
{
  if (g_str_equal (name, "data") || g_str_equal (name, "refresh"))
    cyt_chart_represented (thing);
  else if (g_strv_contains ((const char *[]){ "rows", "worded_rows", "style", "x", "y", "z", "name",
                                              "description", NULL },
                            name))
    draw ((CytChart *) thing);
}

/* Records */

/* Each choice carries its record, since the chart may change while the list is open. */
static void
list_records (CytChart *self, guint first)
{
  guint count = self->plot != NULL ? self->plot->marks->len : 0;

  if (count == 0)
    {
      cyt_thing_show_text (CYT_THING (self), get_text (self, "name"), self->message);
      return;
    }

  GPtrArray *choices = g_ptr_array_new ();

  first = first < count ? first : 0;
  for (guint i = first; i < MIN (count, first + RECORDS_ON_A_PAGE); i++)
    {
      g_autofree char *label = cyt_chart_plot_describe (self->plot, i, TRUE);
      g_autofree char *record = cyt_chart_plot_describe (self->plot, i, FALSE);

      g_ptr_array_add (choices, cyt_value_pack ("ss{s}", label, "show_record", record));
    }
  if (first + RECORDS_ON_A_PAGE < count)
    g_ptr_array_add (
      choices, cyt_value_pack ("ss{i}", _ ("More…"), "list_records", first + RECORDS_ON_A_PAGE));

  g_autoptr (CytValue) commands = cyt_value_new_list_take (choices);

  cyt_thing_show_commands (CYT_THING (self), get_text (self, "name"), commands);
}

static void
cyt_chart_chosen (CytThing *thing, const char *verb, CytValue *arguments)
{
  CytChart *self = (CytChart *) thing;
  const CytValue *first = cyt_value_get_item (arguments, 0);

  if (g_str_equal (verb, "show_record"))
    cyt_thing_show_text (thing, get_text (self, "name"), cyt_value_get_string (first) ?: "");
  else if (g_str_equal (verb, "list_records"))
    list_records (self, cyt_value_get_int (first));
  else
    CYT_THING_CLASS (cyt_chart_parent_class)->chosen (thing, verb, arguments);
}

/* A press from the keyboard is at the origin, where no mark is. */
static void
on_touched (CytThing *thing, const char *event, CytValue *value)
{
  CytChart *self = (CytChart *) thing;
  g_autoptr (CytValue) hit = cyt_thing_get_field (thing, "hitPoint_changed", NULL);
  double point[3];
  int mark = self->plot != NULL && cyt_value_get_floats (hit, point, 3)
               ? cyt_chart_plot_find_mark (self->plot, point)
               : -1;
  g_autofree char *record = mark >= 0 ? cyt_chart_plot_describe (self->plot, mark, FALSE) : NULL;

  if (record != NULL)
    cyt_thing_show_text (thing, get_text (self, "name"), record);
  else
    list_records (self, 0);
}

static void
cyt_chart_geometry_ready (CytThing *thing)
{
  show_next_plot ((CytChart *) thing);
  cyt_thing_listen (thing, "touchTime", "SFTime", on_touched, NULL);
}

static void
cyt_chart_finalize (GObject *object)
{
  CytChart *self = (CytChart *) object;

  stop_fetching (self);
  g_clear_pointer (&self->plot, cyt_chart_plot_free);
  g_clear_pointer (&self->next_plot, cyt_chart_plot_free);
  g_free (self->vrml);
  g_free (self->message);

  G_OBJECT_CLASS (cyt_chart_parent_class)->finalize (object);
}

static void
cyt_chart_class_init (CytChartClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = cyt_chart_finalize;
  klass->represented = cyt_chart_represented;
  klass->updated = cyt_chart_updated;
  klass->geometry_ready = cyt_chart_geometry_ready;
  klass->chosen = cyt_chart_chosen;
}

static void
cyt_chart_init (CytChart *self)
{
}
