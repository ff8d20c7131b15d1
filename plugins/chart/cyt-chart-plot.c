#include "config.h"

#include "chart/cyt-chart-plot.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define MAX_SLOTS 200
#define MAX_LABELS 12
#define WANTED_TICKS 5
#define LARGEST_NUMBER 1e300
#define MAX_FANNED_BARS 60
#define BAR_SHARE 0.75
#define ROW_SPACING 0.18
#define THINNEST_BAR 0.004
#define POINT_RADIUS 0.035
#define CLICK_MARGIN 0.01

static CytValue *
get_cell (const CytChartPlot *self, guint row, guint column)
{
  return cyt_value_get_item (cyt_value_get_item (self->rows, row), column);
}

static guint
count_columns (const CytChartPlot *self)
{
  return cyt_value_get_length (cyt_value_get_item (self->rows, 0));
}

static gboolean
is_missing (const CytValue *cell)
{
  return !cyt_value_is_number (cell) && (cyt_value_get_string (cell) ?: "")[0] == '\0';
}

static gboolean
is_mostly_numbers (const CytChartPlot *self, guint column)
{
  int balance = 0;

  for (guint row = 1; row < cyt_value_get_length (self->rows); row++)
    if (!is_missing (get_cell (self, row, column)))
      balance += cyt_value_is_number (get_cell (self, row, column)) ? 1 : -1;
  return balance > 0;
}

/* Columns */

static void
use_column (CytChartPlot *self, guint axis, guint column)
{
  self->axes[axis].column = column;
  self->axes[axis].title = cyt_chart_format (get_cell (self, 0, column));
}

static gboolean
is_free (const CytChartPlot *self, guint column)
{
  for (guint axis = 0; axis < CYT_CHART_N_AXES; axis++)
    if (self->axes[axis].title != NULL && self->axes[axis].column == column)
      return FALSE;
  return TRUE;
}

static char *
fold (const char *name)
{
  g_autofree char *folded = g_utf8_casefold (name, -1);

  return g_strstrip (g_utf8_normalize (folded, -1, G_NORMALIZE_NFKC));
}

static gboolean
use_named_column (CytChartPlot *self, guint axis, const char *name, GError **error)
{
  g_autofree char *wanted = fold (name);
  g_autoptr (GString) known = g_string_new (NULL);

  for (guint column = 0; column < count_columns (self); column++)
    {
      g_autofree char *title = cyt_chart_format (get_cell (self, 0, column));
      g_autofree char *folded = fold (title);

      g_string_append_printf (known, "%s%s", column > 0 ? ", " : "", title);
      if (g_str_equal (folded, wanted))
        {
          use_column (self, axis, column);
          return TRUE;
        }
    }
  cyt_chart_refuse (error, _ ("There is no column “%s”. There are: %s."), name, known->str);
  return FALSE;
}

/* By default the height is the last column of numbers, and the first two others go across and
 * back. One with no name only numbers the rows, unless it is all that there is. */
static gboolean
choose_columns (CytChartPlot *self, const CytValue *settings, GError **error)
{
  static const char *const names[] = { "x", "y", "z" };
  CytChartAxis *axes = self->axes;

  for (guint axis = 0; axis < CYT_CHART_N_AXES; axis++)
    if (!is_missing (cyt_value_lookup (settings, names[axis]))
        && !use_named_column (self, axis, cyt_value_lookup_string (settings, names[axis]) ?: "",
                              error))
      return FALSE;

  gboolean wants_depth = axes[CYT_CHART_X].title == NULL || self->style == CYT_CHART_SURFACE;

  for (guint column = count_columns (self); axes[CYT_CHART_Y].title == NULL && column-- > 0;)
    if (is_free (self, column) && is_mostly_numbers (self, column))
      use_column (self, CYT_CHART_Y, column);
  for (guint column = 0; column < count_columns (self); column++)
    if (!is_free (self, column)
        || (count_columns (self) > 2 && is_missing (get_cell (self, 0, column))
            && is_mostly_numbers (self, column)))
      continue;
    else if (axes[CYT_CHART_X].title == NULL)
      use_column (self, CYT_CHART_X, column);
    else if (axes[CYT_CHART_Z].title == NULL && wants_depth)
      use_column (self, CYT_CHART_Z, column);

  if (axes[CYT_CHART_Y].title == NULL || axes[CYT_CHART_X].title == NULL)
    cyt_chart_refuse (error, _ ("A chart needs a column of numbers, and another beside it."));
  else if (self->style == CYT_CHART_SURFACE && axes[CYT_CHART_Z].title == NULL)
    cyt_chart_refuse (error, _ ("A surface needs three columns."));
  else
    return TRUE;
  return FALSE;
}

