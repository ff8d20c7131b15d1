/* A plot as VRML: a table with two walls, which carry the grid, and the marks above it. */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "chart/cyt-chart-plot.h"

#define LEFT (-CYT_CHART_WIDTH / 2)
#define RIGHT (CYT_CHART_WIDTH / 2)
#define BACK (-CYT_CHART_DEPTH / 2)
#define FRONT (CYT_CHART_DEPTH / 2)
#define TOP (CYT_CHART_FLOOR + CYT_CHART_HEIGHT)
/* Between the marks' box and the walls, and on to the ink on them. */
#define GAP 0.04
#define INK 0.004
#define BORDER 0.62
#define APRON 0.56
#define TICK_SIZE 0.095
#define TITLE_SIZE 0.11
#define KEY_SPACING 0.13
#define MAX_KEY_ROWS 7
#define MAX_LABEL_CHARACTERS 60
#define MESSAGE_COLUMNS 44

/* Okabe and Ito's colours, which those who are colour-blind can tell apart. */
static const double palette[][3] = { { 0, 0.45, 0.7 },    { 0.9, 0.62, 0 },     { 0, 0.62, 0.45 },
                                     { 0.8, 0.47, 0.65 }, { 0.34, 0.71, 0.91 }, { 0.84, 0.37, 0 },
                                     { 0.94, 0.89, 0.26 } };

/* As printf(), but it has only %f, which is the same in any locale, %u, and %s for a VRML string.
 */
static void
add (GString *vrml, const char *format, ...)
{
  char number[G_ASCII_DTOSTR_BUF_SIZE];
  va_list args;

  va_start (args, format);
  for (const char *at = format; *at != '\0'; at++)
    if (*at != '%')
      g_string_append_c (vrml, *at);
    else if (*++at == 'f')
      g_string_append (vrml,
                       g_ascii_formatd (number, sizeof number, "%.5g", va_arg (args, double)));
    else if (*at == 'u')
      g_string_append_printf (vrml, "%u", va_arg (args, guint));
    else
      {
        const char *text = va_arg (args, const char *);
        g_autofree char *start =
          g_utf8_substring (text, 0, MIN (g_utf8_strlen (text, -1), MAX_LABEL_CHARACTERS));
        g_autoptr (GString) escaped = g_string_new (g_strdelimit (start, "\r\n\t", ' '));

        g_string_replace (escaped, "\\", "\\\\", 0);
        g_string_replace (escaped, "\"", "\\\"", 0);
        g_string_append_printf (vrml, "\"%s\"", escaped->str);
      }
  va_end (args);
}

static void
add_slab (
  GString *vrml, double left, double right, double bottom, double top, double back, double front)
{
  add (
    vrml,
    "Transform { translation %f %f %f children Shape { appearance Paper {} geometry Box { size %f %f %f } } }\n",
    (left + right) / 2, (bottom + top) / 2, (back + front) / 2, right - left, top - bottom,
    front - back);
}

typedef struct
{
  double x, y, z;
  double size, room;
  const char *justify;
  double turn; /* anticlockwise */
  gboolean is_title;
} Label;

static void
add_label (GString *vrml, const char *text, Label label)
{
  add (
    vrml,
    "Transform { translation %f %f %f rotation 0 0 1 %f children Shape { appearance Ink {} geometry Text { string %s maxExtent %f "
    "fontStyle FontStyle { family \"SANS\" style %s size %f justify [ %s \"MIDDLE\" ] } } } }\n",
    label.x, label.y, label.z, label.turn, text, label.room, label.is_title ? "BOLD" : "PLAIN",
    label.size, label.justify);
}