static void
find_records (CytChartPlot *self)
{
  for (guint row = 1; row < cyt_value_get_length (self->rows); row++)
    {
      gboolean is_whole = TRUE;

      for (guint axis = 0; axis < CYT_CHART_N_AXES; axis++)
        is_whole &= self->axes[axis].title == NULL
                    || !is_missing (get_cell (self, row, self->axes[axis].column));
      if (is_whole)
        g_array_append_vals (self->marks, &(CytChartMark){ row }, 1);
    }
}

/* Axes */

static CytChartMark *
get_mark (const CytChartPlot *self, guint index)
{
  return &g_array_index (self->marks, CytChartMark, index);
}

static CytValue *
get_value (const CytChartPlot *self, guint mark, guint axis)
{
  return get_cell (self, get_mark (self, mark)->row, self->axes[axis].column);
}

static double
place_number (const CytChartAxis *axis, double number)
{
  return axis->start + axis->length * (number - axis->least) / (axis->most - axis->least);
}

static double
place_slot (const CytChartAxis *axis, guint slot)
{
  return axis->start + axis->length * (slot + 0.5) / MAX (axis->slots->len, 1);
}

static void
add_tick (CytChartAxis *axis, const CytValue *value, double at)
{
  g_array_append_vals (axis->ticks, &(CytChartTick){ cyt_chart_format (value), at }, 1);
}

/* It runs between two round numbers, in steps of 1, 2 or 5 times a power of ten. */
static gboolean
make_scale (CytChartPlot *self, guint which, GError **error)
{
  CytChartAxis *axis = &self->axes[which];
  double least = self->style == CYT_CHART_BARS ? 0 : INFINITY, most = -least;

  for (guint i = 0; i < self->marks->len; i++)
    {
      const CytValue *value = get_value (self, i, which);
      g_autofree char *text = cyt_chart_format (value);

      if (!cyt_value_is_number (value) || fabs (cyt_value_get_float (value)) > LARGEST_NUMBER)
        {
          cyt_chart_refuse (error,
                            _ ("Record %u has “%.40s” under “%s”, where a number is needed."),
                            get_mark (self, i)->row, text, axis->title);
          return FALSE;
        }
      least = MIN (least, cyt_value_get_float (value));
      most = MAX (most, cyt_value_get_float (value));
    }

  double size = MAX (fabs (least), fabs (most));
  double span = most - least > size * 1e-9 + 1 / LARGEST_NUMBER ? most - least : MAX (size, 1);
  double power = pow (10, floor (log10 (span / WANTED_TICKS))), rough = span / WANTED_TICKS / power;
  double step = power * (rough <= 1 ? 1 : rough <= 2 ? 2 : rough <= 5 ? 5 : 10);
  double first = floor (least / step + 1e-9);
  int n_steps = (int) MAX (ceil (most / step - 1e-9) - first, 1);

  axis->least = first * step;
  axis->most = (first + n_steps) * step;
  for (int i = 0; i <= n_steps; i++)
    {
      g_autoptr (CytValue) number = cyt_value_new_float ((first + i) * step);

      add_tick (axis, number, place_number (axis, (first + i) * step));
    }
  for (guint i = 0; i < self->marks->len; i++)
    get_mark (self, i)->centre[which] =
      place_number (axis, cyt_value_get_float (get_value (self, i, which)));
  return TRUE;
}

static gboolean
is_same_cell (gconstpointer a, gconstpointer b)
{
  return cyt_value_is_number (a) && cyt_value_is_number (b)
           ? cyt_value_get_float (a) == cyt_value_get_float (b)
           : cyt_value_equal (a, b);
}

static int
compare_numbers (gconstpointer first, gconstpointer second)
{
  double a = cyt_value_get_float (*(CytValue *const *) first),
         b = cyt_value_get_float (*(CytValue *const *) second);

  return (a > b) - (a < b);
}

/* Words keep the order in which they come, and numbers are sorted. */
static gboolean
make_slots (CytChartPlot *self, guint which, GError **error)
{
  CytChartAxis *axis = &self->axes[which];

  for (guint i = 0; i < self->marks->len && axis->slots->len <= MAX_SLOTS; i++)
    if (!g_ptr_array_find_with_equal_func (axis->slots, get_value (self, i, which), is_same_cell,
                                           NULL))
      g_ptr_array_add (axis->slots, get_value (self, i, which));
  if (axis->slots->len > MAX_SLOTS)
    {
      cyt_chart_refuse (
        error,
        _ ("“%s” has more than %d different values. A scatter can show more, if they are numbers."),
        axis->title, MAX_SLOTS);
      return FALSE;
    }

  if (is_mostly_numbers (self, axis->column))
    g_ptr_array_sort (axis->slots, compare_numbers);
  for (guint i = 0; i < self->marks->len; i++)
    g_ptr_array_find_with_equal_func (axis->slots, get_value (self, i, which), is_same_cell,
                                      &get_mark (self, i)->slot[which]);
  return TRUE;
}

static gboolean
lay_out_axis (CytChartPlot *self, guint which, GError **error)
{
  CytChartAxis *axis = &self->axes[which];

  if (axis->title == NULL)
    return TRUE;

  gboolean has_scale = which == CYT_CHART_Y
                       || (self->style != CYT_CHART_BARS && is_mostly_numbers (self, axis->column));

  if (which != CYT_CHART_Y && (!has_scale || self->style == CYT_CHART_SURFACE)
      && !make_slots (self, which, error))
    return FALSE;
  if (has_scale)
    return make_scale (self, which, error);

  /* Rows of bars keep together, or perspective would put a far one over another's name. */
  if (which == CYT_CHART_Z && self->style == CYT_CHART_BARS)
    {
      axis->length = -MIN (CYT_CHART_DEPTH, ROW_SPACING * axis->slots->len);
      axis->start = -axis->length / 2;
    }

  for (guint slot = 0; slot < axis->slots->len; slot += (axis->slots->len - 1) / MAX_LABELS + 1)
    add_tick (axis, axis->slots->pdata[slot], place_slot (axis, slot));
  for (guint i = 0; i < self->marks->len; i++)
    get_mark (self, i)->centre[which] = place_slot (axis, get_mark (self, i)->slot[which]);
  return TRUE;
}

/* Marks */

static guint
get_square (const CytChartMark *mark)
{
  return mark->slot[CYT_CHART_X] * MAX_SLOTS + mark->slot[CYT_CHART_Z];
}

static int
compare_depths (gconstpointer a, gconstpointer b)
{
  return (int) (*(CytChartMark *const *) a)->slot[CYT_CHART_Z]
         - (int) (*(CytChartMark *const *) b)->slot[CYT_CHART_Z];
}

/* The bars of one column also stand side by side, so that none hides another, unless they are
 * too many for that. Those that share a square always do. */