static void
add_frame (GString *vrml, const char *title)
{
  add (
    vrml,
    "TouchSensor {}\n"
    "PROTO Paper [] { Appearance { material Material { diffuseColor 0.45 0.45 0.45 emissiveColor 0.6 0.6 0.59 ambientIntensity 0.7 } } }\n"
    "PROTO Paint [ field SFColor colour 0 0 0 ] { Appearance { material Material { diffuseColor IS colour ambientIntensity 1 } } }\n"
    "PROTO Ink [] { Appearance { material Material { diffuseColor 0 0 0 emissiveColor 0.1 0.12 0.16 } } }\n");
  add_slab (vrml, LEFT - BORDER, RIGHT + BORDER, CYT_CHART_FLOOR - APRON, CYT_CHART_FLOOR - INK,
            BACK - GAP, FRONT + GAP);
  add_slab (vrml, LEFT - BORDER, RIGHT + BORDER, CYT_CHART_FLOOR - APRON, TOP + 0.4, BACK - 2 * GAP,
            BACK - GAP);
  add (
    vrml,
    "Transform { translation 0 %f 0 children Shape { appearance Ink {} geometry Box { size %f %f %f } } }\n",
    (CYT_CHART_FLOOR - APRON) / 2, CYT_CHART_WIDTH + BORDER, CYT_CHART_FLOOR - APRON,
    CYT_CHART_DEPTH - 4 * GAP);
  add_label (vrml, title,
             (Label){ 0, TOP + 0.23, BACK - GAP + INK, 0.15, CYT_CHART_WIDTH + BORDER, "MIDDLE",
                      .is_title = TRUE });
}

static void
add_message (GString *vrml, const char *message)
{
  g_auto (GStrv) words = g_strsplit (message, " ", -1);
  g_autoptr (GString) line = g_string_new (NULL);
  double y = TOP - 0.15;

  for (GStrv word = words; *word != NULL && y > CYT_CHART_FLOOR; word++)
    {
      g_string_append_printf (line, "%s%s", line->len > 0 ? " " : "", *word);
      if (word[1] == NULL || line->len + strlen (word[1]) >= MESSAGE_COLUMNS)
        {
          add_label (vrml, line->str,
                     (Label){ 0, y, BACK - GAP + INK, 0.13, CYT_CHART_WIDTH + BORDER, "MIDDLE" });
          g_string_truncate (line, 0);
          y -= 0.18;
        }
    }
}

/* Axes */

static const CytChartTick *
get_tick (const CytChartAxis *axis, guint index)
{
  return &g_array_index (axis->ticks, CytChartTick, index);
}

static void
add_grid (GString *vrml, const CytChartPlot *plot)
{
  const double wall = BACK - GAP + INK, ground = CYT_CHART_FLOOR;
  guint n_lines = 0;

  add (
    vrml,
    "Shape { appearance Appearance { material Material { emissiveColor 0.56 0.59 0.63 } } geometry IndexedLineSet { coord Coordinate { point [\n");
  for (guint axis = 0; axis < CYT_CHART_N_AXES; axis++)
    for (guint i = 0; i < plot->axes[axis].ticks->len; i++, n_lines++)
      {
        double at = get_tick (&plot->axes[axis], i)->at;

        if (axis == CYT_CHART_X)
          add (vrml, "%f %f %f, %f %f %f, %f %f %f,\n", at, ground, FRONT + GAP, at, ground, wall,
               at, plot->style == CYT_CHART_BARS ? ground : TOP, wall);
        else if (axis == CYT_CHART_Y)
          add (vrml, "%f %f %f, %f %f %f, %f %f %f,\n", LEFT, at,
               plot->style == CYT_CHART_BARS ? wall : FRONT, LEFT, at, wall, RIGHT, at, wall);
        else
          add (vrml, "%f %f %f, %f %f %f, %f %f %f,\n", RIGHT, ground, at, LEFT, ground, at, LEFT,
               plot->style == CYT_CHART_BARS ? ground : TOP, at);
      }
  add (vrml, "] } coordIndex [");
  for (guint i = 0; i < n_lines; i++)
    add (vrml, " %u %u %u -1", 3 * i, 3 * i + 1, 3 * i + 2);
  add (vrml, " ] } }\n");
}

/* Names that would not fit side by side are set aslant. */
static void
add_labels_across (GString *vrml, const CytChartAxis *axis)
{
  const double face = FRONT + GAP + INK, room = CYT_CHART_WIDTH / axis->ticks->len;
  gboolean is_aslant = FALSE;

  for (guint i = 0; i < axis->ticks->len; i++)
    is_aslant |= (double) g_utf8_strlen (get_tick (axis, i)->label, -1) * TICK_SIZE * 0.5 > room;
  for (guint i = 0; i < axis->ticks->len; i++)
    add_label (vrml, get_tick (axis, i)->label,
               (Label){ get_tick (axis, i)->at, CYT_CHART_FLOOR - (is_aslant ? 0.05 : 0.08), face,
                        TICK_SIZE, is_aslant ? 0.66 : 0.95 * room, is_aslant ? "END" : "MIDDLE",
                        is_aslant ? 0.55 : 0 });
  add_label (vrml, axis->title,
             (Label){ 0, CYT_CHART_FLOOR - (is_aslant ? APRON - 0.08 : 0.24), face, TITLE_SIZE,
                      CYT_CHART_WIDTH, "MIDDLE", .is_title = TRUE });
}

/* From the front, what lies along the depth is seen end on. So a few names are given as a key to
 * the colours, and anything else fans out beside its line. */
static void
add_labels_back (GString *vrml, const CytChartPlot *plot)
{
  const CytChartAxis *axis = &plot->axes[CYT_CHART_Z];
  const double wall = BACK - GAP + INK, edge = LEFT - BORDER + GAP;
  guint count = axis->ticks->len;
  gboolean has_key =
    plot->style != CYT_CHART_SURFACE && axis->slots->len > 0 && axis->slots->len <= MAX_KEY_ROWS;

  add_label (vrml, axis->title,
             (Label){ edge, has_key ? TOP : CYT_CHART_FLOOR - 0.08,
                      has_key ? wall : FRONT + GAP + INK, TITLE_SIZE, BORDER - 3 * GAP, "BEGIN",
                      .is_title = TRUE });
  for (guint i = 0; i < count; i++)
    {
      const CytChartTick *tick = get_tick (axis, i);
      double y = TOP - KEY_SPACING * (i + 1), nearness = (tick->at - BACK) / CYT_CHART_DEPTH;

      if (has_key)
        add (
          vrml,
          "Transform { translation %f %f %f children Shape { appearance Paint { colour %f %f %f } geometry Box { size 0.08 0.08 0.01 } } }\n",
          edge + GAP, y, wall, palette[i][0], palette[i][1], palette[i][2]);
      add_label (vrml, tick->label,
                 has_key
                   ? (Label){ edge + 2.6 * GAP, y, wall, TICK_SIZE, BORDER - 5 * GAP, "BEGIN" }
                   : (Label){ LEFT - GAP - 0.2 * nearness,
                              CYT_CHART_FLOOR + 0.05 + 0.08 * (1 - nearness), tick->at,
                              0.8 * TICK_SIZE, BORDER - 0.2 - GAP, "END" });
    }
}

static void
add_labels (GString *vrml, const CytChartPlot *plot)
{
  const CytChartAxis *up = &plot->axes[CYT_CHART_Y];
  const double wall = BACK - GAP + INK;
  guint n_left_out = cyt_value_get_length (plot->rows) - 1 - plot->marks->len;
  g_autofree char *caveat =
    g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%u record lacks a value, and is left out",
                                  "%u records lack a value, and are left out", n_left_out),
                     n_left_out);

  if (n_left_out > 0)
    add_label (vrml, caveat,
               (Label){ 0, TOP + 0.08, wall, 0.8 * TICK_SIZE, CYT_CHART_WIDTH, "MIDDLE" });
  add_labels_across (vrml, &plot->axes[CYT_CHART_X]);

  for (guint i = 0; i < up->ticks->len; i++)
    add_label (vrml, get_tick (up, i)->label,
               (Label){ RIGHT + GAP, MAX (get_tick (up, i)->at, CYT_CHART_FLOOR + GAP), wall,
                        TICK_SIZE, 0.34, "BEGIN" });
  add_label (vrml, up->title,
             (Label){ RIGHT + BORDER - 0.14, TOP - CYT_CHART_HEIGHT / 2, wall, TITLE_SIZE,
                      CYT_CHART_HEIGHT, "MIDDLE", G_PI_2, TRUE });

  if (plot->axes[CYT_CHART_Z].title != NULL)
    add_labels_back (vrml, plot);
}

/* Marks */

static const CytChartMark *
get_mark (const CytChartPlot *plot, guint index)
{
  return &g_array_index (plot->marks, CytChartMark, index);
}