static void
shape_bars (CytChartPlot *self)
{
  g_autofree guint *counts = g_new0 (guint, MAX_SLOTS * MAX_SLOTS),
                   *placed = g_new0 (guint, MAX_SLOTS * MAX_SLOTS);
  g_autoptr (GPtrArray) bars = g_ptr_array_new ();
  double zero = place_number (&self->axes[CYT_CHART_Y], 0);
  double room = BAR_SHARE * CYT_CHART_WIDTH / self->axes[CYT_CHART_X].slots->len;
  double depth =
    BAR_SHARE * MIN (ROW_SPACING, CYT_CHART_DEPTH / MAX (self->axes[CYT_CHART_Z].slots->len, 1));
  gboolean is_fanned = self->marks->len <= MAX_FANNED_BARS;
  guint most = 1;

  for (guint i = 0; i < self->marks->len; i++)
    {
      CytChartMark *mark = get_mark (self, i);
      guint count = ++counts[is_fanned ? mark->slot[CYT_CHART_X] : get_square (mark)];

      most = MAX (most, count);
      g_ptr_array_add (bars, mark);
    }
  g_ptr_array_sort (bars, compare_depths);

  double width = MIN (room / most, 2 * depth);

  for (guint i = 0; i < bars->len; i++)
    {
      CytChartMark *mark = bars->pdata[i];
      guint group = is_fanned ? mark->slot[CYT_CHART_X] : get_square (mark);
      double top = mark->centre[CYT_CHART_Y];

      mark->centre[CYT_CHART_X] += width * (placed[group]++ + 0.5 - counts[group] / 2.0);
      mark->centre[CYT_CHART_Y] = (top + zero) / 2;
      mark->half_size[CYT_CHART_X] = width / 2;
      mark->half_size[CYT_CHART_Y] = MAX (fabs (top - zero) / 2, THINNEST_BAR);
      mark->half_size[CYT_CHART_Z] = MIN (depth, width) / 2;
    }
}

static gboolean
check_grid (const CytChartPlot *self, GError **error)
{
  g_autofree gboolean *is_taken = g_new0 (gboolean, MAX_SLOTS * MAX_SLOTS);
  guint across = self->axes[CYT_CHART_X].slots->len, back = self->axes[CYT_CHART_Z].slots->len;
  gboolean is_grid = across > 1 && back > 1 && 2 * self->marks->len > across * back;

  for (guint i = 0; i < self->marks->len; i++)
    {
      is_grid &= !is_taken[get_square (get_mark (self, i))];
      is_taken[get_square (get_mark (self, i))] = TRUE;
    }
  if (!is_grid)
    cyt_chart_refuse (error, _ ("A surface needs one record for each pair of “%s” and “%s”."),
                      self->axes[CYT_CHART_X].title, self->axes[CYT_CHART_Z].title);
  return is_grid;
}

static gboolean
lay_out (CytChartPlot *self, const CytValue *settings, GError **error)
{
  if (!choose_columns (self, settings, error))
    return FALSE;

  find_records (self);
  if (self->marks->len == 0)
    return TRUE;
  for (guint axis = 0; axis < CYT_CHART_N_AXES; axis++)
    if (!lay_out_axis (self, axis, error))
      return FALSE;

  if (self->style == CYT_CHART_BARS)
    shape_bars (self);
  for (guint i = 0; self->style == CYT_CHART_SCATTER && i < self->marks->len; i++)
    for (guint axis = 0; axis < CYT_CHART_N_AXES; axis++)
      get_mark (self, i)->half_size[axis] = POINT_RADIUS * (self->marks->len > 200 ? 0.5 : 1);
  return self->style != CYT_CHART_SURFACE || check_grid (self, error);
}

static void
clear_tick (gpointer tick)
{
  g_free (((CytChartTick *) tick)->label);
}