static void
add_solids (GString *vrml, const CytChartPlot *plot)
{
  gboolean is_defined[G_N_ELEMENTS (palette)] = { FALSE };

  for (guint i = 0; i < plot->marks->len; i++)
    {
      const CytChartMark *mark = get_mark (plot, i);
      guint colour = mark->slot[CYT_CHART_Z] % G_N_ELEMENTS (palette);

      add (vrml, "Transform { translation %f %f %f scale %f %f %f children ", mark->centre[0],
           mark->centre[1], mark->centre[2], mark->half_size[0], mark->half_size[1],
           mark->half_size[2]);
      if (is_defined[colour])
        add (vrml, "USE Mark%u }\n", colour);
      else
        {
          add (vrml, "DEF Mark%u Shape { appearance Paint { colour %f %f %f } ", colour,
               palette[colour][0], palette[colour][1], palette[colour][2]);
          add (vrml, plot->style == CYT_CHART_BARS ? "geometry Box {} } }\n"
                                                   : "geometry Sphere {} } }\n");
        }
      is_defined[colour] = TRUE;
    }
}

/* Without them, a point's place in depth could not be told. */
static void
add_stalks (GString *vrml, const CytChartPlot *plot)
{
  add (
    vrml,
    "Shape { appearance Appearance { material Material { emissiveColor 0.35 0.42 0.5 } } geometry IndexedLineSet { coord Coordinate { point [\n");
  for (const CytChartMark *mark = get_mark (plot, 0); mark < get_mark (plot, plot->marks->len);
       mark++)
    add (vrml, "%f %f %f, %f %f %f,\n", mark->centre[0], mark->centre[1], mark->centre[2],
         mark->centre[0], CYT_CHART_FLOOR, mark->centre[2]);
  add (vrml, "] } coordIndex [");
  for (guint i = 0; i < plot->marks->len; i++)
    add (vrml, " %u %u -1", 2 * i, 2 * i + 1);
  add (vrml, " ] } }\n");
}

/* It is blue where it is low and yellow where it is high, with a hole for each missing record. */
static void
add_surface (GString *vrml, const CytChartPlot *plot)
{
  guint across = plot->axes[CYT_CHART_X].slots->len, back = plot->axes[CYT_CHART_Z].slots->len;
  g_autofree guint *grid = g_new0 (guint, (gsize) across * back); /* each mark's number, plus one */

  add (
    vrml,
    "Shape { appearance Appearance { material Material { ambientIntensity 1 } } geometry IndexedFaceSet { solid FALSE creaseAngle 1 coord Coordinate { point [\n");
  for (guint i = 0; i < plot->marks->len; i++)
    {
      const CytChartMark *mark = get_mark (plot, i);

      add (vrml, "%f %f %f,\n", mark->centre[0], mark->centre[1] + INK, mark->centre[2]);
      grid[mark->slot[CYT_CHART_Z] * across + mark->slot[CYT_CHART_X]] = i + 1;
    }
  add (vrml, "] } color Color { color [\n");
  for (guint i = 0; i < plot->marks->len; i++)
    {
      double height =
        CLAMP ((get_mark (plot, i)->centre[1] - CYT_CHART_FLOOR) / CYT_CHART_HEIGHT, 0, 1);

      add (vrml, "%f %f %f,\n", 0.15 + 0.85 * pow (height, 3), 0.2 + 0.7 * height,
           0.7 - 0.55 * height);
    }
  add (vrml, "] } coordIndex [\n");
  for (guint at = 0; at + across + 1 < across * back; at++)
    if ((at + 1) % across != 0 && grid[at] != 0 && grid[at + 1] != 0 && grid[at + across] != 0
        && grid[at + across + 1] != 0)
      add (vrml, "%u %u %u %u -1\n", grid[at] - 1, grid[at + 1] - 1, grid[at + across + 1] - 1,
           grid[at + across] - 1);
  add (vrml, "] } }\n");
}

char *
cyt_chart_write_vrml (const CytChartPlot *self, const char *title, const char *message)
{
  GString *vrml = g_string_new (NULL);

  add_frame (vrml, title);
  if (self == NULL || self->marks->len == 0)
    {
      add_message (vrml, message);
      return g_string_free (vrml, FALSE);
    }

  add_grid (vrml, self);
  add_labels (vrml, self);
  if (self->style == CYT_CHART_SURFACE)
    add_surface (vrml, self);
  else
    add_solids (vrml, self);
  if (self->style == CYT_CHART_SCATTER && self->axes[CYT_CHART_Z].title != NULL
      && self->marks->len <= 200)
    add_stalks (vrml, self);
  return g_string_free (vrml, FALSE);
}