CytChartPlot *
cyt_chart_plot_new (CytValue *rows, const CytValue *settings, GError **error)
{
  const char *style = cyt_value_lookup_string (settings, "style") ?: "";
  g_autoptr (CytChartPlot) self = g_new (CytChartPlot, 1);

  *self = (CytChartPlot){
    g_str_equal (style, "scatter")   ? CYT_CHART_SCATTER
    : g_str_equal (style, "surface") ? CYT_CHART_SURFACE
                                     : CYT_CHART_BARS,
    cyt_value_ref (rows),
    { { .start = -CYT_CHART_WIDTH / 2, .length = CYT_CHART_WIDTH },
      { .start = CYT_CHART_FLOOR, .length = CYT_CHART_HEIGHT },
      { .start = CYT_CHART_DEPTH / 2, .length = -CYT_CHART_DEPTH } },
    g_array_new (FALSE, FALSE, sizeof (CytChartMark)),
  };
  for (guint axis = 0; axis < CYT_CHART_N_AXES; axis++)
    {
      self->axes[axis].slots = g_ptr_array_new ();
      self->axes[axis].ticks = g_array_new (FALSE, FALSE, sizeof (CytChartTick));
      g_array_set_clear_func (self->axes[axis].ticks, clear_tick);
    }

  if (cyt_value_get_length (rows) > CYT_CHART_MAX_RECORDS + 1)
    return cyt_chart_refuse (error, _ ("A chart can show at most %d records."),
                             CYT_CHART_MAX_RECORDS);
  return cyt_value_get_length (rows) <= 1 || lay_out (self, settings, error)
           ? g_steal_pointer (&self)
           : NULL;
}

void
cyt_chart_plot_free (CytChartPlot *self)
{
  for (guint axis = 0; axis < CYT_CHART_N_AXES; axis++)
    {
      g_free (self->axes[axis].title);
      g_ptr_array_unref (self->axes[axis].slots);
      g_array_unref (self->axes[axis].ticks);
    }
  g_array_unref (self->marks);
  cyt_value_unref (self->rows);
  g_free (self);
}

/* Records */

static gboolean
is_among_marks (const double point[3])
{
  return point[CYT_CHART_Y] >= CYT_CHART_FLOOR && point[CYT_CHART_X] >= -CYT_CHART_WIDTH / 2
         && point[CYT_CHART_Z] >= -CYT_CHART_DEPTH / 2;
}

int
cyt_chart_plot_find_mark (const CytChartPlot *self, const double point[3])
{
  /* A surface lies between its marks, and the walls and the floor are all outside their box. */
  double least =
    self->style == CYT_CHART_SURFACE && is_among_marks (point) ? INFINITY : CLICK_MARGIN;
  int nearest = -1;

  for (guint i = 0; i < self->marks->len; i++)
    {
      const CytChartMark *mark = get_mark (self, i);
      double outside = 0;

      for (guint axis = 0; axis < CYT_CHART_N_AXES; axis++)
        {
          double away = fabs (point[axis] - mark->centre[axis]);

          outside = hypot (
            outside, self->style == CYT_CHART_BARS ? MAX (away - mark->half_size[axis], 0) : away);
        }
      outside -= self->style == CYT_CHART_BARS ? 0 : mark->half_size[CYT_CHART_X];
      if (outside < least)
        {
          least = outside;
          nearest = (int) i;
        }
    }
  return nearest;
}

char *
cyt_chart_plot_describe (const CytChartPlot *self, guint mark, gboolean is_brief)
{
  GString *text = g_string_new (NULL);

  for (guint column = 0; column < count_columns (self); column++)
    {
      g_autofree char *title = cyt_chart_format (get_cell (self, 0, column));
      g_autofree char *cell =
        cyt_chart_format (get_cell (self, get_mark (self, mark)->row, column));

      if (!is_brief)
        g_string_append_printf (text, "%s%s%s%s", text->len > 0 ? "\n" : "", title,
                                title[0] != '\0' ? ": " : "", cell);
      else if (column == 0 || !is_free (self, column))
        g_string_append_printf (text, "%s%s", text->len > 0 ? " · " : "", cell);
    }
  return g_string_free (text, FALSE);
}
